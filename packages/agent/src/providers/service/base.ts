// Services without an init system: found in the process table, started by their binary and stopped by a signal.
import fs from 'node:fs';
import path from 'node:path';
import { problem } from '@bunraku/values';
import { commandOutput, runCommand, which } from '../../system/command.ts';
import type { ServiceManager, ServiceSpec } from './manager.ts';

/** Runs a command from a manifest. The message leaves the command out, as it may hold a secret. */
export async function runOwnCommand(action: string, { name }: ServiceSpec, command: readonly string[]): Promise<void> {
  const { status, stdout } = await runCommand(command, { combine: true, keepLocale: true });
  if (status !== 0)
    throw problem('command-failed', `Could not ${action} ${name}: the command returned ${status}: ${stdout.trim()}`);
}

/** BusyBox's ps lists every process unasked, and knows no -f. */
function processListing(): string[] {
  const ps = which('ps');
  return ps && path.basename(fs.realpathSync(ps)) === 'busybox' ? ['ps', '-o', 'user,pid,ppid,args'] : ['ps', '-efww'];
}

async function findProcess(spec: ServiceSpec): Promise<number | undefined> {
  const pattern = spec.pattern();
  const rows = (await commandOutput(processListing()))
    .split('\n')
    .slice(1)
    .filter(Boolean)
    .map((line) => {
      const [, pid, parent] = line.trim().split(/\s+/);
      return { line, pid: Number(pid), parent: Number(parent) };
    });
  // Our own command line may well mention the service, and sudo or a shell repeats it. Other ancestors, such as sshd
  // and cron, are services like any other.
  const parents = new Map(rows.map(({ pid, parent }) => [pid, parent]));
  const ours = new Set<number>();
  for (let pid: number | undefined = process.pid; pid && !ours.has(pid); pid = parents.get(pid)) ours.add(pid);
  const program = path.basename(process.argv[1] ?? 'bunraku');
  const isOurs = (pid: number, line: string): boolean =>
    pid === process.pid || (ours.has(pid) && line.includes(program));
  const matches = (line: string): boolean => (pattern ? pattern.test(line) : line.includes(spec.binary ?? spec.name));
  return rows.find(
    ({ line, pid }) => !isOurs(pid, line) && !/ps -(efww|o user,pid,ppid,args)$|<defunct>$/.test(line) && matches(line),
  )?.pid;
}

export const baseManager: ServiceManager = {
  name: 'base',
  isRunning: async (spec) => (await findProcess(spec)) !== undefined,
  start: (spec) => {
    if (spec.binary === undefined)
      throw problem('missing-parameter', 'Services must specify a start command or a binary');
    return runOwnCommand('start', spec, ['/bin/sh', '-c', spec.binary]);
  },
  stop: async (spec) => {
    const pid = await findProcess(spec);
    if (pid !== undefined) process.kill(pid, 'SIGTERM');
  },
  restart: async () => false,
};
