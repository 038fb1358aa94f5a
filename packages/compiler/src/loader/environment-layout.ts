import path from 'node:path';
import { glob, type FileCache, type Host } from '@bunraku/host';
import { didYouMean, problem, type DiagnosticError } from '@bunraku/values';
import type { CompilerSettings } from '../settings.ts';

/** Where an environment's code is, as the settings and its `environment.conf` say. */
export interface EnvironmentLayout {
  readonly name: string;
  readonly root: string | undefined;
  readonly modulepath: readonly string[];
  /** A file or a folder, which need not exist. */
  readonly manifest: string | undefined;
  /** The manifest that the settings force on every environment, if this one names another. It cannot be compiled. */
  readonly overruledBy?: string | undefined;
  /** The command that prints the catalog's version. */
  readonly configVersion: string | undefined;
  /** How an environment without a version 5 `hiera.yaml` gets its data. */
  readonly dataProvider?: string | undefined;
  /** False where it turns static catalogs off. */
  readonly staticCatalogs?: boolean | undefined;
  /** Keys of `environment.conf` that have no effect here. */
  readonly ignoredKeys: readonly string[];
}

export const MODULE_NAME = /^[a-z][a-z0-9_]*$/;

// Code is checked for changes and catalogs are rich whatever the last two say.
const KNOWN_KEYS = [
  'modulepath',
  'manifest',
  'config_version',
  'environment_data_provider',
  'static_catalogs',
  'environment_timeout',
  'rich_data',
];

/** As in Puppet, the first line of a name wins, and only `[main]` counts. Other sections' keys are kept apart. */
function readEnvironmentConf(file: string, host: Host): ReadonlyMap<string, string> {
  const values = new Map<string, string>();
  const lines = host.readSource(file).text.split('\n');
  let section = '[main]';
  for (const [index, line] of lines.map((text) => text.trim()).entries()) {
    if (/^\[\w+\]$/.test(line)) section = line;
    if (line === '' || line.startsWith('#') || line === section) continue;
    const [, key, value] = /^(\w+)\s*=\s*(.*)$/.exec(line) ?? [];
    if (key === undefined || value === undefined) {
      throw problem('bad-environment-conf', "Expected 'name = value'", { at: { file, line: index + 1, column: 1 } });
    }
    const name = section === '[main]' ? key : `${section} ${key}`;
    if (!values.has(name)) values.set(name, value.replace(/^["']|["']$/g, ''));
  }
  return values;
}

const sharedModulepath = ({ basemodulepath, vendormoduledir }: CompilerSettings): string[] =>
  vendormoduledir === undefined ? [...basemodulepath] : [...basemodulepath, vendormoduledir];

function findRoot(name: string, settings: CompilerSettings, files: FileCache): string | undefined {
  if (settings.environmentRoots && Object.hasOwn(settings.environmentRoots, name))
    return settings.environmentRoots[name];
  if (!/^\w+$/.test(name)) return undefined;
  return settings.environmentpath.map((folder) => path.join(folder, name)).find((root) => files.isDirectory(root));
}

/** A path that spells out the environment's usual place means the copy in `root`. */
function resolveIn(root: string, name: string, entry: string, { environmentpath }: CompilerSettings): string {
  const whole = path.resolve(root, entry);
  const usual = environmentpath.map((folder) => path.join(folder, name));
  const named = path.isAbsolute(entry) ? usual.find((folder) => `${whole}/`.startsWith(`${folder}/`)) : undefined;
  return named === undefined || usual.includes(root) ? whole : root + whole.slice(named.length);
}

/** Undefined when there is no such environment. */
export function findLayout(name: string, settings: CompilerSettings, files: FileCache): EnvironmentLayout | undefined {
  const root = findRoot(name, settings, files);
  if (root === undefined) return undefined;
  const file = path.join(root, 'environment.conf');
  const conf = files.read(file, readEnvironmentConf) ?? new Map<string, string>();
  const setting = (key: string): string | undefined =>
    conf.get(key)?.replaceAll(/\$(?:(\w+)|\{(\w+)\})/g, (_, bare?: string, braced?: string) => {
      const variable = bare ?? braced ?? '';
      if (variable === 'basemodulepath') return settings.basemodulepath.join(':');
      if (variable === 'environment') return name;
      if (Object.hasOwn(settings.visible, variable)) return String(settings.visible[variable]);
      throw problem('bad-environment-conf', `${key} uses $${variable}, which is not a setting`, { at: { file } });
    });
  const listed = setting('modulepath')?.split(':').filter(Boolean) ?? ['modules', ...settings.basemodulepath];
  const resolve = (entry: string): string => resolveIn(root, name, entry, settings);
  const own = listed
    .map(resolve)
    .flatMap((entry) => (/[*?[{]/.test(entry) ? glob(files, entry) : [entry]))
    .flatMap((entry) => [settings.moduleOverlays?.[entry] ?? [], entry].flat());
  const vendored = settings.vendormoduledir === undefined ? [] : [settings.vendormoduledir];
  const { place = 'manifests', isForced = false } = settings.siteManifest ?? {};
  const manifest = resolve(setting('manifest') || place);
  const isOverruled = isForced && manifest !== resolve(place);
  return {
    name,
    root,
    modulepath: [...(settings.modulepath ?? own), ...vendored],
    manifest,
    overruledBy: isOverruled ? place : undefined,
    configVersion: setting('config_version') || undefined,
    dataProvider: setting('environment_data_provider'),
    staticCatalogs: setting('static_catalogs') !== 'false',
    ignoredKeys: [...conf.keys()].filter((key) => !KNOWN_KEYS.includes(key)),
  };
}

/** `config_version` with its program's path made absolute. */
export const versionCommand = ({ configVersion, root }: EnvironmentLayout): string | undefined =>
  configVersion?.replace(/^\S*/, (program) => path.resolve(root!, program));

/** For `apply` and Deferred values, which need modules but no environment folder. */
export function rootlessLayout(name: string, settings: CompilerSettings): EnvironmentLayout {
  const modulepath = sharedModulepath({ ...settings, basemodulepath: settings.modulepath ?? settings.basemodulepath });
  return { name, root: undefined, modulepath, manifest: undefined, configVersion: undefined, ignoredKeys: [] };
}

export function environmentNames(settings: CompilerSettings, files: FileCache): string[] {
  const names = settings.environmentpath.flatMap((folder) => files.names(folder)).filter((name) => /^\w+$/.test(name));
  return [...new Set([...Object.keys(settings.environmentRoots ?? {}), ...names])].sort();
}

export function unknownEnvironment(name: string, settings: CompilerSettings, files: FileCache): DiagnosticError {
  const searched = settings.environmentpath.join(':') || 'an empty environmentpath';
  const names = environmentNames(settings, files);
  const whereToLook = 'Set environmentpath, or run the command in the root of a control repository.';
  return problem('unknown-environment', `Could not find environment '${name}' in ${searched}`, {
    hint: names.length === 0 ? whereToLook : didYouMean(name, names),
  });
}
