/** What a whole agent run costs bunraku's server, and what follows for a fleet. */
import { unchangedReports, wholeRun } from '../support/agent-run.ts';
import { catalogIn, type Agents } from '../support/client.ts';
import { load, type LoadResult } from '../support/load.ts';
import { figure, printTable, progress } from '../support/markdown.ts';
import { OUR_STORE, type RunningServer } from '../support/servers.ts';
import { storeBytes } from '../support/store-size.ts';

const FLEETS = [1000, 10_000, 100_000];
const RUN_INTERVAL_SECONDS = 1800;
const REPORTS_KEPT = (14 * 86_400) / RUN_INTERVAL_SECONDS;
/** The share of a core, or of a main thread, that a plan may use. */
const UTILISATION = 0.7;

export interface RunCost extends LoadResult {
  readonly kind: string;
  readonly wireBytes: number;
  readonly storedBytes: number;
}

/** Runs of nodes that are up to date. */
export async function measureRuns(
  server: RunningServer,
  agents: Agents,
  [kind, nodes]: readonly [string, readonly string[]],
  seconds: number,
): Promise<RunCost> {
  const reportOf = unchangedReports(catalogIn(await agents.catalog(nodes[0]!)));
  let wireBytes = 0;
  const run = async (node: string): Promise<void> => {
    const bytes = await wholeRun(agents, node, reportOf(node));
    wireBytes += bytes;
  };
  // Plugins' checksums and each node's first rows are paid for once.
  await load(server, nodes, { count: nodes.length }, run);
  wireBytes = 0;
  const before = await storeBytes(OUR_STORE);
  const result = await load(server, nodes, { seconds }, run);
  progress(
    `${kind}: whole runs take ${figure(result.cpuMs)} ms of CPU each, ${figure(result.mainThreadMs)} on the main thread`,
  );
  return {
    ...result,
    kind,
    wireBytes: wireBytes / result.count,
    storedBytes: ((await storeBytes(OUR_STORE)) - before) / result.count,
  };
}

function plan(nodes: number, run: RunCost): string[] {
  const runsPerSecond = nodes / RUN_INTERVAL_SECONDS;
  const needed = (ms: number): number => Math.ceil((runsPerSecond * ms) / 1000 / UTILISATION);
  const [cores, processes] = [needed(run.cpuMs), needed(run.mainThreadMs)];
  const limit =
    processes > 1
      ? 'The main thread of one server: run several, on PostgreSQL'
      : `CPU, at ${figure((cores * 1000 * RUN_INTERVAL_SECONDS) / run.cpuMs)} nodes on these cores`;
  return [
    figure(nodes),
    figure(runsPerSecond),
    String(cores),
    String(processes),
    `${figure((runsPerSecond * run.wireBytes * 8) / 1e6)} Mbit/s`,
    `${figure((nodes * REPORTS_KEPT * run.storedBytes) / 2 ** 30)} GiB`,
    limit,
  ];
}

export function printSizing(runs: readonly RunCost[]): void {
  console.log("One whole run of an agent, measured at bunraku's server:\n");
  printTable(
    ['Nodes', 'Runs a second', 'CPU time', 'Of that, main thread', 'Traffic', 'Stored'],
    runs.map((run) => [
      `\`${run.kind}\``,
      figure(run.perSecond),
      `${figure(run.cpuMs)} ms`,
      `${figure(run.mainThreadMs)} ms`,
      `${figure(run.wireBytes / 1024)} KiB`,
      `${figure(run.storedBytes / 1024)} KiB`,
    ]),
  );
  const [first] = runs as [RunCost];
  console.log(
    `Calculated, not measured, for \`${first.kind}\` nodes that run every 30 minutes, with cores ${100 * UTILISATION}% busy and reports kept for 14 days:\n`,
  );
  printTable(
    ['Nodes', 'Runs a second', 'Cores', 'Servers', 'Traffic', 'Store', 'First limit'],
    FLEETS.map((nodes) => plan(nodes, first)),
  );
}
