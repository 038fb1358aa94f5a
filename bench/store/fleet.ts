/**
 * An SQLite store of many nodes, each written in full. Compiling them all would take far longer than storing them, so
 * they are made from real catalogs: what only one of those has, each node has a variant of for itself alone.
 */
import path from 'node:path';
import { catalogFromJson } from '../../packages/catalog/src/read-json.ts';
import { referenceTo, resourceToJson, type Catalog, type CatalogResource } from '../../packages/catalog/src/index.ts';
import { openStore, type Store } from '../../packages/store/src/index.ts';
import { packCatalog } from '../../packages/store/src/light.ts';
import { Source } from '../../packages/values/src/index.ts';
import { unchangedReports } from '../support/agent-run.ts';
import { Agents } from '../support/client.ts';
import { figure, printTable, progress } from '../support/markdown.ts';
import { startBunraku } from '../support/servers.ts';
import type { Site } from '../support/site.ts';
import { storeBytes } from '../support/store-size.ts';

/** How many nodes run again once all are there. */
const SAMPLE = 500;
const PAGE = 50;

async function realCatalogs(site: Site): Promise<Catalog[]> {
  const server = await startBunraku(site, undefined, { name: 'compiler' });
  try {
    const agents = await Agents.enrol(site, server.authority);
    const catalogs = [];
    for (const node of site.nodes)
      catalogs.push(catalogFromJson(new Source(undefined, (await agents.catalog(node)).text())));
    return catalogs;
  } finally {
    await server.stop();
  }
}

function loners(catalogs: readonly Catalog[], keyOf: (resource: CatalogResource) => string): Set<CatalogResource> {
  const holders = new Map<string, CatalogResource | undefined>();
  for (const resource of catalogs.flatMap((catalog) => catalog.resources)) {
    const key = keyOf(resource);
    holders.set(key, holders.has(key) ? undefined : resource);
  }
  return new Set([...holders.values()].filter((resource) => resource !== undefined));
}

function catalogMaker(catalogs: readonly Catalog[]): (index: number, name: string) => Catalog {
  const [ownValues, ownTitles] = [loners(catalogs, resourceToJson), loners(catalogs, referenceTo)];
  return (index, name) => {
    const model = catalogs[index % catalogs.length]!;
    const renamed = new Map<string, string>();
    const resources = model.resources.map((resource) => {
      if (!ownValues.has(resource)) return resource;
      const title = ownTitles.has(resource) ? `${resource.title} ${index}` : resource.title;
      const own = { ...resource, title, parameters: new Map([...resource.parameters, ['variant', index]]) };
      renamed.set(referenceTo(resource), referenceTo(own));
      return own;
    });
    const edges = model.edges.map(({ source, target }) => ({
      source: renamed.get(source) ?? source,
      target: renamed.get(target) ?? target,
    }));
    return { ...model, name, resources, edges };
  };
}

/** Sums the CPU time of this process, by what it went on. */
class Meter {
  private readonly spent = new Map<string, { ms: number; calls: number }>();

  async time<Result>(what: string, work: () => Result | Promise<Result>): Promise<Result> {
    const before = process.cpuUsage();
    const result = await work();
    const { user, system } = process.cpuUsage(before);
    const { ms, calls } = this.spent.get(what) ?? { ms: 0, calls: 0 };
    this.spent.set(what, { ms: ms + (user + system) / 1000, calls: calls + 1 });
    return result;
  }

  get rows(): string[][] {
    return Array.from(this.spent, ([what, { ms, calls }]) => [what, `${figure(ms / calls)} ms`]);
  }
}

async function timeReads(store: Store, meter: Meter, nodes: number, node: string): Promise<void> {
  await meter.time('Counting nodes by state', () => store.fleet(7200).countByState(undefined));
  await meter.time('The last page of nodes', () => store.fleet(7200).list({}, { offset: nodes - PAGE, limit: PAGE }));
  await meter.time("Reading a node's facts", () => store.nodes.facts(node));
  await meter.time("Reading a node's catalog", () => store.nodes.catalog(node));
  await meter.time('The hourly sweep', () => store.sweep({ nodeTtl: 0, reportTtl: 86_400 }));
}

export async function measureFleet(site: Site, nodes: number): Promise<boolean> {
  const catalogs = await realCatalogs(site);
  const [catalogFor, reportOf] = [catalogMaker(catalogs), unchangedReports(catalogs[0]!)];
  const file = path.resolve('fleet.sqlite3');
  const store = await openStore(file);
  const meter = new Meter();
  const nameOf = (index: number): string => `node-${index}.example.com`;
  const sample = Math.min(SAMPLE, nodes);
  let uptime = 0;

  async function run(index: number, what: string): Promise<void> {
    const node = nameOf(index);
    const values = {
      ...site.facts,
      clientcert: node,
      fqdn: node,
      uptime_seconds: ++uptime,
      system_uptime: { seconds: uptime },
    };
    const [compiled, facts] = [catalogFor(index, node), JSON.stringify({ name: node, values })];
    const catalog = await meter.time('Writing a catalog as JSON, with its edges', () =>
      packCatalog({ catalog: compiled, exports: [], collected: [] }),
    );
    await meter.time(what, () => store.nodes.publish({ node, catalog, facts }));
    // The store drops the statuses, so most reports can do without them and leave the same bytes.
    const report = reportOf(node, index < sample);
    if (index < sample) await meter.time('Parsing and storing a report', () => store.reports.save(node, report));
    else await store.reports.save(node, report);
  }

  for (let index = 0; index < nodes; index++) {
    if (index % 1000 === 0) progress(`${index} nodes are written`);
    await run(
      index,
      `Storing a new node's facts and catalog, ${index < nodes - sample ? 'earlier' : `the last ${sample}`}`,
    );
  }
  const size = await storeBytes(file);
  for (let index = 0; index < 2 * sample; index++) await run(index % sample, 'Storing them again, unchanged');
  await timeReads(store, meter, nodes, nameOf(0));
  await store.close();
  console.log(
    `${figure(nodes)} nodes, each with facts, a catalog and a report, take ${figure(size / 2 ** 20)} MiB: ${figure(size / 1024 / nodes)} KiB a node.\n`,
  );
  printTable(['In that store', 'CPU time'], meter.rows);
  return true;
}
