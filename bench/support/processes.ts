/** Running programs, and what they cost. */
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

export const PROJECT = process.env.BENCH_PROJECT!;
export const BUNRAKU: [node: string, cli: string] = [process.execPath, path.join(PROJECT, 'dist/cli.js')];

export function useBuild(clone: string): void {
  BUNRAKU[1] = path.join(clone, 'dist/cli.js');
  if (!fs.existsSync(BUNRAKU[1])) throw new Error(`${BUNRAKU[1]} is missing: run npm run build in ${clone}`);
}

/** Linux reports CPU time in hundredths of a second. */
const TICK_MS = 10;

export const median = (numbers: readonly number[]): number => numbers.toSorted((a, b) => a - b)[numbers.length >> 1]!;

export const shell = (script: string, input = ''): string =>
  execFileSync('sh', ['-ec', script], { input, encoding: 'utf8', stdio: 'pipe' });

export function requireProgram(program: string, remedy: string): void {
  if (spawnSync('sh', ['-c', `command -v ${program}`]).status !== 0)
    throw new Error(`${program} is missing: ${remedy}`);
}

export function requirePuppet(): void {
  requireProgram('puppet', 'run scripts/reference/install-reference');
}

/** The flags that keep a command's state in a folder of its own. */
export function stateFlags(name: string): string[] {
  const [conf, state] = ['conf', 'var'].map((part) => path.resolve(name, part)) as [string, string];
  fs.mkdirSync(conf, { recursive: true });
  return ['--confdir', conf, '--vardir', state, '--ssldir', `${state}/ssl`];
}

export interface Cost {
  readonly ms: number;
  readonly cpuMs: number;
  /** Of the largest single process. */
  readonly peakMiB: number;
}

/** Runs a command that must end with `status`. */
export function measure(command: readonly string[], status = 0): Cost & { readonly output: string } {
  const startedAt = performance.now();
  const result = spawnSync('/usr/bin/time', ['--quiet', '--output=cost', '--format=%U %S %M', ...command], {
    maxBuffer: 2 ** 30,
  });
  const ms = performance.now() - startedAt;
  const output = result.stdout.toString();
  if (result.status !== status) {
    const said = `${output.slice(-500)}${result.stderr.toString().slice(-2000)}`;
    throw new Error(`${command.join(' ')} ended with ${result.status}, not ${status}:\n${said}`);
  }
  const [user = 0, system = 0, kibibytes = 0] = fs.readFileSync('cost', 'utf8').split(' ').map(Number);
  return { ms, cpuMs: 1000 * (user + system), peakMiB: kibibytes / 1024, output };
}

/** The first process of a namespace inherits the children that others do not wait for, and so is charged for them. */
const REAPER = '"$@"; status=$?; while set -- /proc/[0-9]*; [ $# -gt 1 ]; do sleep 0.01; done; exit $status';

/** As `measure`, but the cost includes helpers that end with the command, such as Ruby and the process for queries. */
export const measureWithHelpers = (command: readonly string[], status = 0): ReturnType<typeof measure> =>
  measure(['unshare', '--pid', '--fork', '--mount-proc', 'sh', '-c', REAPER, 'sh', ...command], status);

export function medianCost(runs: number, run: () => Cost): Cost {
  const costs = Array.from({ length: runs }, run);
  const of = (key: keyof Cost): number => median(costs.map((cost) => cost[key]));
  return { ms: of('ms'), cpuMs: of('cpuMs'), peakMiB: of('peakMiB') };
}

export interface Usage {
  readonly cpuMs: number;
  readonly residentMiB: number;
}

/** The CPU time includes that of children that have ended. */
function readStatus(folder: string, countChildren = true): (Usage & { parent: number }) | undefined {
  try {
    const stat = fs.readFileSync(`${folder}/stat`, 'latin1');
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    const ticks = fields.slice(11, countChildren ? 15 : 13).reduce((sum, field) => sum + Number(field), 0);
    const kibibytes = Number(/^VmRSS:\s*(\d+)/m.exec(fs.readFileSync(`${folder}/status`, 'latin1'))?.[1] ?? 0);
    return { parent: Number(fields[1]), cpuMs: ticks * TICK_MS, residentMiB: kibibytes / 1024 };
  } catch {
    // It ended while we looked.
    return undefined;
  }
}

export const mainThreadCpuMs = (pid: number): number => readStatus(`/proc/${pid}/task/${pid}`, false)!.cpuMs;

/** What a process and all its descendants have used. */
export function treeUsage(root: number): Usage & { readonly childrenMiB: number } {
  const pids = fs.readdirSync('/proc').map(Number).filter(Boolean);
  const all = new Map(pids.map((pid) => [pid, readStatus(`/proc/${pid}`)]));
  if (!all.get(root)) throw new Error('The server has ended');
  const isInTree = (pid: number | undefined): boolean => pid === root || (!!pid && isInTree(all.get(pid)?.parent));
  const sum = (key: keyof Usage): number =>
    pids.filter(isInTree).reduce((total, pid) => total + (all.get(pid)?.[key] ?? 0), 0);
  const residentMiB = sum('residentMiB');
  return { cpuMs: sum('cpuMs'), residentMiB, childrenMiB: residentMiB - all.get(root)!.residentMiB };
}
