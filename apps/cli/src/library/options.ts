import { didYouMean, logEntryOf, problem, summarizeDiagnostic, type Log } from '@bunraku/values';
import { loadSettings } from '../settings/load-settings.ts';
import type { Section } from '../settings/settings-file.ts';
import type { Settings } from '../settings/settings.ts';
import { findSetting, SETTING_NAMES, type SettingName } from '../settings/tables/index.ts';
import type { Options } from './api.js';

/** The settings and the log that a caller's options stand for. */
export function readOptions(options: Options, section: Section): { settings: Settings; log: Log } {
  const flags: Partial<Record<SettingName, string>> = {};
  for (const [given, value] of Object.entries(options.settings ?? {})) {
    const name = findSetting(given);
    if (!name) throw problem('bad-setting', `Unknown setting '${given}'`, { hint: didYouMean(given, SETTING_NAMES) });
    if (!['string', 'number', 'boolean'].includes(typeof value)) {
      throw problem('bad-setting', `The setting ${name} must be a string, a number or a boolean`);
    }
    flags[name] = String(value);
  }
  const log: Log = ({ level, message, source, diagnostic }) => {
    const text = diagnostic ? summarizeDiagnostic(diagnostic) : message;
    options.log?.({ level, message: source === undefined ? text : `${source}: ${text}` });
  };
  const { settings, warnings } = loadSettings(flags, section);
  for (const warning of warnings) log(logEntryOf(warning));
  return { settings, log };
}
