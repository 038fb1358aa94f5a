/** What a run that changes nothing costs, through real servers: one on SQLite, and one or two on PostgreSQL. */
import path from 'node:path';
import type { Postgres } from '../../test/support/postgres.ts';
import { unchangedReports, wholeRun } from '../support/agent-run.ts';
import { Agents, catalogIn } from '../support/client.ts';
import { load } from '../support/load.ts';
import { figure, printTable, progress } from '../support/markdown.ts';
import { treeUsage } from '../support/processes.ts';
import { PORT, startBunraku, type RunningServer } from '../support/servers.ts';
import type { Site } from '../support/site.ts';
import { storeBytes } from '../support/store-size.ts';

const MAX_ADDED_BYTES = 2048;
/** A node's rows settle in two runs, and each server must have warmed to every node. */
const WARMING_ROUNDS = 4;

interface Arrangement {
  readonly name: string;
  readonly database: string;
  readonly servers: number;
  readonly databasePid?: number;
}

async function measure(
  site: Site,
  { name, database, servers, databasePid }: Arrangement,
  count: number,
): Promise<{ added: number; cells: string[] }> {
  progress(name);
  const running: RunningServer[] = [];
  try {
    for (let index = 0; index < servers; index++) {
      running.push(
        await startBunraku(site, undefined, {
          name: `${name}-${index}`,
          port: PORT + index,
          more: ['--database', database],
        }),
      );
    }
    const agents = await Agents.enrol(site, running[0]!.authority);
    const [nodes] = site.kinds.values();
    const reportOf = unchangedReports(catalogIn(await agents.catalog(site.sampleNode)));
    const runsOf = new Map(nodes!.map((node, index) => [node, index]));
    // Each node goes to the servers in turn.
    const run = (node: string): Promise<number> => {
      runsOf.set(node, runsOf.get(node)! + 1);
      return wholeRun(agents, node, reportOf(node), PORT + (runsOf.get(node)! % servers));
    };
    await load(running[0]!, nodes!, { count: WARMING_ROUNDS * nodes!.length * servers }, run);

    const cpuMs = (pids: readonly number[]): number => pids.reduce((sum, pid) => sum + treeUsage(pid).cpuMs, 0);
    const usage = (): number[] => [running.map(({ pid }) => pid), databasePid ? [databasePid] : []].map(cpuMs);
    const bytesBefore = await storeBytes(database);
    const before = usage();
    const { perSecond } = await load(running[0]!, nodes!, { count }, run);
    const [serverMs, databaseMs] = usage().map((ms, index) => `${figure((ms - before[index]!) / count)} ms`);
    const added = ((await storeBytes(database)) - bytesBefore) / count;
    return {
      added,
      cells: [name, figure(perSecond), serverMs!, databasePid ? databaseMs! : '', `${figure(added)} bytes`],
    };
  } finally {
    for (const server of running) await server.stop();
  }
}

/** False if a run on SQLite adds more than it may. */
export async function measureUnchangedRuns(site: Site, postgres: Postgres, count: number): Promise<boolean> {
  const onPostgres = (name: string, servers: number): Arrangement => {
    return { name, servers, database: postgres.createDatabase(), databasePid: postgres.pid() };
  };
  const results = [
    await measure(site, { name: 'SQLite', servers: 1, database: path.resolve('runs.sqlite3') }, count),
    await measure(site, onPostgres('PostgreSQL', 1), count),
    await measure(site, onPostgres('PostgreSQL, two servers', 2), count),
  ];
  console.log(`Each of ${count} unchanged runs:\n`);
  printTable(
    ['Store', 'Runs a second', "Servers' CPU time", "PostgreSQL's", 'Added to the store'],
    results.map(({ cells }) => cells),
  );
  return results[0]!.added <= MAX_ADDED_BYTES;
}
