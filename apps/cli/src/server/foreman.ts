/** Follows `foreman.yaml`, which tells Foreman's classifier script where facts are and how long to wait. */
import fs from 'node:fs';
import path from 'node:path';
import type { ClassifierOptions } from '@bunraku/site/classifier';
import type { FactsFolder } from '@bunraku/site/serving';
import { Hash, problem, readSource } from '@bunraku/values';
import { parseYaml } from '@bunraku/values/yaml';
import type { Settings } from '../settings/settings.ts';
import { accountOf } from './account.ts';

/** Where the script looks, in its order. */
const CONFDIRS = ['/etc/puppetlabs/puppet', '/etc/puppet'];
const SCRIPT_TIMEOUT_SECONDS = 10;
/** For the script to start, and to read its cache once it has given up on Foreman. */
const FALLBACK_SECONDS = 30;

interface ScriptSettings {
  readonly facts: FactsFolder;
  readonly timeoutSeconds: number;
}

function readScriptSettings(file: string): ScriptSettings {
  const document = parseYaml(readSource(file));
  const [puppetdir, extension, user, timeout] = ['puppetdir', 'fact_extension', 'puppetuser', 'timeout'].map((key) =>
    document instanceof Hash ? document.get(key) : undefined,
  );
  const format = extension ?? 'yaml';
  if (typeof puppetdir !== 'string' || (format !== 'yaml' && format !== 'json')) {
    throw problem('bad-foreman-yaml', 'Expected :puppetdir, and a :fact_extension of yaml or json', { at: { file } });
  }
  const folder = path.resolve(puppetdir, format === 'yaml' ? 'yaml' : 'server_data', 'facts');
  return {
    facts: { folder, format, owner: accountOf(typeof user === 'string' ? user : 'puppet') },
    timeoutSeconds: typeof timeout === 'number' ? timeout : SCRIPT_TIMEOUT_SECONDS,
  };
}

function isProgram(source: ClassifierOptions['source']): boolean {
  return typeof source === 'string' ? !/^https?:\/\/|\.(ya?ml|json)$/i.test(source) : source !== undefined;
}

const usualFolders = (settings: Settings): FactsFolder[] => [
  { folder: path.join(settings.get('server_datadir'), 'facts'), format: 'json' },
  { folder: path.join(settings.get('yamldir'), 'facts'), format: 'yaml' },
];

/** Wherever a server with these settings has written facts, whether or not it still has the classifier. */
export function factsFoldersEverUsed(
  settings: Settings,
  classifier: Pick<ClassifierOptions, 'source' | 'timeoutSeconds'>,
): FactsFolder[] {
  return [...usualFolders(settings), ...classifierNeeds(settings, classifier, () => {}).factsFolders];
}

/** What a classifier program needs of the server: the folders in which it finds facts, and enough time. */
export function classifierNeeds(
  settings: Settings,
  { source, timeoutSeconds }: Pick<ClassifierOptions, 'source' | 'timeoutSeconds'>,
  warn: (message: string) => void,
): { factsFolders: FactsFolder[]; timeoutSeconds: number; isForeman: boolean } {
  const confdirs = isProgram(source) || settings.get('reports').includes('foreman') ? CONFDIRS : [];
  const files = [...confdirs, settings.get('confdir')].map((folder) => path.join(folder, 'foreman.yaml'));
  const file = files.find((each) => fs.existsSync(each));
  if (file === undefined) {
    return { factsFolders: isProgram(source) ? usualFolders(settings) : [], timeoutSeconds, isForeman: false };
  }
  const script = readScriptSettings(file);
  const needs = { factsFolders: [script.facts], isForeman: true };
  if (!settings.isSet('enc_timeout')) {
    return { ...needs, timeoutSeconds: Math.max(timeoutSeconds, script.timeoutSeconds + FALLBACK_SECONDS) };
  }
  if (timeoutSeconds > 0 && timeoutSeconds <= script.timeoutSeconds) {
    warn(
      `enc_timeout ends Foreman's script before it turns to its cache, after the ${script.timeoutSeconds} s of ${file}`,
    );
  }
  return { ...needs, timeoutSeconds };
}
