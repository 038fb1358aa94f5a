/** What a whole agent run costs bunraku's server, and what follows for a fleet. */
import { randomUUID } from 'node:crypto';
import Database from 'libsql';
import { catalogIn, type Agents } from '../support/client.ts';
import { load, type LoadResult } from '../support/load.ts';
import { figure, printTable, progress } from '../support/markdown.ts';
import { OUR_STORE, type RunningServer } from '../support/servers.ts';
import type { WireCatalog } from '../support/site.ts';

const FLEETS = [1000, 10_000, 100_000];
const RUN_INTERVAL_SECONDS = 1800;
const REPORTS_KEPT = (14 * 86_400) / RUN_INTERVAL_SECONDS;
/** The share of a core, or of a main thread, that a plan may use. */
const UTILISATION = 0.7;

const IGNORED = 'ignore=.svn&ignore=CVS&ignore=.git&ignore=.hg';
const PLUGIN_REQUESTS = [
  'plugins?recurse=false&links=manage&source_permissions=ignore',
  `pluginfacts?recurse=true&max_files=-1&${IGNORED}&links=follow&source_permissions=use`,
  `plugins?recurse=true&max_files=-1&${IGNORED}&links=follow&source_permissions=ignore`,
].map((query) => `/puppet/v3/file_metadatas/${query}&checksum_type=sha256&environment=production`);

export interface RunCost extends LoadResult {
  readonly kind: string;
  readonly wireBytes: number;
  readonly storedBytes: number;
}

/** As Puppet 7 reports a run that changed nothing: with a status for every resource. */
function unchangedStatuses({ resources }: WireCatalog): string {
  const statuses = resources.map(({ type, title, file, line, tags }, index) => {
    const resource = `${type}[${title}]`;
    const status = {
      title,
      file,
      line,
      resource,
      resource_type: type,
      containment_path: ['Stage[main]', resource],
      evaluation_time: Math.random() / 100,
      tags,
      time: new Date(Date.now() + 7 * index).toISOString(),
      ...Object.fromEntries(
        ['failed', 'failed_to_restart', 'changed', 'out_of_sync', 'skipped', 'corrective_change'].map((flag) => [
          flag,
          false,
        ]),
      ),
      change_count: 0,
      out_of_sync_count: 0,
      events: [],
    };
    return [resource, status];
  });
  return JSON.stringify(Object.fromEntries(statuses));
}

function report(host: string, statuses: string): string {
  const outline = {
    host,
    transaction_uuid: randomUUID(),
    report_format: 12,
    status: 'unchanged',
    environment: 'production',
    logs: [],
    metrics: {},
  };
  return `${JSON.stringify(outline).slice(0, -1)},"resource_statuses":${statuses}}`;
}

function storeBytes(): number {
  const database = new Database(OUR_STORE);
  const query =
    'select (page_count - freelist_count) * page_size as bytes from pragma_page_count, pragma_freelist_count, pragma_page_size';
  const { bytes } = database.prepare(query).get() as { bytes: number };
  database.close();
  return bytes;
}

/** Runs of nodes that are up to date: three listings of plugins, a catalog and a report on one connection. */
export async function measureRuns(
  server: RunningServer,
  agents: Agents,
  [kind, nodes]: readonly [string, readonly string[]],
  seconds: number,
): Promise<RunCost> {
  const statuses = unchangedStatuses(catalogIn(await agents.catalog(nodes[0]!)));
  let wireBytes = 0;
  const run = (node: string): Promise<void> =>
    agents.connect(node, async (connection) => {
      const replies = [];
      for (const path of PLUGIN_REQUESTS) replies.push(await connection.ask('GET', path));
      replies.push(await agents.askForCatalog(connection, node));
      replies.push(
        await connection.ask('PUT', `/puppet/v3/report/${node}?environment=production`, report(node, statuses)),
      );
      for (const reply of replies) wireBytes += reply.wireBytes;
    });
  // Plugins' checksums and each node's first rows are paid for once.
  await load(server, nodes, { count: nodes.length }, run);
  wireBytes = 0;
  const before = storeBytes();
  const result = await load(server, nodes, { seconds }, run);
  progress(
    `${kind}: whole runs take ${figure(result.cpuMs)} ms of CPU each, ${figure(result.mainThreadMs)} on the main thread`,
  );
  return { ...result, kind, wireBytes: wireBytes / result.count, storedBytes: (storeBytes() - before) / result.count };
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
