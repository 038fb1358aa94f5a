import { hasWildcards } from '@bunraku/host';
import { Hash, isArray, Sensitive, stringify, type Log, type Value } from '@bunraku/values';
import { attributesOf } from '../changes.ts';
import { whyMissing } from '../needs-command.ts';
import { ParameterReader } from '../parameter-reader.ts';
import type { Attributes, Provider, ProviderContext } from '../provider.ts';
import { keepAutomaticMark, WAS_AUTOMATIC } from './automatic-mark.ts';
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
function optionsOf(reader: ParameterReader, name: string): string[] {
  const bare = (value: Value): Value => (value instanceof Sensitive ? value.value : value);
  const options = reader.resource.parameters.get(name) ?? [];
  return (isArray(options) ? options : [options]).map(bare).flatMap((option) => {
    if (typeof option === 'string') return option;
    if (!(option instanceof Hash)) throw reader.unexpected(name, 'strings or hashes');
    return Array.from(option, ([key, value]) => `${stringify(key)}=${stringify(bare(value))}`).sort();
  });
}

/** Empty when the package's state is not managed. */
function wishesOf(reader: ParameterReader): string[] {
  if (reader.resource.parameters.get('ensure') === false) return [];
  const wishes = reader.allMatching('ensure', /^(?!false$|disabled$)(\w|[<>]|~>|!?=)/, 'a state, a version or a range');
  return (wishes ?? ['present']).map((wish) => SYNONYMS.get(wish) ?? wish);
}

function environmentOf(reader: ParameterReader): Record<string, string> {
  const settings = reader.allMatching('environment', /^\w+=/, 'settings such as NAME=VALUE') ?? [];
  return Object.fromEntries(settings.map((setting) => [setting.split('=', 1)[0]!, setting.replace(/^\w+=/, '')]));
}

function validate(reader: ParameterReader, manager: PackageManager, log: Log): PackageSpec {
  reader.warnOfUnused([...OF_OTHER_PROVIDERS, ...manager.unused], manager.name, log);
  reader.boolean('reinstall_on_refresh');
  reader.flag('enable_only');
  const ensure = wishesOf(reader);
  const [first = 'present'] = ensure;
  const mark = reader.choice('mark', ['hold', 'none']);
  if (mark && (first === 'absent' || first === 'purged')) {
    throw reader.invalid('mark', `cannot be used with ensure => ${first}`);
  }
  reader.string('name');
  const name = reader.operand('name');
  if (manager.name === 'apt' && name.endsWith('-'))
    throw reader.invalid('name', "apt takes a final '-' to mean removal");
  if (manager.hold && hasWildcards(name) && (mark || !['present', 'absent', 'purged'].includes(first))) {
    throw reader.invalid('name', 'a name with wildcards can only be present, absent or purged');
  }
  const source = reader.text('source') ? reader.operand('source') : undefined;
  const isGemRepository = manager.nameOfVersion !== undefined && /^https?:/.test(source ?? '');
  const reaches = (attribute: string): boolean =>
    ACCESS.includes(attribute) || (attribute === 'source' && isGemRepository);
  return {
    name,
    ensure,
    manager,
    mark,
    source,
    responseFile: reader.text('responsefile'),
    keepsConfiguration: reader.choice('configfiles', ['keep', 'replace']) !== 'replace',
    allowsCdrom: reader.boolean('allowcdrom') ?? false,
    allowsVirtual: reader.flag('allow_virtual'),
    installOnly: reader.flag('install_only') ?? false,
    installOptions: optionsOf(reader, 'install_options'),
    uninstallOptions: optionsOf(reader, 'uninstall_options'),
    environment: environmentOf(reader),
    wasAutomatic: reader.has(WAS_AUTOMATIC),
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
    plan: async (spec) => keepAutomaticMark(await planPackage(spec, log), spec),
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
