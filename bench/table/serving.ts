/** The two servers under the same load, one after the other. */
import { Agents, catalogIn } from '../support/client.ts';
import { load, type LoadResult } from '../support/load.ts';
import { figure, progress } from '../support/markdown.ts';
import type { Options } from '../support/options.ts';
import { startBunraku, startPuppetServer, type RunningServer } from '../support/servers.ts';
import { requireSameResources, type Site, type WireCatalog } from '../support/site.ts';
import type { Row } from './row.ts';
import { measureRuns, type RunCost } from './sizing.ts';

interface Served {
  readonly firstCatalogMs: number;
  readonly kinds: readonly (LoadResult & { readonly catalog: WireCatalog })[];
}

interface Pace {
  readonly warmUpSeconds: number;
  readonly seconds: number;
}

async function serve(
  site: Site,
  start: () => RunningServer | Promise<RunningServer>,
  { warmUpSeconds, seconds }: Pace,
  afterwards?: (server: RunningServer, agents: Agents) => Promise<void>,
): Promise<Served> {
  // The first start makes the certificates and compiles nothing. The second is the one that is timed.
  const founder = await start();
  const agents = await Agents.enrol(site, founder.authority).finally(() => founder.stop());
  const server = await start();
  try {
    await agents.catalog(site.sampleNode);
    const firstCatalogMs = Date.now() - server.startedAt;
    progress(`first catalog after ${figure(firstCatalogMs)} ms; warming up for ${warmUpSeconds} s`);
    await load(server, site.nodes, { seconds: warmUpSeconds }, (node) => agents.catalog(node));

    const kinds = [];
    for (const [kind, nodes] of site.kinds) {
      let first;
      const result = await load(server, nodes, { seconds }, async (node) => {
        const reply = await agents.catalog(node);
        if (node === nodes[0]) first = reply;
      });
      kinds.push({ ...result, catalog: catalogIn(first!) });
      const cpu = `${figure(result.cpuMs)} ms of CPU each, ${figure(result.mainThreadMs)} on the main thread`;
      progress(
        `${kind}: ${result.count} catalogs, ${figure(result.perSecond)} a second, ${cpu}, ${figure(result.peakMiB)} MiB`,
      );
    }
    await afterwards?.(server, agents);
    return { firstCatalogMs, kinds };
  } finally {
    await server.stop();
  }
}

const peakMiB = ({ kinds }: Served): number => Math.max(...kinds.map((kind) => kind.peakMiB));

export async function serving(site: Site, options: Options): Promise<{ rows: Row[]; runs: RunCost[] }> {
  progress("starting bunraku's server");
  const runs: RunCost[] = [];
  const ours = await serve(
    site,
    () => startBunraku(site, options.profile),
    options,
    async (server, agents) => {
      for (const kind of site.kinds) runs.push(await measureRuns(server, agents, kind, options.seconds / 6));
    },
  );
  if (!options.oursOnly) progress('starting Puppet Server');
  const theirs = options.oursOnly ? undefined : await serve(site, () => startPuppetServer(site), options);

  const names = [...site.kinds.keys()];
  const rates = ours.kinds.map(({ perSecond, catalog }, index): Row => {
    const peer = theirs?.kinds[index];
    if (peer) requireSameResources(catalog, peer.catalog);
    const work = `Warm catalogs, \`${names[index]}\` (${figure(catalog.resources.length)} resources)`;
    return { work, unit: 'a second', ours: perSecond, theirs: peer?.perSecond, bar: 10, goal: 30 };
  });
  const costs = ours.kinds.map(({ cpuMs }, index): Row => {
    const work = `Server's CPU time for one, \`${names[index]}\``;
    return { work, unit: 'ms', ours: cpuMs, theirs: theirs?.kinds[index]!.cpuMs };
  });
  const rows: Row[] = [
    ...rates,
    ...costs,
    {
      work: 'Resident memory under that load, with children',
      unit: 'MiB',
      ours: peakMiB(ours),
      theirs: theirs && peakMiB(theirs),
      bar: 4,
      goal: 10,
    },
    {
      work: 'Start to first catalog',
      unit: 'ms',
      ours: ours.firstCatalogMs,
      theirs: theirs?.firstCatalogMs,
      bar: 10,
      goal: 30,
    },
  ];
  return { rows, runs };
}
