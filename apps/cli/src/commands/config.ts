import { didYouMean } from '@bunraku/values';
import { SECTIONS } from '../settings/settings-file.ts';
import type { Settings } from '../settings/settings.ts';
import { findSetting, SETTING_NAMES, SETTINGS, type SettingName } from '../settings/tables/index.ts';
import { defineCommand, usageError } from '../shell/command.ts';
import { print } from '../terminal/output.ts';

function settingNamed(word: string): SettingName {
  const name = findSetting(word.replaceAll('-', '_'));
  if (!name) throw usageError(`There is no setting '${word}'`, didYouMean(word, SETTING_NAMES));
  return name;
}

const withoutPassword = (url: string): string =>
  url.replace(/(\/\/[^/:]*:).*@/, '$1[redacted]@').replace(/\b(password|token)=[^&]*/gi, '$1=[redacted]');

function show(settings: Settings, name: SettingName): string {
  if (name === 'http_proxy_password' && settings.isSet(name)) return '[redacted]';
  if (SETTINGS[name].secret) return withoutPassword(settings.text(name));
  const value: unknown = settings.get(name);
  if (Array.isArray(value)) return value.join(SETTINGS[name].placeholder === 'DIR:DIR' ? ':' : ',');
  return value === undefined || value === Infinity ? settings.text(name) : String(value as string | number | boolean);
}

export default defineCommand({
  description: 'Values are shown as a command would see them: from flags, then the settings file, then defaults.',
  actions: { print: { arguments: '[NAME...]', doc: 'Print every setting, or those named. One is printed bare.' } },
  options: {
    section: { choices: SECTIONS, doc: 'The section of the settings file to read besides [main].' },
    'render-as': { choices: ['text', 'json'], doc: 'The format; text by default.' },
  },
  section: ({ section }) => section ?? 'main',
  examples: ['bunraku config print', 'bunraku config print runinterval --section agent'],
  run({ args, options, settings }) {
    const all = args.length === 0 || args[0] === 'all';
    const names = all ? SETTING_NAMES.toSorted() : args.map(settingNamed);
    const shown = names.map((name) => [name, show(settings, name)] as const);
    if (options['render-as'] === 'json') print(JSON.stringify(Object.fromEntries(shown), undefined, 2));
    else print(shown.map(([name, value]) => (names.length === 1 ? value : `${name} = ${value}`)).join('\n'));
  },
});
