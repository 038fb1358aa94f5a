/** The two servers under the same load, one after the other. No node asks twice. */
import fs from 'node:fs';
import { catalogIn } from '../support/client.ts';
import { load, type LoadResult } from '../support/load.ts';
import { figure, progress } from '../support/markdown.ts';
import { Newcomers } from '../support/newcomers.ts';
import type { Options } from '../support/options.ts';
import { median } from '../support/processes.ts';
import { startBunraku, startPuppetServer, type RunningServer } from '../support/servers.ts';
import { requireSameResources, type Site, type WireCatalog } from '../support/site.ts';
import type { Row } from './row.ts';
import { measureRuns, type RunCost } from './sizing.ts';

/** How many more certificates are made for a run than the last one of its kind used. */
const SPARE = 1.3;

type Start = () => RunningServer | Promise<RunningServer>;

interface Kind {
  readonly name: string;
  readonly runs: LoadResult[];
  readonly catalog: WireCatalog;
}

interface Served {
  readonly firstCatalogMs: number;
  readonly kinds: readonly Kind[];
}

/** The last server stays up. */
async function timeStarts(
  start: Start,
  ask: () => Promise<unknown>,
  rounds: number,
): Promise<{ server: RunningServer; firstCatalogMs: number }> {
  const times = [];
  for (;;) {
    const server = await start();
    await ask().catch((error: unknown) => server.stop().then(() => Promise.reject(error as Error)));
    times.push(Date.now() - server.startedAt);
    progress(`first catalog after ${figure(times.at(-1)!)} ms`);
    if (times.length === rounds) return { server, firstCatalogMs: median(times) };
    await server.stop();
  }
}

async function loadWarm(site: Site, server: RunningServer, newcomers: Newcomers, options: Options): Promise<Kind[]> {
  const { warmUpSeconds, seconds, rounds } = options;
  const ask = (kind: string): Promise<unknown> => newcomers.catalog(kind);
  progress(`warming up for ${warmUpSeconds} s`);
  const warmUp = await load(server, [...site.kinds.keys()], { seconds: warmUpSeconds }, ask);
  const kinds: Kind[] = [];
  for (const [name, [first]] of site.kinds) {
    kinds.push({ name, runs: [], catalog: catalogIn(await newcomers.agents.catalog(newcomers.certify(first!))) });
  }
  for (let round = 0; round < rounds; round++) {
    for (const { name, runs } of kinds) {
      newcomers.prepare(name, SPARE * seconds * (runs.at(-1)?.perSecond ?? 2 * warmUp.perSecond));
      const run = await load(server, [name], { seconds }, ask);
      runs.push(run);
      const cpu = `${figure(run.cpuMs)} ms of CPU each (main thread ${figure(run.mainThreadMs)}; clients ${figure(run.clientMs)} more)`;
      progress(`${name}: ${run.count} catalogs, ${figure(run.perSecond)} a second, ${cpu}, ${figure(run.peakMiB)} MiB`);
    }
  }
  return kinds;
}

async function serve(
  site: Site,
  start: Start,
  options: Options,
  starts: number,
  afterwards?: (server: RunningServer, newcomers: Newcomers) => Promise<void>,
): Promise<Served> {
  // The first start makes the certificates and compiles nothing.
  const founder = await start();
  const newcomers = await Newcomers.of(site, founder).finally(() => founder.stop());
  const [kind] = site.kinds.keys();
  newcomers.prepare(kind!, starts);
  const { server, firstCatalogMs } = await timeStarts(start, () => newcomers.catalog(kind!), starts);
  try {
    const kinds = await loadWarm(site, server, newcomers, options);
    await afterwards?.(server, newcomers);
    return { firstCatalogMs, kinds };
  } finally {
    await server.stop();
  }
}

const typical = ({ runs }: Kind, key: keyof LoadResult): number => median(runs.map((run) => run[key]));

function rowsOf(ours: Served, theirs: Served | undefined): Row[] {
  const sides = (of: (served: Served) => number): Pick<Row, 'ours' | 'theirs'> => ({
    ours: of(ours),
    theirs: theirs && of(theirs),
  });
  return [
    ...ours.kinds.map(({ name, catalog }, index): Row => ({
      work: `Warm catalogs, \`${name}\` (${figure(catalog.resources.length)} resources), no node twice`,
      unit: 'a second',
      ...sides(({ kinds }) => typical(kinds[index]!, 'perSecond')),
      bar: 40,
      goal: 100,
    })),
    ...ours.kinds.map(({ name }, index): Row => ({
      work: `Server's CPU time for one, \`${name}\``,
      unit: 'ms',
      ...sides(({ kinds }) => typical(kinds[index]!, 'cpuMs')),
    })),
    {
      work: 'Resident memory under that load, with children',
      unit: 'MiB',
      ...sides(({ kinds }) => Math.max(...kinds.map((kind) => typical(kind, 'peakMiB')))),
      bar: 10,
      goal: 20,
    },
    { work: 'Start to first catalog', unit: 'ms', ...sides((served) => served.firstCatalogMs), bar: 10, goal: 30 },
  ];
}

export async function serving(site: Site, options: Options): Promise<{ rows: Row[]; runs: RunCost[] }> {
  progress("starting bunraku's server");
  const runs: RunCost[] = [];
  const startCold: Start = () => {
    fs.rmSync('server/var/parsed', { recursive: true, force: true });
    return startBunraku(site, options.profile);
  };
  const ours = await serve(site, startCold, options, options.rounds, async (server, newcomers) => {
    if (options.quick) return;
    for (const node of site.nodes) newcomers.certify(node);
    for (const kind of site.kinds) runs.push(await measureRuns(server, newcomers.agents, kind, options.seconds / 6));
  });
  if (options.oursOnly) return { rows: rowsOf(ours, undefined), runs };

  progress('starting Puppet Server');
  // Each of its starts takes a minute.
  const theirs = await serve(site, () => startPuppetServer(site), options, 1);
  ours.kinds.forEach(({ catalog }, index) => requireSameResources(catalog, theirs.kinds[index]!.catalog));
  return { rows: rowsOf(ours, theirs), runs };
}
