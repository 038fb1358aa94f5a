import { problem, type Log } from '@bunraku/values';
import { runCommand, which } from '../../system/command.ts';
import { attributesOf } from '../changes.ts';
import { whyMissing } from '../needs-command.ts';
import { ParameterReader } from '../parameter-reader.ts';
import type { Attributes, Change, Plan, Provider, ProviderContext, Resource } from '../provider.ts';
import { baseManager, runOwnCommand } from './base.ts';
import { initManager, initScriptOf, isUnregistered, unregister } from './init.ts';
import type { BootState, ServiceManager, ServiceSpec } from './manager.ts';
import { linksOf, maskOf, serviceUnits, systemdIsBooted, systemdManager } from './systemd.ts';
import { openrcIsInit, openrcManager, openrcServices } from './openrc.ts';

interface DeclaredService extends ServiceSpec {
  /** The parameters that say how to reach the service, which a rollback needs too. */
  readonly access: Attributes;
}

const ACCESS = ['name', 'provider', 'start', 'stop', 'status', 'binary', 'pattern', 'hasstatus', 'path'];
/** Parameters that only the journal gives. */
const [UNIT_LINKS, RECOVERY, UNREGISTERED] = ['unit_links', 'recovery', 'unregistered'];
const RUN_STATES = { running: 'running', true: 'running', stopped: 'stopped', false: 'stopped' } as const;

/** As in Puppet, several words are a program and its arguments, and one is a line for the shell. */
function commandOf(reader: ParameterReader, name: string): string[] | undefined {
  const words = reader.alternatives(name);
  return words.length > 1 ? words : words[0] === undefined ? undefined : ['/bin/sh', '-c', words[0]];
}

function validate(resource: Resource, log: Log): DeclaredService {
  const reader = new ParameterReader(resource);
  const provider = reader.text('provider');
  const unused = ['logonaccount', 'logonpassword', 'flags', 'control', 'manifest', 'timeout'];
  reader.warnOfUnused(provider === 'base' ? [...unused, 'enable'] : unused, provider ?? 'default', log);
  const ensure = reader.choice('ensure', ['running', 'stopped', 'true', 'false']);
  const [start, stop, restart, status] = ['start', 'stop', 'restart', 'status'].map((name) => commandOf(reader, name));
  return {
    name: reader.text('name') ?? reader.missing('name'),
    provider,
    ensure: ensure && RUN_STATES[ensure],
    enable: reader.choice('enable', ['true', 'false', 'mask']),
    commands: { start, stop, restart, status },
    binary: reader.text('binary'),
    pattern: () => reader.pattern('pattern'),
    hasStatus: reader.boolean('hasstatus') ?? true,
    hasRestart: reader.boolean('hasrestart') ?? false,
    scriptFolders: reader.searchPath('path') ?? ['/etc/init.d'],
    restoring: {
      links: reader.texts(UNIT_LINKS) ?? [],
      isRecovery: reader.flag(RECOVERY) ?? false,
      wasUnregistered: reader.flag(UNREGISTERED),
    },
    access: new Map([...resource.parameters].filter(([name]) => ACCESS.includes(name))),
  };
}

/** The machine's own, which modules read as the fact `service_provider`. A resource may still be served by another. */
export function usualServiceManager(): string {
  if (systemdIsBooted()) return 'systemd';
  if (openrcIsInit()) return 'openrc';
  if (which('update-rc.d')) return 'debian';
  return which('systemctl') ? 'systemd' : 'base';
}

/** Asked anew each time, because a package may have brought the script or systemd earlier in the run. */
function managerOf(spec: ServiceSpec): ServiceManager {
  if (spec.provider === 'base') return baseManager;
  if (spec.provider === 'init' || spec.provider === 'debian') return initManager;
  if (spec.provider === 'openrc') return openrcManager;
  if (spec.provider === 'systemd' || systemdIsBooted()) return systemdManager;
  const isSelfContained = (spec.commands.start ?? spec.binary) !== undefined || !spec.hasStatus;
  if (openrcIsInit() && (initScriptOf(spec) || !isSelfContained)) return openrcManager;
  if (initScriptOf(spec)) return initManager;
  return which('systemctl') && (!isSelfContained || spec.enable !== undefined) ? systemdManager : baseManager;
}

async function isRunning(spec: ServiceSpec): Promise<boolean> {
  const { status } = spec.commands;
  if (status === undefined) return managerOf(spec).isRunning(spec);
  return (await runCommand(status, { keepLocale: true, combine: true })).status === 0;
}

async function perform(action: 'start' | 'stop', spec: ServiceSpec): Promise<void> {
  const [manager, command] = [managerOf(spec), spec.commands[action]];
  if (action === 'start') await manager.prepare?.(spec);
  await (command === undefined ? manager[action](spec) : runOwnCommand(action, spec, command));
}

async function refresh(spec: ServiceSpec): Promise<void> {
  if (!(await isRunning(spec))) return;
  const manager = managerOf(spec);
  await manager.prepare?.(spec);
  if (spec.commands.restart !== undefined) return runOwnCommand('restart', spec, spec.commands.restart);
  if (await manager.restart(spec)) return;
  await perform('stop', spec);
  await perform('start', spec);
}

/** A masked unit does not start at boot, and a fixed one is neither enabled nor disabled. */
const meets = (current: BootState, wanted: BootState): boolean =>
  current === wanted || (current === 'fixed' && wanted !== 'mask') || (current === 'mask' && wanted === 'false');

async function settleBoot(spec: ServiceSpec): Promise<void> {
  const { boot } = managerOf(spec);
  if (boot && spec.enable && !meets(await boot.read(spec), spec.enable)) await boot.write(spec, spec.enable);
  if (spec.restoring.wasUnregistered && !isUnregistered(spec)) await unregister(spec);
}

async function plan(spec: DeclaredService): Promise<Plan> {
  const { ensure, enable, access } = spec;
  const { boot } = managerOf(spec);
  if (enable === 'true' && !boot && spec.provider === undefined) {
    throw problem('no-provider', `Cannot enable ${spec.name}: there is neither systemctl nor an init script for it`);
  }
  const state = ensure && ((await isRunning(spec)) ? 'running' : 'stopped');
  const bootState = enable || state !== ensure ? await boot?.read(spec) : undefined;
  const changes: Change[] = [];
  if (state && ensure && state !== ensure) {
    // As in Puppet, starting or stopping settles `enable` too, and is the only event.
    const apply = async (): Promise<void> => {
      await perform(ensure === 'running' ? 'start' : 'stop', spec);
      await settleBoot(spec);
    };
    const event = ensure === 'running' ? 'service_started' : 'service_stopped';
    changes.push({
      property: 'ensure',
      before: state,
      after: ensure,
      event,
      cancelsRefresh: ensure === 'running',
      apply,
    });
  } else if (enable && bootState && !meets(bootState, enable)) {
    const event = enable === 'true' ? 'service_enabled' : 'service_disabled';
    changes.push({ property: 'enable', before: bootState, after: enable, event, apply: () => settleBoot(spec) });
  }
  const declare = (fields: Parameters<typeof attributesOf>[0]): Attributes =>
    new Map([...access, ...attributesOf(fields)]);
  // Nothing that a manifest can say unmasks a unit without enabling or starting it.
  const keepsMask = enable === 'mask' && bootState !== 'mask' && bootState !== 'true';
  const links = enable === 'false' && bootState === 'true' ? boot?.links?.(spec) : undefined;
  const before = (): Attributes =>
    declare({
      ensure: state === ensure ? undefined : state,
      enable: bootState === 'fixed' || links ? undefined : bootState,
      [UNREGISTERED]: (enable === 'true' && bootState === 'false' && isUnregistered(spec)) || undefined,
      [UNIT_LINKS]: managerOf(spec) === systemdManager ? linksOf(spec) : undefined,
      [RECOVERY]: true,
    });
  // A service that has stopped since was not edited: what is being rolled back may be what took it down.
  const after = declare({
    ensure: ensure === 'stopped' && state !== ensure ? ensure : undefined,
    enable: links ? undefined : enable,
  });
  return {
    changes,
    undo: () => [
      ...(keepsMask ? [maskOf(spec)] : (links ?? [])).map((path) => ({ kind: 'path', path }) as const),
      { kind: 'resource', before: before(), after },
    ],
    wanted: () => attributesOf({ ensure, enable }),
  };
}

async function standing(spec: DeclaredService): Promise<Attributes | undefined> {
  if (spec.ensure === 'stopped' || !(await isRunning(spec))) return undefined;
  return new Map([...spec.access, ...attributesOf({ ensure: 'running', [RECOVERY]: true })]);
}

async function read(spec: ServiceSpec): Promise<Attributes> {
  const manager = managerOf(spec);
  const bootState = await manager.boot?.read(spec);
  return attributesOf({
    ensure: (await isRunning(spec)) ? 'running' : 'stopped',
    enable: bootState === 'fixed' ? undefined : bootState,
    provider: manager.name,
  });
}

const listedSpec = (name: string, provider: string): ServiceSpec => ({
  name,
  provider,
  ensure: undefined,
  enable: undefined,
  commands: { start: undefined, stop: undefined, restart: undefined, status: undefined },
  binary: undefined,
  pattern: () => undefined,
  hasStatus: true,
  hasRestart: true,
  scriptFolders: [],
  restoring: { links: [], isRecovery: false },
});

export const serviceProvider = ({ log }: ProviderContext): Provider<DeclaredService> => ({
  naming: { provider: (spec) => managerOf(spec).name },
  readiness: {
    unsuitable: ({ provider }) =>
      provider === 'systemd' ? whyMissing('systemctl') : provider === 'openrc' ? whyMissing('rc-service') : undefined,
  },
  validate: (resource) => validate(resource, log),
  plan,
  refresh: { run: refresh },
  recovery: { standing },
  survey: {
    read,
    instances: async () => {
      const instances = [];
      const [provider, list] =
        !systemdIsBooted() && openrcIsInit() ? ['openrc', openrcServices] : ['systemd', serviceUnits];
      for (const title of await list()) instances.push({ title, parameters: await read(listedSpec(title, provider)) });
      return instances;
    },
  },
});
