import fs from 'node:fs';
import path from 'node:path';
import { didYouMean, readSource, warningDiagnostic, type Diagnostic } from '@bunraku/values';
import { parseSettingsFile, type FileEntry, type Section } from './settings-file.ts';
import { Settings, type Assignment } from './settings.ts';
import { findSetting, SETTING_NAMES, type SettingName } from './tables/index.ts';

/** These say where the file is, so the file cannot change them. */
const FLAG_ONLY: readonly string[] = ['confdir', 'config'];

export function findSettingsFile(flags: Settings): string | undefined {
  const inConfdir = ['bunraku.conf', 'puppet.conf'].map((name) => path.join(flags.get('confdir'), name));
  return flags.get('config') ?? inConfdir.find((file) => fs.existsSync(file));
}

function whyIgnored({ name, place: at, hasOwnership }: FileEntry): Diagnostic | undefined {
  const ignored = (message: string, hint?: string): Diagnostic =>
    warningDiagnostic('ignored-setting', message, { at, hint });
  if (!findSetting(name)) {
    return ignored(`The setting '${name}' is not supported and has no effect`, didYouMean(name, SETTING_NAMES));
  }
  if (FLAG_ONLY.includes(name)) return ignored(`The setting '${name}' has no effect in a file`, `Use --${name}.`);
  return hasOwnership ? ignored(`The owner, group and mode given for '${name}' have no effect`) : undefined;
}

/**
 * Flags win over the command's own section of the file, and that over `[main]`. Within a section the first line wins, as
 * in Puppet. Every value that counts is checked.
 */
export function loadSettings(
  flags: Partial<Record<SettingName, string>>,
  section: Section,
): { settings: Settings; warnings: Diagnostic[] } {
  const file = findSettingsFile(new Settings().with(flags));
  const all = file === undefined ? [] : parseSettingsFile(readSource(file));
  const sections = section === 'server' ? ['server', 'master', 'main'] : [section, 'main'];
  const entries = all.filter((entry) => sections.includes(entry.section));

  const assignments = new Map<string, Assignment>();
  const warnings = new Map<string, Diagnostic>();
  for (const entry of entries) {
    const warning = whyIgnored(entry);
    if (warning && !warnings.has(entry.name)) warnings.set(entry.name, warning);
  }
  for (const entry of sections.flatMap((wanted) => entries.filter((each) => each.section === wanted))) {
    const name = findSetting(entry.name) ?? entry.name;
    if (!FLAG_ONLY.includes(name) && !assignments.has(name)) assignments.set(name, entry);
  }
  const settings = new Settings(assignments).with(flags);
  for (const name of SETTING_NAMES) if (settings.isSet(name)) settings.get(name);
  return { settings, warnings: [...warnings.values()] };
}
