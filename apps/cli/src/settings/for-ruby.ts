import type { Value } from '@bunraku/values';
import type { Settings } from './settings.ts';
import { findSetting, SETTINGS } from './tables/index.ts';

/** Answers `Puppet[:name]` in facts and providers. */
export function settingForRuby(settings: Settings, word: string): Value | undefined {
  const name = findSetting(word);
  if (name === undefined || SETTINGS[name].secret) return undefined;
  const value: unknown = settings.get(name);
  return typeof value === 'object' || value === Infinity ? settings.text(name) : ((value ?? null) as Value);
}
