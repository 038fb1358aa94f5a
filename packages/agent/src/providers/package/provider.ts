import fs from 'node:fs';
import { hasWildcards } from '@bunraku/host';
import { flatten, Hash, stringify, type Log } from '@bunraku/values';
import { which } from '../../system/command.ts';
import { attributesOf } from '../changes.ts';
import { whyMissing } from '../needs-command.ts';
import { ParameterReader } from '../parameter-reader.ts';
import type { Attributes, Provider, ProviderContext, Resource } from '../provider.ts';
import { aptManager, dpkgManager } from './debian.ts';
import type { PackageManager, PackageSpec, PackageState } from './manager.ts';
import { joinNeighbours } from './neighbours.ts';
import { ensureOf, planPackage } from './plan.ts';
import { dnfManager, rpmManager } from './redhat.ts';

const OF_OTHER_PROVIDERS = [
  'package_settings',
  'flavor',
  'adminfile',
  'category',
  'enable_only',
  'reinstall_on_refresh',
];
const SYNONYMS = new Map([
  ['installed', 'present'],
  ['true', 'present'],
]);

/** Undefined outside the Debian and Red Hat families. */
export function usualPackageManager(): string | undefined {
  if (fs.existsSync('/etc/debian_version')) return 'apt';
  if (!fs.existsSync('/etc/redhat-release') && !fs.existsSync('/etc/system-release')) return undefined;
  return which('dnf') ? 'dnf' : 'yum';
}

/** A hash stands for its entries as `key=value`. */
function optionsOf({ parameters }: Resource, name: string): string[] {
  return flatten(parameters.get(name) ?? []).flatMap((option) => {
    if (!(option instanceof Hash)) return option === null ? [] : stringify(option);
    return Array.from(option, ([key, value]) => `${stringify(key)}=${stringify(value)}`).sort();
  });
}

function validate(reader: ParameterReader, manager: PackageManager, log: Log): PackageSpec {
  reader.warnOfUnused([...OF_OTHER_PROVIDERS, ...manager.unused], manager.name, log);
  const wishes = reader.allMatching('ensure', /^(?!false$|disabled$)[\w<>]/, 'a state, a version or a range') ?? [];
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
  return {
    name,
    ensure: [first, ...others],
    manager,
    mark,
    source: reader.has('source') ? reader.operand('source') : undefined,
    responseFile: reader.text('responsefile'),
    keepsConfiguration: reader.choice('configfiles', ['keep', 'replace']) !== 'replace',
    allowsCdrom: reader.flag('allowcdrom') ?? false,
    allowsVirtual: reader.flag('allow_virtual'),
    installOnly: reader.flag('install_only') ?? false,
    installOptions: optionsOf(reader.resource, 'install_options'),
    uninstallOptions: optionsOf(reader.resource, 'uninstall_options'),
  };
}

const stateOf = (state: PackageState, { name }: PackageManager): Attributes =>
  attributesOf({ ensure: ensureOf(state), mark: state.held ? 'hold' : undefined, provider: name });

export function packageProvider({ log }: ProviderContext): Provider<PackageSpec> {
  const [dpkg, rpm] = [dpkgManager(), rpmManager()];
  const managers = [dpkg, aptManager(dpkg), rpm, dnfManager('dnf', rpm), dnfManager('yum', rpm)];
  const usual = usualPackageManager();
  // The registry sends here only what one of these serves.
  const managerNamed = (name = usual): PackageManager => managers.find((manager) => manager.name === name)!;
  return {
    naming: { provider: ({ manager }) => manager.name },
    readiness: { unsuitable: ({ manager }) => whyMissing(manager.command) },
    validate: (resource) => {
      const reader = new ParameterReader(resource);
      return validate(reader, managerNamed(reader.text('provider')), log);
    },
    plan: (spec) => planPackage(spec, log),
    // As in Puppet, a refresh leaves the package alone and reaches its subscribers.
    refresh: { run: () => {} },
    batching: { applyTogether: (plans) => joinNeighbours(plans, log) },
    survey: {
      read: async (spec) => stateOf(await spec.manager.query(spec), spec.manager),
      instances: async () => {
        const manager = managerNamed();
        const installed = (await manager.list()).filter(({ versions }) => versions.length > 0);
        return installed.map((state) => ({ title: state.name, parameters: stateOf(state, manager) }));
      },
    },
  };
}
