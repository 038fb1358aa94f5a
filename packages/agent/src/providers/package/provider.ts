import { hasWildcards } from '@bunraku/host';
import { flatten, Hash, stringify, type Log } from '@bunraku/values';
import { attributesOf } from '../changes.ts';
import { whyMissing } from '../needs-command.ts';
import { ParameterReader } from '../parameter-reader.ts';
import type { Attributes, Provider, ProviderContext, Resource } from '../provider.ts';
import type { PackageManager, PackageSpec, PackageState } from './manager.ts';
import { joinNeighbours } from './neighbours.ts';
import { packageManagers, usualPackageManager } from './managers.ts';
import { ensureOf, planPackage } from './plan.ts';

const OF_OTHER_PROVIDERS = [
  'package_settings',
  'flavor',
  'adminfile',
  'category',
  'enable_only',
  'reinstall_on_refresh',
];
const ACCESS = ['command', 'environment', 'install_options'];
const SYNONYMS = new Map([
  ['installed', 'present'],
  ['true', 'present'],
]);

/** A hash stands for its entries as `key=value`. */
function optionsOf({ parameters }: Resource, name: string): string[] {
  return flatten(parameters.get(name) ?? []).flatMap((option) => {
    if (!(option instanceof Hash)) return option === null ? [] : stringify(option);
    return Array.from(option, ([key, value]) => `${stringify(key)}=${stringify(value)}`).sort();
  });
}

function environmentOf(reader: ParameterReader): Record<string, string> {
  const settings = reader.allMatching('environment', /^\w+=/, 'settings such as NAME=VALUE') ?? [];
  return Object.fromEntries(settings.map((setting) => [setting.split('=', 1)[0]!, setting.replace(/^\w+=/, '')]));
}

function validate(reader: ParameterReader, manager: PackageManager, log: Log): PackageSpec {
  reader.warnOfUnused([...OF_OTHER_PROVIDERS, ...manager.unused], manager.name, log);
  const wishes =
    reader.allMatching('ensure', /^(?!false$|disabled$)(\w|[<>]|~>|!?=)/, 'a state, a version or a range') ?? [];
  const [first = 'present', ...others] = wishes.map((wish) => SYNONYMS.get(wish) ?? wish);
  const mark = reader.choice('mark', ['hold', 'none']);
  if (mark && (first === 'absent' || first === 'purged')) {
    throw reader.invalid('mark', `cannot be used with ensure => ${first}`);
  }
  const name = reader.operand('name');
  if (manager.name === 'apt' && name.endsWith('-'))
    throw reader.invalid('name', "apt takes a final '-' to mean removal");
  if (manager.hold && hasWildcards(name) && (mark || !['present', 'absent', 'purged'].includes(first))) {
    throw reader.invalid('name', 'a name with wildcards can only be present, absent or purged');
  }
  const source = reader.has('source') ? reader.operand('source') : undefined;
  const isGemRepository = manager.nameOfVersion !== undefined && /^https?:/.test(source ?? '');
  const reaches = (attribute: string): boolean =>
    ACCESS.includes(attribute) || (attribute === 'source' && isGemRepository);
  return {
    name,
    ensure: [first, ...others],
    manager,
    mark,
    source,
    responseFile: reader.text('responsefile'),
    keepsConfiguration: reader.choice('configfiles', ['keep', 'replace']) !== 'replace',
    allowsCdrom: reader.flag('allowcdrom') ?? false,
    allowsVirtual: reader.flag('allow_virtual'),
    installOnly: reader.flag('install_only') ?? false,
    installOptions: optionsOf(reader.resource, 'install_options'),
    uninstallOptions: optionsOf(reader.resource, 'uninstall_options'),
    environment: environmentOf(reader),
    access: new Map([...reader.resource.parameters].filter(([attribute]) => reaches(attribute))),
  };
}

const stateOf = (state: PackageState, manager: PackageManager): Attributes =>
  attributesOf({ ensure: ensureOf(state, manager), mark: state.held ? 'hold' : undefined, provider: manager.name });

export function packageProvider(context: ProviderContext): Provider<PackageSpec> {
  const { log } = context;
  const managerOf = packageManagers(() => context.foreignChanges(provider));
  // The registry sends here only what one of the managers serves.
  const usual = usualPackageManager()!;
  const provider: Provider<PackageSpec> = {
    naming: { provider: ({ manager }) => manager.name },
    readiness: { unsuitable: ({ manager }) => whyMissing(manager.command) },
    validate: (resource) => {
      const reader = new ParameterReader(resource);
      return validate(reader, managerOf(reader.text('provider') ?? usual, reader.text('command')), log);
    },
    plan: (spec) => planPackage(spec, log),
    // As in Puppet, a refresh leaves the package alone and reaches its subscribers.
    refresh: { run: () => {} },
    batching: { applyTogether: (plans) => joinNeighbours(plans, log) },
    survey: {
      read: async (spec) => stateOf(await spec.manager.query(spec), spec.manager),
      instances: async () => {
        const manager = managerOf(usual);
        const installed = (await manager.list()).filter(({ versions }) => versions.length > 0);
        return installed.map((state) => ({ title: state.name, parameters: stateOf(state, manager) }));
      },
    },
  };
  return provider;
}
