import path from 'node:path';
import { builtinSchemas, bundledSchemas } from '@bunraku/catalog';
import { builtinTypeNames, capitalizeSegments, didYouMean } from '@bunraku/values';
import { manifestsUnder } from './code-files.ts';
import type { Code } from './code.ts';
import { missingModuleHint } from './puppetfile.ts';

export type NameKind = 'class' | 'resource type' | 'function' | 'data type';

const BUNDLED_MODULES = {
  augeas_core: ['augeas'],
  mount_core: ['mount'],
  scheduled_task: ['scheduled_task'],
  selinux_core: ['selboolean', 'selmodule'],
  yumrepo_core: ['yumrepo'],
  zfs_core: ['zfs', 'zpool'],
  zone_core: ['zone'],
};

/** For what a site finds beside its Puppet, and so in no module of its own. */
function packagedNameHint(kind: NameKind, name: string): string | undefined {
  const [module] = Object.entries(BUNDLED_MODULES).find(([, types]) => types.includes(name)) ?? [];
  if (!module || kind === 'function' || kind === 'class') return undefined;
  return `It is in the module ${module}, which Puppet's packages bundle. Install that, or set vendormoduledir.`;
}

/** The names that the `.pp` files in one of a module's folders stand for. */
function namesInModule({ environment }: Code, moduleName: string, folder: string): string[] {
  const root = environment.modules.get(moduleName)?.root;
  if (root === undefined) return [];
  return manifestsUnder(environment, path.join(root, folder)).map((file) => {
    const stem = path.relative(path.join(root, folder), file).slice(0, -'.pp'.length);
    return stem === 'init' ? moduleName : `${moduleName}::${stem.replaceAll('/', '::')}`;
  });
}

function candidates(code: Code, kind: NameKind, name: string): string[] {
  const [moduleName = '', ...rest] = name.split('::');
  const { site, environment } = code;
  const inOtherModules = environment.modules.has(moduleName)
    ? []
    : [...environment.modules.keys()].map((other) => [other, ...rest].join('::'));
  const definitions = [...site.definitions.keys(), ...namesInModule(code, moduleName, 'manifests'), ...inOtherModules];
  const resourceTypes = [...builtinSchemas.keys(), ...bundledSchemas.keys(), ...definitions];
  switch (kind) {
    case 'class':
      return definitions;
    case 'resource type':
      return resourceTypes;
    case 'function':
      return [...site.functions.keys(), ...namesInModule(code, moduleName, 'functions')];
    case 'data type':
      return [...site.types.keys(), ...namesInModule(code, moduleName, 'types'), ...resourceTypes]
        .map(capitalizeSegments)
        .concat(builtinTypeNames());
  }
}

/** What to tell someone whose name was not found. */
export function hintForName(code: Code, kind: NameKind, name: string, builtIn: Iterable<string>): string | undefined {
  return (
    packagedNameHint(kind, name) ??
    missingModuleHint(
      code.environment,
      kind === 'function' && !name.includes('::') ? undefined : name.split('::')[0],
    ) ??
    didYouMean(name, [...builtIn, ...candidates(code, kind, name)]) ??
    missingModuleHint(code.environment, undefined)
  );
}
