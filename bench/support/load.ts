import { mainThreadCpuMs, treeUsage } from './processes.ts';

const CLIENTS = 4;
const SAMPLE_EVERY_MS = 500;

export interface LoadResult {
  readonly count: number;
  readonly perSecond: number;
  /** These two are the server's, for each piece of work. */
  readonly cpuMs: number;
  readonly mainThreadMs: number;
  readonly peakMiB: number;
  /** The clients' CPU time for each. */
  readonly clientMs: number;
}

/** Four clients take the nodes in turn, each starting its next piece of work as soon as its last is done. */
export async function load(
  server: { readonly pid: number },
  nodes: readonly string[],
  { seconds = Infinity, count: limit = Infinity },
  work: (node: string) => Promise<unknown>,
): Promise<LoadResult> {
  const before = { ...treeUsage(server.pid), mainThreadMs: mainThreadCpuMs(server.pid) };
  const ownBefore = process.cpuUsage();
  let peakMiB = 0;
  const sampler = setInterval(() => (peakMiB = Math.max(peakMiB, treeUsage(server.pid).residentMiB)), SAMPLE_EVERY_MS);
  const startedAt = performance.now();
  const elapsed = (): number => (performance.now() - startedAt) / 1000;
  let count = 0;
  // Each client is timed to its own last reply, so that a slow server is not charged for the others' wait at the end.
  const clientRate = async (): Promise<number> => {
    let done = 0;
    for (; count < limit && elapsed() < seconds; done++) await work(nodes[count++ % nodes.length]!);
    return done / elapsed();
  };
  const rates = await Promise.all(Array.from({ length: CLIENTS }, clientRate)).finally(() => clearInterval(sampler));
  const after = treeUsage(server.pid);
  const own = process.cpuUsage(ownBefore);
  return {
    count,
    clientMs: (own.user + own.system) / 1000 / count,
    perSecond: rates.reduce((sum, rate) => sum + rate),
    cpuMs: (after.cpuMs - before.cpuMs) / count,
    mainThreadMs: (mainThreadCpuMs(server.pid) - before.mainThreadMs) / count,
    peakMiB: Math.max(peakMiB, after.residentMiB),
  };
}
