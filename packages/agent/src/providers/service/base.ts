// Services without an init system: found in the process table, started by their binary and stopped by a signal.
import { problem } from '@bunraku/values';
import { commandOutput, runCommand } from '../../system/command.ts';
import type { ServiceManager, ServiceSpec } from './manager.ts';

/** Runs a command from a manifest. The message leaves the command out, as it may hold a secret. */
export async function runOwnCommand(action: string, { name }: ServiceSpec, command: string): Promise<void> {
  const { status, stdout } = await runCommand(['/bin/sh', '-c', command], { combine: true, keepLocale: true });
  if (status !== 0)
    throw problem('command-failed', `Could not ${action} ${name}: the command returned ${status}: ${stdout.trim()}`);
}

async function findProcess({ pattern, binary, name }: ServiceSpec): Promise<number | undefined> {
  const rows = (await commandOutput(['ps', '-efww']))
    .split('\n')
    .slice(1)
    .filter(Boolean)
    .map((line) => {
      const [, pid, parent] = line.trim().split(/\s+/);
      return { line, pid: Number(pid), parent: Number(parent) };
    });
  // Our own command line, and those of the shells above us, may well mention the service.
  const parents = new Map(rows.map(({ pid, parent }) => [pid, parent]));
  const ours = new Set<number>();
  for (let pid: number | undefined = process.pid; pid && !ours.has(pid); pid = parents.get(pid)) ours.add(pid);
  const matches = (line: string): boolean => (pattern ? pattern.test(line) : line.includes(binary ?? name));
  return rows.find(({ line, pid }) => !ours.has(pid) && !/ps -efww$|<defunct>$/.test(line) && matches(line))?.pid;
}

export const baseManager: ServiceManager = {
  name: 'base',
  isRunning: async (spec) => (await findProcess(spec)) !== undefined,
  start: (spec) => {
    if (spec.binary === undefined)
      throw problem('missing-parameter', 'Services must specify a start command or a binary');
    return runOwnCommand('start', spec, spec.binary);
  },
  stop: async (spec) => {
    const pid = await findProcess(spec);
    if (pid !== undefined) process.kill(pid, 'SIGTERM');
  },
  restart: async () => false,
};
