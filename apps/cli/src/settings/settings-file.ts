/** Reads bunraku.conf and puppet.conf, which share Puppet's INI dialect. */
import { didYouMean, problem, type Place, type Source } from '@bunraku/values';
import { findSetting } from './tables/index.ts';

export const SECTIONS = ['main', 'server', 'agent', 'user'] as const;
export type Section = (typeof SECTIONS)[number];

export interface FileEntry {
  /** `master` is the old name of `server`, which wins over it. */
  readonly section: Section | 'master';
  readonly name: string;
  readonly text: string;
  /** Without an excerpt, because the line may hold a password. */
  readonly place: Place;
  /** Whether the value ended in Puppet's `{ owner = …, mode = … }`, which is not part of `text`. */
  readonly hasOwnership: boolean;
}

const OWNERSHIP = /\{\s*(?:owner|group|mode)\s*=[^{}]*\}$/;

function sectionNamed(name: string, at: Place): FileEntry['section'] {
  const section = name === 'master' ? name : SECTIONS.find((known) => known === name);
  if (section) return section;
  throw problem('bad-settings-file', `There is no section [${name}]`, {
    at,
    hint: didYouMean(name, SECTIONS) ?? `The sections are ${SECTIONS.join(', ')}.`,
  });
}

/** Every assignment, in the file's order. A `#` starts a comment only at the start of a line. */
export function parseSettingsFile({ path: file, text }: Source): FileEntry[] {
  const entries: FileEntry[] = [];
  let section: FileEntry['section'] = 'main';
  for (const [index, raw] of text.split(/\r\n?|\n/).entries()) {
    const line = raw.trim();
    if (line === '' || line.startsWith('#') || line.startsWith(';')) continue;
    const place = { file, line: index + 1, column: raw.length - raw.trimStart().length + 1 };
    const [, header] = /^\[(\w+)\]$/.exec(line) ?? [];
    if (header !== undefined) {
      section = sectionNamed(header, place);
      continue;
    }
    const [, name, value] = /^(\w+)\s*=(.*)$/s.exec(line) ?? [];
    if (name === undefined || value === undefined) {
      throw problem('bad-settings-file', "Expected 'name = value' or '[section]'", { at: place });
    }
    const bare = value.replace(OWNERSHIP, '').trim();
    const unquoted = bare.replace(/^(["'])(.*)\1$/s, '$2');
    entries.push({ section, name, text: unquoted, place, hasOwnership: OWNERSHIP.test(value) });
  }
  return entries;
}

/** The lines that count for a section's commands, by the setting's name. Within a section the first wins, as in Puppet. */
export function entriesFor(all: readonly FileEntry[], section: Section): Map<string, FileEntry> {
  const entries = new Map<string, FileEntry>();
  for (const wanted of section === 'server' ? ['server', 'master', 'main'] : [section, 'main']) {
    for (const entry of all.filter((each) => each.section === wanted)) {
      const name = findSetting(entry.name) ?? entry.name;
      if (!entries.has(name)) entries.set(name, entry);
    }
  }
  return entries;
}
