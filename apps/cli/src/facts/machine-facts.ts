import path from 'node:path';
import { gatherFacts, type FactOptions } from '@bunraku/agent/facts';
import type { Hash, Log } from '@bunraku/values';
import { version } from '../../../../package.json';
import type { Settings } from '../settings/settings.ts';
import { settingsForRuby } from '../settings/visible-settings.ts';

/** What the settings say about facts: with synced plugins, and without any module path. */
export const factOptions = (settings: Settings, log: Log): FactOptions => ({
  certname: settings.get('certname'),
  puppetVersion: settings.get('puppet_version'),
  implementation: settings.get('puppet_implementation') === 'openvox' ? 'openvox' : undefined,
  ownVersion: version,
  dnsDomain: settings.get('dns_domain'),
  noop: settings.get('noop'),
  environment: settings.isSet('environment') ? settings.get('environment') : undefined,
  customDirectories: settings.get('factpath'),
  externalDirectories: [settings.get('pluginfactdest')],
  configFiles: settings.get('facter_conf'),
  cacheFolder: path.join(settings.get('vardir'), 'cached_facts'),
  includeLegacy: settings.get('include_legacy_facts'),
  cloudMetadataUrl: settings.get('cloud_metadata') ? settings.get('cloud_metadata_url') : undefined,
  timeoutSeconds: settings.get('fact_timeout'),
  setting: settingsForRuby(settings),
  log,
});

/** This machine's facts, with those of the modules in `modulepath`. */
export const machineFacts = (settings: Settings, log: Log, modulepath?: readonly string[]): Promise<Hash> =>
  gatherFacts({ ...factOptions(settings, log), modulepath });
