// Init scripts, for Debian systems that do not run systemd, as most containers do not.
import fs from 'node:fs';
import { problem } from '@bunraku/values';
import { commandOutput, runCommand, which } from '../../system/command.ts';
import { baseManager } from './base.ts';
import type { Action, ServiceManager, ServiceSpec } from './manager.ts';

const MULTI_USER_LEVELS = ['S', '2', '3', '4', '5'];

export const initScriptOf = ({ name, scriptFolders }: ServiceSpec): string | undefined =>
  which(name, scriptFolders) ?? which(`${name}.sh`, scriptFolders);

async function runScript(action: Action, spec: ServiceSpec): Promise<void> {
  const script = initScriptOf(spec);
  if (script === undefined) throw problem('missing-service', `Could not find an init script for '${spec.name}'`);
  await commandOutput([script, action], { keepLocale: true });
}

const hasLink = (name: string, levels: readonly string[], prefix: RegExp): boolean =>
  levels
    .map((level) => `/etc/rc${level}.d`)
    .flatMap((folder) => (fs.existsSync(folder) ? fs.readdirSync(folder) : []))
    .some((link) => link.replace(prefix, '/') === `/${name}`);

const startsAtBoot = (name: string): boolean => hasLink(name, MULTI_USER_LEVELS, /^S\d\d/);

const scriptNameOf = ({ name }: ServiceSpec): string => name.replace(/\.service$/, '');

/** A script that no run level knows yet. Enabling it makes links, under systemd too, that disabling only renames. */
export const isUnregistered = (spec: ServiceSpec): boolean =>
  fs.existsSync(`/etc/init.d/${scriptNameOf(spec)}`) &&
  which('update-rc.d') !== undefined &&
  !hasLink(scriptNameOf(spec), [...MULTI_USER_LEVELS, '0', '1', '6'], /^[SK]\d\d/);

export async function unregister(spec: ServiceSpec): Promise<void> {
  await commandOutput(['update-rc.d', '-f', scriptNameOf(spec), 'remove']);
}

export const initManager: ServiceManager = {
  name: 'debian',
  isRunning: async (spec) => {
    if (!spec.hasStatus) return baseManager.isRunning(spec);
    const script = initScriptOf(spec);
    return script !== undefined && (await runCommand([script, 'status'], { combine: true })).status === 0;
  },
  start: (spec) => runScript('start', spec),
  stop: (spec) => runScript('stop', spec),
  restart: async (spec) => {
    if (spec.hasRestart) await runScript('restart', spec);
    return spec.hasRestart;
  },
  boot: {
    read: async ({ name }) => (startsAtBoot(name) ? 'true' : 'false'),
    write: async ({ name }, wanted) => {
      if (wanted === 'mask') throw problem('unsupported-value', 'Only the systemd provider can mask a service');
      // `enable` only renames the links that `defaults` makes.
      await commandOutput(['update-rc.d', name, 'defaults']);
      await commandOutput(['update-rc.d', name, wanted === 'true' ? 'enable' : 'disable']);
    },
  },
};
