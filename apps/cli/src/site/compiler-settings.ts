import fs from 'node:fs';
import path from 'node:path';
import type { CompilerSettings } from '@bunraku/compiler';
import { problem } from '@bunraku/values';
import type { Settings } from '../settings/settings.ts';
import { visibleSettings } from '../settings/visible-settings.ts';

function siteManifest(settings: Settings): CompilerSettings['siteManifest'] {
  const [place, isForced] = [settings.get('default_manifest'), settings.get('disable_per_environment_manifest')];
  if (!isForced || path.isAbsolute(place)) return { place, isForced };
  throw problem('bad-setting', `disable_per_environment_manifest needs an absolute default_manifest, not '${place}'`);
}

export function compilerSettings(settings: Settings): CompilerSettings {
  return {
    environmentpath: settings.get('environmentpath'),
    basemodulepath: settings.get('basemodulepath'),
    vendormoduledir: settings.get('vendormoduledir'),
    modulepath: settings.get('modulepath'),
    siteManifest: siteManifest(settings),
    hieraConfig: settings.get('hiera_config'),
    strict: settings.get('strict'),
    strictVariables: settings.get('strict_variables'),
    includeLegacyFacts: settings.get('include_legacy_facts'),
    realizeOwnExports: settings.get('realize_own_exports'),
    puppetVersion: settings.get('puppet_version'),
    followsNodeVersion: !settings.isSet('puppet_version'),
    implementation: settings.get('puppet_implementation'),
    collectsExports: settings.get('storeconfigs') ?? true,
    compileTimeoutSeconds: settings.get('compile_timeout'),
    cacheDirectory: path.join(settings.get('vardir'), 'parsed'),
    ...visibleSettings(settings),
  };
}

export const isControlRepository = (folder: string): boolean =>
  ['environment.conf', 'Puppetfile', 'manifests/site.pp'].some((mark) => fs.existsSync(path.join(folder, mark)));

/** Whether the user has said where environments are. */
export const isDeployed = (settings: Settings): boolean =>
  settings.isSet('environmentpath') || settings.isSet('codedir');

/** The working directory if it is the root of a control repository, or else the nearest folder above it in its clone. */
export function workingTree(): string | undefined {
  const folders = [process.cwd()];
  while (folders.at(-1) !== '/') folders.push(path.dirname(folders.at(-1)!));
  const top = folders.findIndex((folder) => fs.existsSync(path.join(folder, '.git')));
  return folders.slice(0, Math.max(top, 0) + 1).find(isControlRepository);
}

/** For commands that a person runs on code: in a control repository, that folder is the chosen environment. */
export function workingCompilerSettings(settings: Settings): CompilerSettings {
  const root = !isDeployed(settings) && isControlRepository('.') ? process.cwd() : undefined;
  const environmentRoots = root === undefined ? undefined : { [settings.get('environment')]: root };
  return { ...compilerSettings(settings), environmentRoots };
}
