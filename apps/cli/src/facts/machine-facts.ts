import { gatherFacts, type FactOptions } from '@bunraku/agent/facts';
import type { Hash, Log, Value } from '@bunraku/values';
import type { Settings } from '../settings/settings.ts';
import { findSetting, SETTINGS } from '../settings/tables/index.ts';

function settingForRuby(settings: Settings, word: string): Value | undefined {
  const name = findSetting(word);
  if (name === undefined || SETTINGS[name].secret) return undefined;
  const value: unknown = settings.get(name);
  return typeof value === 'object' || value === Infinity ? settings.text(name) : ((value ?? null) as Value);
}

/** What the settings say about facts: with synced plugins, and without any module path. */
export const factOptions = (settings: Settings, log: Log): FactOptions => ({
  certname: settings.get('certname'),
  puppetVersion: settings.get('puppet_version'),
  noop: settings.get('noop'),
  environment: settings.isSet('environment') ? settings.get('environment') : undefined,
  customDirectories: settings.get('factpath'),
  externalDirectories: [settings.get('pluginfactdest')],
  includeLegacy: settings.get('include_legacy_facts'),
  cloudMetadataUrl: settings.get('cloud_metadata') ? settings.get('cloud_metadata_url') : undefined,
  timeoutSeconds: settings.get('fact_timeout'),
  setting: (name) => settingForRuby(settings, name),
  log,
});

/** This machine's facts, with those of the modules in `modulepath`. */
export const machineFacts = (settings: Settings, log: Log, modulepath?: readonly string[]): Promise<Hash> =>
  gatherFacts({ ...factOptions(settings, log), modulepath });
