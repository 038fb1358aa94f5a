/** Collection and the console's lists, in stores of up to 10,000 nodes and 50,000 exports. */
import path from 'node:path';
import { sql as raw } from '../../packages/store/node_modules/kysely';
import { collectStatement } from '../../packages/store/src/exports/collect.ts';
import { encodeQuery } from '../../packages/store/src/light.ts';
import type { Sql } from '../../packages/store/src/database/database.ts';
import { parseLocation } from '../../packages/store/src/location.ts';
import { connect } from '../../packages/store/src/open.ts';
import { openStore, type Store } from '../../packages/store/src/store.ts';
import { and, collect, is, publish, resource } from '../../packages/store/test/support/fixtures.ts';
import type { Postgres } from '../../test/support/postgres.ts';

const SIZES = [100, 1000, 10_000];
const EXPORTS_PER_NODE = 5;
const MATCHES = 50;
const MAX_GROWTH = 3;
const PARALLEL_WRITERS = 8;
const PAGE = 50;

interface Filled {
  readonly nodes: number;
  readonly store: Store;
  readonly sql: Sql;
}

const stores: Filled[] = [];

/** Every export is of the collected type and has the tag `common`; the first nodes' first ones are `wanted`. */
function publishNode(store: Store, index: number): Promise<void> {
  const exports = Array.from({ length: EXPORTS_PER_NODE }, (_, position) => {
    const tag = index < MATCHES && position === 0 ? 'wanted' : `group${index % 500}`;
    return resource(`/etc/peers/${index}-${position}`, ['file', 'common', tag], { content: `${index}`, mode: '0644' });
  });
  return publish(store, `node${index}.example.com`, exports);
}

async function fill(nodes: number, postgres: Postgres | undefined): Promise<void> {
  const location = postgres?.createDatabase() ?? path.resolve(`collection-${nodes}.sqlite3`);
  const store = await openStore(location);
  const { sql } = await connect(parseLocation(location));
  stores.push({ nodes, store, sql });
  let stored = 0;
  const write = async (): Promise<void> => {
    while (stored < nodes) await publishNode(store, stored++);
  };
  await Promise.all(Array.from({ length: PARALLEL_WRITERS }, write));
  // As the server's autovacuum would have by now.
  if (postgres) await raw`analyze`.execute(sql);
}

/** One figure for each store. They take turns, so that whatever else the machine does slows them all alike. */
async function medianMs(runs: number, work: (filled: Filled) => Promise<unknown>): Promise<number[]> {
  const times = stores.map((): number[] => []);
  for (let run = 0; run < runs; run++) {
    for (const [index, filled] of stores.entries()) {
      const start = performance.now();
      await work(filled);
      times[index]!.push(performance.now() - start);
    }
  }
  return times.map((list) => Number(list.toSorted((a, b) => a - b)[runs >> 1]!.toFixed(3)));
}

async function collectionMs(filter: Parameters<typeof and>[0]): Promise<number[]> {
  for (const { store } of stores) {
    const found = await collect(store, filter);
    if (found.length !== MATCHES) throw new Error(`Collected ${found.length} exports instead of ${MATCHES}`);
  }
  const query = encodeQuery({ type: 'File', filter, collector: 'collector' });
  return medianMs(301, ({ store }) => store.exports.collect(query));
}

async function queryPlan(sql: Sql, postgres: Postgres | undefined): Promise<string[]> {
  const query = encodeQuery({ type: 'File', filter: is('tag', 'wanted'), collector: 'collector' });
  const { statement } = await collectStatement(sql, query);
  const rows = await statement.explain(undefined, postgres ? undefined : raw`query plan`);
  return rows.map((row) => row['QUERY PLAN'] ?? row.detail);
}

/** False if a tagged collection scans a table, or slows down with the exports that it does not match. */
export async function measureCollection(postgres: Postgres | undefined): Promise<boolean> {
  for (const nodes of SIZES) await fill(nodes, postgres);
  const lastPage = (total: number) => ({ offset: total - PAGE, limit: PAGE });
  const collections = {
    tag: await collectionMs(is('tag', 'wanted')),
    'common and tag': await collectionMs(and(is('tag', 'common'), is('tag', 'wanted'))),
  };
  console.log(`Median milliseconds on ${postgres ? 'PostgreSQL' : 'SQLite'}; each collection finds ${MATCHES} exports`);
  console.table({
    nodes: SIZES,
    exports: SIZES.map((nodes) => nodes * EXPORTS_PER_NODE),
    ...collections,
    'publish again': await medianMs(101, ({ store }) => publishNode(store, 0)),
    'count states': await medianMs(11, ({ store }) => store.fleet(7200).countByState(undefined)),
    'last node page': await medianMs(11, ({ store, nodes }) => store.fleet(7200).list({}, lastPage(nodes))),
    'last export page': await medianMs(11, ({ store, nodes }) =>
      store.exports.list({}, lastPage(nodes * EXPORTS_PER_NODE)),
    ),
  });
  const plan = await queryPlan(stores.at(-1)!.sql, postgres);
  console.log(['The plan of a tagged collection:', ...plan].join('\n  '));

  const growth = Math.max(...Object.values(collections).map((times) => times.at(-1)! / times[0]!));
  console.log(`${SIZES.at(-1)! / SIZES[0]!} times the exports take ${growth.toFixed(2)} times as long`);
  await Promise.all(stores.splice(0).flatMap(({ store, sql }) => [store.close(), sql.destroy()]));
  return growth <= MAX_GROWTH && !plan.some((line) => /^SCAN |Seq Scan/.test(line));
}
