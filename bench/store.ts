// Collection and the console's lists in a store that grows to 10,000 nodes and 50,000 exports.
//   node scripts/run-typescript.js bench/store.ts [sqlite|postgres]
// Exits 1 if a tagged collection scans a table, or slows down with the exports that it does not match.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { sql as raw } from '../packages/store/node_modules/kysely';
import { collectStatement } from '../packages/store/src/exports/collect.ts';
import { encodeQuery } from '../packages/store/src/light.ts';
import { parseLocation } from '../packages/store/src/location.ts';
import { connect, openStore } from '../packages/store/src/store.ts';
import { and, collect, is, publish, resource } from '../packages/store/test/support/fixtures.ts';
import { startPostgres } from '../test/support/postgres.ts';

const SIZES = [100, 1000, 10_000];
const EXPORTS_PER_NODE = 5;
const MATCHES = 50;
const MAX_GROWTH = 3;

const postgres = process.argv[2] === 'postgres' ? await startPostgres() : undefined;
const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'bunraku-bench-'));
const location = postgres?.createDatabase() ?? path.join(folder, 'store.sqlite3');
const store = await openStore(location);
const { sql } = await connect(parseLocation(location));

async function medianMs(runs: number, work: () => Promise<unknown>): Promise<number> {
  const times = [];
  for (let run = 0; run < runs; run++) {
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  }
  return Number(times.sort((a, b) => a - b)[runs >> 1]!.toFixed(2));
}

/** Every export is of the collected type and has the tag `common`; the first nodes' first ones are `wanted`. */
function publishNode(index: number): Promise<void> {
  const exports = Array.from({ length: EXPORTS_PER_NODE }, (_, position) => {
    const tag = index < MATCHES && position === 0 ? 'wanted' : `group${index % 500}`;
    return resource(`/etc/peers/${index}-${position}`, ['file', 'common', tag], { content: `${index}`, mode: '0644' });
  });
  return publish(store, `node${index}.example.com`, exports);
}

async function collectionMs(filter: Parameters<typeof and>[0]): Promise<number> {
  const found = await collect(store, filter);
  if (found.length !== MATCHES) throw new Error(`Collected ${found.length} exports instead of ${MATCHES}`);
  const query = encodeQuery({ type: 'File', filter, collector: 'collector' });
  return medianMs(301, () => store.exports.collect(query));
}

async function queryPlan(): Promise<string[]> {
  const query = encodeQuery({ type: 'File', filter: is('tag', 'wanted'), collector: 'collector' });
  const { statement } = await collectStatement(sql, query);
  const rows = await statement.explain(undefined, postgres ? undefined : raw`query plan`);
  return rows.map((row) => row['QUERY PLAN'] ?? row.detail);
}

try {
  const results = [];
  let stored = 0;
  for (const nodes of SIZES) {
    while (stored < nodes) await publishNode(stored++);
    // As the server's autovacuum would have by now.
    if (postgres) await raw`analyze`.execute(sql);
    const lastPage = (total: number) => ({ offset: total - 50, limit: 50 });
    results.push({
      nodes,
      exports: nodes * EXPORTS_PER_NODE,
      tag: await collectionMs(is('tag', 'wanted')),
      'common and tag': await collectionMs(and(is('tag', 'common'), is('tag', 'wanted'))),
      'publish again': await medianMs(101, () => publishNode(0)),
      'count states': await medianMs(11, () => store.fleet(7200).countByState(undefined)),
      'last node page': await medianMs(11, () => store.fleet(7200).list({}, lastPage(nodes))),
      'last export page': await medianMs(11, () => store.exports.list({}, lastPage(nodes * EXPORTS_PER_NODE))),
    });
  }
  console.log(`Median milliseconds on ${postgres ? 'PostgreSQL' : 'SQLite'}; each collection finds ${MATCHES} exports`);
  console.table(results);
  const plan = await queryPlan();
  console.log(['The plan of a tagged collection:', ...plan].join('\n  '));

  const [first, last] = [results[0]!, results.at(-1)!];
  const growth = Math.max(last.tag / first.tag, last['common and tag'] / first['common and tag']);
  console.log(`${last.exports / first.exports} times the exports take ${growth.toFixed(2)} times as long`);
  if (growth > MAX_GROWTH || plan.some((line) => /^SCAN |Seq Scan/.test(line))) process.exitCode = 1;
} finally {
  await Promise.all([store.close(), sql.destroy()]);
  await postgres?.stop();
  fs.rmSync(folder, { recursive: true });
}
