/** `bunraku.conf`, of which an import owns one marked block. Whatever the user writes around it stays, and wins. */
import fs from 'node:fs';
import path from 'node:path';
import { problem, readSource, Source } from '@bunraku/values';
import { findSettingsFile } from '../settings/load-settings.ts';
import { entriesFor, parseSettingsFile, type FileEntry, type Section } from '../settings/settings-file.ts';
import type { Settings } from '../settings/settings.ts';
import type { Lines } from './carried-settings.ts';

const BEGIN = "# From here on, 'bunraku import puppet' writes. To change a setting, set it above.";
const END = '# End of what was imported.';

/** The reader takes one pair of quotes away. */
const written = (text: string): string => (/^(["']).*\1$/.test(text) ? `"${text}"` : text);

const sectionText = (section: Section, lines: Iterable<readonly [string, string]>): string =>
  `[${section}]\n${Array.from(lines, ([name, text]) => `${name} = ${written(text)}\n`)
    .sort()
    .join('')}`;

/** What every role has goes into `[main]`. */
function blockText(roles: ReadonlyMap<Section, Lines>): string {
  const all = [...roles.values()];
  const isShared = ([name, text]: [string, string]): boolean => all.every((lines) => lines.get(name) === text);
  const own = Array.from(roles, ([role, lines]) => [role, [...lines].filter((line) => !isShared(line))] as const);
  const sections = [['main', [...all[0]!].filter(isShared)] as const, ...own.filter(([, lines]) => lines.length > 0)];
  return `${BEGIN}\n${sections.map(([name, lines]) => sectionText(name, lines)).join('\n')}\n[main]\n${END}\n`;
}

export class OwnFile {
  readonly path: string;
  private before: string;
  private block = '';
  private readonly after: string;

  constructor(flags: Settings) {
    this.path = findSettingsFile(flags) ?? path.join(flags.get('confdir'), 'bunraku.conf');
    if (path.basename(this.path) === 'puppet.conf') {
      throw problem('usage', `The import writes bunraku's settings, and ${this.path} is Puppet's`, {
        hint: "Name Puppet's folder after 'import puppet', and not with --confdir or --config.",
      });
    }
    const text = fs.existsSync(this.path) ? readSource(this.path).text : '';
    const [start, end] = [text.indexOf(BEGIN), text.indexOf(END)];
    if (start >= 0 && end < start) {
      throw problem('bad-settings-file', `The line '${END}' is missing`, { at: { file: this.path } });
    }
    this.before = start < 0 ? text.replace(/(?<=[^\n])$/, '\n') : text.slice(0, start);
    this.after = start < 0 ? '' : text.slice(end + END.length).replace(/^\r?\n/, '');
  }

  get text(): string {
    return this.before + this.block + this.after;
  }

  get entries(): FileEntry[] {
    return parseSettingsFile(new Source(this.path, this.text));
  }

  /** The names that the user's own lines set for a section's commands. */
  decided(section: Section): Set<string> {
    const own = new Source(this.path, `${this.before}[main]\n${this.after}`);
    return new Set(entriesFor(parseSettingsFile(own), section).keys());
  }

  /** Makes these the user's own, so that they outlast the next import. The first line for a setting wins. */
  decide(section: Section, lines: Lines): void {
    const own = entriesFor(parseSettingsFile(new Source(this.path, this.before)), section);
    const changed = [...lines].filter(([name, text]) => own.get(name)?.text !== text);
    if (changed.length === 0) return;
    this.before = `${sectionText(section, changed)}\n${this.before === '' ? '' : '[main]\n'}${this.before}`;
  }

  setBlock(roles: ReadonlyMap<Section, Lines>): void {
    this.block = blockText(roles);
  }

  /** If it `holdsSecrets`, only its owner and that `group` may read it. */
  save(holdsSecrets: boolean, group: number | undefined): void {
    fs.mkdirSync(path.dirname(this.path), { recursive: true });
    const previous = fs.statSync(this.path, { throwIfNoEntry: false });
    const file = previous ? fs.realpathSync(this.path) : this.path;
    const draft = `${file}.${process.pid}`;
    fs.writeFileSync(draft, this.text, { mode: 0o600, flush: true });
    const mode = (previous?.mode ?? 0o644) & (holdsSecrets ? 0o770 : 0o777);
    const isPrivate = (mode & 0o004) === 0;
    fs.chownSync(draft, previous?.uid ?? -1, (isPrivate ? group : undefined) ?? previous?.gid ?? -1);
    fs.chmodSync(draft, isPrivate && group !== undefined ? mode | 0o040 : mode);
    fs.renameSync(draft, file);
  }
}
