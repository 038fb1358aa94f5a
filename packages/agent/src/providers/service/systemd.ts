import fs from 'node:fs';
import { problem } from '@bunraku/values';
import { commandOutput, runChecked, runCommand, which, type CommandResult } from '../../system/command.ts';
import { inspectPath } from '../../system/pinned-path.ts';
import type { Action, BootState, ServiceManager, ServiceSpec } from './manager.ts';

const JOURNAL_LINES = 50;
/** What `is-enabled` prints for units that have no links of their own to make or remove. */
const FIXED = new Set(['static', 'indirect']);
const LOST_CONNECTION = /Failed to connect|Connection (timed out|reset|refused)|not connected|Access denied/;

const systemctl = (verb: string, { name }: ServiceSpec, ...options: string[]): Promise<CommandResult> =>
  runCommand(['systemctl', verb, ...options, '--', name]);

const change = (verb: string, { name }: ServiceSpec): Promise<void> => runChecked(['systemctl', verb, '--', name]);

/** In a chroot, systemctl does nothing, says so, and exits 0. */
const succeeded = ({ status, stderr }: CommandResult): boolean =>
  status === 0 && !/ignoring (command|request)/i.test(stderr);

async function control(action: Action, spec: ServiceSpec): Promise<void> {
  const result = await systemctl(action, spec);
  if (succeeded(result)) return;
  const query = ['journalctl', '-q', '--no-pager', '-n', `${JOURNAL_LINES}`, '--since', '-5min', `--unit=${spec.name}`];
  const journal = which('journalctl') ? (await runCommand(query)).stdout : '';
  throw problem('command-failed', `systemctl ${action} ${spec.name} failed: ${(result.stderr + journal).trim()}`);
}

/** This folder is how sd_booted(3) tells that systemd is the init system. */
export const systemdIsBooted = (): boolean => fs.existsSync('/run/systemd/system');

/** systemd prints a state for any name. Silence from a running one is a lost connection, not a stopped service. */
async function isRunning(spec: ServiceSpec): Promise<boolean> {
  const result = await systemctl('is-active', spec);
  if (result.status === 0 || result.stdout.trim() !== '' || !systemdIsBooted()) return succeeded(result);
  throw problem('command-failed', `systemctl is-active ${spec.name} failed: ${result.stderr.trim()}`);
}

async function bootStateOf(spec: ServiceSpec): Promise<BootState> {
  const { status, stdout, stderr } = await systemctl('is-enabled', spec);
  const state = stdout.trim();
  // Before systemd 253 a missing unit prints no state either, so only the message tells it from a lost connection.
  if (status !== 0 && state === '' && LOST_CONNECTION.test(stderr)) {
    throw problem('command-failed', `systemctl is-enabled ${spec.name} failed: ${stderr.trim()}`);
  }
  if (state.startsWith('masked')) return 'mask';
  if (FIXED.has(state)) return 'fixed';
  return status === 0 ? 'true' : 'false';
}

const UNIT_FOLDERS = ['/etc/systemd/system', '/run/systemd/system'];

const unitOf = ({ name }: ServiceSpec): string =>
  /\.(service|socket|timer|target|path|mount|automount|swap|slice)$/.test(name) ? name : `${name}.service`;

/** The link that `systemctl mask` makes. */
export const maskOf = (spec: ServiceSpec): string => `${UNIT_FOLDERS[0]}/${unitOf(spec)}`;

/** The links that bring in a unit from elsewhere. `systemctl disable` removes them too. */
export function linksOf(spec: ServiceSpec): string[] {
  const names = new Set([unitOf(spec), unitOf(spec).replace(/@.*\./, '@.')]);
  return UNIT_FOLDERS.flatMap((folder) => [...names].map((name) => `${folder}/${name}`)).flatMap((link) => {
    const target = inspectPath(link)?.isSymbolicLink() ? fs.readlinkSync(link) : '/dev/null';
    return target === '/dev/null' ? [] : `${link}=${target}`;
  });
}

async function relink({ restoring }: ServiceSpec): Promise<void> {
  for (const entry of restoring.links) {
    const link = entry.slice(0, entry.indexOf('='));
    if (inspectPath(link)) continue;
    fs.symlinkSync(entry.slice(link.length + 1), link);
    if (systemdIsBooted()) await commandOutput(['systemctl', 'daemon-reload']);
  }
}

export const systemdManager: ServiceManager = {
  name: 'systemd',
  isRunning,
  prepare: async (spec) => {
    const { stdout } = await systemctl('show', spec, '--property=NeedDaemonReload');
    if (stdout.trim().endsWith('=yes')) await commandOutput(['systemctl', 'daemon-reload']);
  },
  start: async (spec) => {
    if ((await bootStateOf(spec)) === 'mask') await change('unmask', spec);
    await relink(spec);
    // A unit that kept failing has used up the starts that systemd allows it.
    if (spec.restoring.isRecovery) await systemctl('reset-failed', spec);
    await control('start', spec);
  },
  stop: (spec) => control('stop', spec),
  restart: (spec) => control('restart', spec).then(() => true),
  boot: {
    read: bootStateOf,
    write: async (spec, wanted) => {
      const current = await bootStateOf(spec);
      if (wanted === 'mask') {
        if (current === 'true') await change('disable', spec);
        return change('mask', spec);
      }
      if (current === 'mask') await change('unmask', spec);
      await relink(spec);
      if (wanted === 'true') return change('enable', spec);
      await change('disable', spec);
      await relink(spec);
      // It exits 0 also for a unit that a generator or a link under /run enables, which it cannot undo.
      if ((await bootStateOf(spec)) !== 'true') return;
      throw problem('still-enabled', `${spec.name} is still enabled after systemctl disable`, {
        hint: 'Use enable => mask for a generated or transient unit.',
      });
    },
  },
};

/** Templates are left out: only their instances can run. */
export async function serviceUnits(): Promise<string[]> {
  const listing = await commandOutput([
    'systemctl',
    'list-unit-files',
    '--type=service',
    '--full',
    '--no-legend',
    '--no-pager',
  ]);
  return Array.from(listing.matchAll(/^(\S*[^@\s]\.service)\s+(?!alias)\S/gm), ([, unit = '']) => unit);
}
