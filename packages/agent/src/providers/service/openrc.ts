import fs from 'node:fs';
import { problem } from '@bunraku/values';
import { commandOutput, runChecked, runCommand, which } from '../../system/command.ts';
import { baseManager } from './base.ts';
import type { ServiceManager, ServiceSpec } from './manager.ts';

const RUNLEVELS = '/etc/runlevels';
const CRASHED = 32;
/** Inherited from the agent's own service, it would make the tools speak of that one. */
const OPTIONS = { env: { RC_SVCNAME: undefined }, keepLocale: true, combine: true };

/** Booted by it, or in a container of a system that would be. */
export const openrcIsInit = (): boolean =>
  (fs.existsSync('/run/openrc/softlevel') || fs.existsSync('/etc/alpine-release')) && which('rc-service') !== undefined;

const control = ({ name }: ServiceSpec, action: string): Promise<void> =>
  runChecked(['rc-service', '--', name, action], OPTIONS);

const statusOf = async ({ name }: ServiceSpec): Promise<number> =>
  (await runCommand(['rc-service', '--', name, 'status'], OPTIONS)).status;

const runlevelsOf = (name: string): string[] =>
  fs.readdirSync(RUNLEVELS).filter((level) => fs.lstatSync(`${RUNLEVELS}/${level}/${name}`, { throwIfNoEntry: false }));

export const openrcManager: ServiceManager = {
  name: 'openrc',
  isRunning: async (spec) => (spec.hasStatus ? (await statusOf(spec)) === 0 : baseManager.isRunning(spec)),
  start: async (spec) => {
    // OpenRC counts a service that has crashed as started, and would do nothing.
    if ((await statusOf(spec)) === CRASHED) await control(spec, 'zap');
    await control(spec, 'start');
  },
  stop: (spec) => control(spec, 'stop'),
  // Unlike a stop and a start, it brings back the services that need this one.
  restart: (spec) => control(spec, 'restart').then(() => true),
  boot: {
    read: async ({ name }) => (runlevelsOf(name).length > 0 ? 'true' : 'false'),
    links: ({ name }) => runlevelsOf(name).map((level) => `${RUNLEVELS}/${level}/${name}`),
    write: async ({ name }, wanted) => {
      if (wanted === 'mask') throw problem('unsupported-value', 'Only the systemd provider can mask a service');
      const words = wanted === 'true' ? ['add', name, 'default'] : ['del', name, ...runlevelsOf(name)];
      await runChecked(['rc-update', '--', ...words], OPTIONS);
    },
  },
};

export const openrcServices = async (): Promise<string[]> =>
  (await commandOutput(['rc-service', '--list'])).split('\n').filter(Boolean);
