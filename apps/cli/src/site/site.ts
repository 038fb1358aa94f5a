import type { SiteOptions } from '@bunraku/site';
import type { Log } from '@bunraku/values';
import type { Settings } from '../settings/settings.ts';
import { upgradeWatcher } from '../terminal/progress.ts';
import type { SettingName } from '../settings/tables/index.ts';
import { classifierOptions, externalTrust } from './classifier.ts';
import { workingCompilerSettings } from './compiler-settings.ts';
import { suppliedCompilerSettings } from './puppetfile-modules.ts';

/** For the declaration of any command that compiles a node. */
export const NODE_OPTIONS = {
  facts: { value: 'FILE', doc: "The node's facts as JSON or YAML; by default its stored ones, else this machine's." },
} as const;

export const NODE_SETTINGS: readonly SettingName[] = [
  'environment',
  'environmentpath',
  'basemodulepath',
  'modulepath',
  'enc',
  'database',
  'strict',
  'strict_variables',
];

/** In a control repository, with its Puppetfile's modules. */
export const suppliedSiteOptions = async (settings: Settings, log: Log): Promise<SiteOptions> =>
  siteOptions(settings, log, await suppliedCompilerSettings(settings, log));

export const siteOptions = (
  settings: Settings,
  log: Log,
  compiler = workingCompilerSettings(settings),
): SiteOptions => ({
  compiler,
  environment: settings.get('environment'),
  certname: settings.get('certname'),
  classifier: classifierOptions(settings, log),
  oidMappingFile: settings.get('trusted_oid_mapping_file'),
  externalTrust: externalTrust(settings),
  database: settings.get('database'),
  upgrade: upgradeWatcher(log),
  log,
  machineFacts: async () => (await import('../facts/machine-facts.ts')).machineFacts(settings, log),
});
