import fs from 'node:fs';
import path from 'node:path';
import { DiagnosticError, didYouMean, problem, readSource, warningDiagnostic, type Diagnostic } from '@bunraku/values';
import { entriesFor, parseSettingsFile, type FileEntry, type Section } from './settings-file.ts';
import { Settings } from './settings.ts';
import { findSetting, SETTING_NAMES, type SettingName } from './tables/index.ts';
import { findPuppetSetting, PUPPET_ONLY } from './tables/puppet-only.ts';
import { whyUnsupported } from './unsupported.ts';

export type Flags = Partial<Record<SettingName, string>>;

/** These say where the file is, so the file cannot change them. */
const FLAG_ONLY: readonly string[] = ['confdir', 'config'];

export function findSettingsFile(flags: Settings): string | undefined {
  const inConfdir = ['bunraku.conf', 'puppet.conf'].map((name) => path.join(flags.get('confdir'), name));
  return flags.get('config') ?? inConfdir.find((file) => fs.existsSync(file));
}

/** Puppet passes over a name that it does not know, too. */
export function whyIgnored({ name, place: at, hasOwnership }: FileEntry): Diagnostic | undefined {
  const ignored = (message: string, hint?: string): Diagnostic =>
    warningDiagnostic('ignored-setting', message, { at, hint });
  if (name === 'config') return ignored("The setting 'config' has no effect in a file", 'Use --config.');
  if (findSetting(name)) {
    return hasOwnership ? ignored(`The owner, group and mode given for '${name}' have no effect`) : undefined;
  }
  if (findPuppetSetting(name)) return undefined;
  return ignored(`There is no setting '${name}'`, didYouMean(name, [...SETTING_NAMES, ...Object.keys(PUPPET_ONLY)]));
}

/** Puppet would look for its other files there. */
function checkConfdir(entry: FileEntry | undefined, settings: Settings): void {
  if (!entry || settings.isFlag('confdir') || path.resolve(entry.text) === settings.get('confdir')) return;
  throw problem('unsupported-setting', 'The setting confdir cannot be changed in a file', {
    at: entry.place,
    hint: 'Use --confdir.',
  });
}

/** Flags win over the command's own section of the file, and that over `[main]`. Every value that counts is checked. */
export function settingsFrom(
  all: readonly FileEntry[],
  flags: Flags,
  section: Section,
): { settings: Settings; warnings: Diagnostic[] } {
  const entries = entriesFor(all, section);
  const settings = new Settings(new Map([...entries].filter(([name]) => !FLAG_ONLY.includes(name)))).with(flags);
  for (const name of SETTING_NAMES) if (settings.isSet(name)) settings.get(name);
  checkConfdir(entries.get('confdir'), settings);
  const inOrder = [...entries.values()].sort((first, second) => first.place.line! - second.place.line!);
  for (const entry of inOrder) {
    const refusal = whyUnsupported(entry, settings, section);
    if (refusal) throw new DiagnosticError(refusal);
  }
  return { settings, warnings: inOrder.flatMap((entry) => whyIgnored(entry) ?? []) };
}

export function loadSettings(flags: Flags, section: Section): ReturnType<typeof settingsFrom> {
  const file = findSettingsFile(new Settings().with(flags));
  return settingsFrom(file === undefined ? [] : parseSettingsFile(readSource(file)), flags, section);
}
