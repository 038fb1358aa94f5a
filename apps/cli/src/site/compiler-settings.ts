import fs from 'node:fs';
import path from 'node:path';
import type { CompilerSettings } from '@bunraku/compiler';
import type { Settings } from '../settings/settings.ts';
import { visibleSettings } from './visible-settings.ts';

export function compilerSettings(settings: Settings): CompilerSettings {
  return {
    environmentpath: settings.get('environmentpath'),
    basemodulepath: settings.get('basemodulepath'),
    vendormoduledir: settings.get('vendormoduledir'),
    modulepath: settings.get('modulepath'),
    hieraConfig: settings.get('hiera_config'),
    strict: settings.get('strict'),
    strictVariables: settings.get('strict_variables'),
    includeLegacyFacts: settings.get('include_legacy_facts'),
    realizeOwnExports: settings.get('realize_own_exports'),
    puppetVersion: settings.get('puppet_version'),
    compileTimeoutSeconds: settings.get('compile_timeout'),
    cacheDirectory: path.join(settings.get('vardir'), 'parsed'),
    visible: visibleSettings(settings),
  };
}

/** The working directory, if it is the root of a control repository and no `environmentpath` says to look elsewhere. */
function controlRepository(settings: Settings): string | undefined {
  if (settings.isSet('environmentpath') || settings.isSet('codedir')) return undefined;
  const marks = ['environment.conf', 'Puppetfile', 'manifests/site.pp'];
  return marks.some((mark) => fs.existsSync(mark)) ? process.cwd() : undefined;
}

/** For commands that a person runs on code: in a control repository, that folder is the chosen environment. */
export function workingCompilerSettings(settings: Settings): CompilerSettings {
  const root = controlRepository(settings);
  const environmentRoots = root === undefined ? undefined : { [settings.get('environment')]: root };
  return { ...compilerSettings(settings), environmentRoots };
}
