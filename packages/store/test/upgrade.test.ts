import fs from 'node:fs';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';
import pg from 'pg';
import { expect, test } from 'vitest';
import { bunraku, stateFlags } from '../../../test/support/cli.ts';
import { scratch } from '../../../test/support/scratch.ts';
import { background, eventually, site } from '../../../test/support/server.ts';
import { migrate } from '../src/database/migrations.ts';
import { openStore, openStoreToRead } from '../src/index.ts';
import { onBothDatabases, open } from './support/databases.ts';
import { collect, is, publish, report } from './support/fixtures.ts';
import { tablesOf } from './support/tables.ts';

const UNTOUCHED = [
  'authority',
  'certificate_requests',
  'certificates',
  'classifications',
  'tokens',
  'bucket',
  'exports',
  'export_terms',
  'collections',
];
const ALL = { offset: 0, limit: 1000 };

const written = (name: string) => gunzipSync(fs.readFileSync(new URL(`version-1/${name}.gz`, import.meta.url)));

/** Puts a store that version 1 wrote at `location`, and reads what it holds. */
async function oldStore(location: string) {
  if (location.startsWith('postgres')) {
    const client = new pg.Client(location);
    await client.connect();
    await client.query(written('store.sql').toString());
    await client.end();
  } else {
    fs.mkdirSync(path.dirname(location), { recursive: true });
    fs.writeFileSync(location, written('store.sqlite3'));
  }
  const tables = await tablesOf(location);
  return {
    location,
    tables,
    untouched: await tables.dump(UNTOUCHED),
    nodes: await tables.select('select * from nodes order by name'),
    facts: await tables.select('select * from facts'),
    catalogs: await tables.select('select * from catalogs'),
    reports: await tables.select(
      'select * from reports join report_bodies on report_id = id order by received_at desc',
    ),
  };
}

async function expectWhole(old: Awaited<ReturnType<typeof oldStore>>) {
  const { store } = await open(old.location);
  expect(Object.values(old.untouched).map((rows) => rows.length)).not.toContain(0);
  expect(await old.tables.dump(UNTOUCHED)).toEqual(old.untouched);
  expect([old.facts.length, old.catalogs.length, old.reports.length]).toEqual([4, 4, 211]);
  for (const { node, document, received_at } of old.facts) {
    expect(await store.nodes.facts(node)).toMatchObject({ document, receivedAt: received_at });
  }
  for (const { node, gzipped, classification } of old.catalogs) {
    expect(await store.nodes.catalog(node)).toBe(gunzipSync(gzipped).toString());
    expect(await store.nodes.lastClassification(node)).toBe(classification ?? undefined);
  }
  const runs = [...(await store.reports.ofNode('web2', ALL)).rows, ...(await store.reports.ofNode('web1', ALL)).rows];
  expect(runs.map((run) => [run.receivedAt, run.status])).toEqual(
    old.reports.map((row) => [row.received_at, row.status]),
  );
  for (const [index, { id }] of runs.entries()) {
    expect((await store.reports.get(id))!.document).toBe(gunzipSync(old.reports[index].gzipped).toString());
  }
  const { rows } = await store.fleet(1e9).list({}, ALL);
  expect(rows.map(({ state }) => state)).toEqual(['unreported', 'unchanged', 'failed', 'deactivated']);
  expect(rows.map(({ compiledAt }) => compiledAt)).toEqual(old.nodes.map((node) => node.compiled_at));
  expect(rows[1].latestReport).toBe(runs[1].id);
  return store;
}

onBothDatabases((fresh) => {
  test('a store of version 1 opens whole, and goes on working', async () => {
    const store = await expectWhole(await oldStore(fresh()));
    const peers = await collect(store, is('tag', 'peer'));
    expect(peers.map(({ exporter, resource }) => [exporter, resource.parameters.get('content')])).toEqual([
      ['web1', 'swordfish'],
      ['web2', 'swordfish'],
    ]);
    expect(await publish(store, 'web1', [], { trial: true })).toBe(false);
    await publish(store, 'web1', []);
    await report(store, 'web2');
    expect(await collect(store)).toHaveLength(1);
    expect((await store.fleet(50).find('web2'))!.state).toBe('unchanged');
  });

  test('a node that had only noop runs goes on publishing by them', async () => {
    const old = await oldStore(fresh());
    await old.tables.select("update reports set noop = 1 where node = 'web1' returning id");
    const { store } = await open(old.location);
    const publishes = (node: string) => publish(store, node, [], { trial: true });
    expect([await publishes('web1'), await publishes('lb')]).toEqual([true, false]);
  });

  test('an upgrade that is stopped after any batch is taken up again', async () => {
    const old = await oldStore(fresh());
    const stops: string[] = [];
    function progress(what: string, done: number) {
      if (done === 0) return;
      stops.push(`${done} ${what}`);
      throw new Error('stopped');
    }
    while (stops.length < 4) await expect(openStore(old.location, { progress })).rejects.toThrow('stopped');
    expect(stops).toEqual(['4 fact sets', '4 catalogs', '200 reports', '11 reports']);
    await expectWhole(old);
  });

  test('commands finish an upgrade that was killed, side by side, and can query the result', async () => {
    const old = await oldStore(fresh());
    const flags = [...stateFlags(scratch()), '--database', old.location];
    const first = background(['node', 'list', ...flags]);
    first.child.stderr!.on('data', (text) => String(text).includes('reports') && first.child.kill('SIGKILL'));
    await first.exited;
    await eventually(() => expect(first.lines.join()).toContain("Upgrading the store's reports (211)"));

    const ask = async (query: string) => JSON.parse((await bunraku(['query', query, ...flags])).stdout);
    const answers = await Promise.all([
      ask('inventory[certname] { facts.os.family = "Debian" and facts.serial = 9007199254740993 order by certname }'),
      ask('resources[type, parameters] { certname = "web1" and exported = true order by type }'),
      ask('events[certname, containing_class] { status = "failure" }'),
    ]);
    expect(answers).toEqual([
      [{ certname: 'lb' }, { certname: 'web1' }, { certname: 'web2' }],
      [
        { type: 'File', parameters: { tag: 'peer' } },
        { type: 'Host', parameters: { ip: '192.0.2.4' } },
      ],
      [{ certname: 'web2', containing_class: 'Base' }],
    ]);
    await expectWhole(old);
  });

  test('a damaged document is named and kept as it was, until its node is purged', async () => {
    const old = await oldStore(fresh());
    await old.tables.select("update facts set document = '{' where node = 'web2'");
    await old.tables.select("update catalogs set gzipped = (select content from bucket) where node = 'lb'");
    await old.tables.select(`delete from report_bodies where report_id = '${old.reports[0].id}'`);
    const warnings: string[] = [];
    await (await openStore(old.location, { warn: (message) => warnings.push(message) })).close();
    expect(warnings).toEqual(
      ['the facts of web2', 'the catalog of lb', 'a report of web2'].map((what) => expect.stringContaining(what)),
    );
    const kept = await old.tables.rows('unreadable_documents');
    expect(
      kept.map((row) => [row.kind, Buffer.from(row.content, 'hex').toString(), JSON.parse(row.details)]),
    ).toMatchObject([
      ['facts', '{', { environment: 'production' }],
      ['catalog', 'kept\0bytes', { classification: expect.stringContaining('ntp') }],
      ['report', '', { status: 'failed', received_at: old.reports[0].received_at }],
    ]);
    const { store } = await open(old.location);
    expect(await store.nodes.namesWithFacts()).toEqual(['lb', 'web1']);
    await store.nodes.purge('web2');
    expect(await old.tables.rows('unreadable_documents')).toMatchObject([{ node: 'lb' }]);
  });

  test('a trial leaves the exports of a node whose catalog was damaged', async () => {
    const old = await oldStore(fresh());
    await old.tables.select("update catalogs set gzipped = (select content from bucket) where node = 'web1'");
    const { store } = await open(old.location);
    await publish(store, 'web1', [], { trial: true });
    expect(await collect(store, is('tag', 'peer'))).toHaveLength(2);
  });

  test('a preview answers from a store of version 1, and leaves it so', async () => {
    const old = await oldStore(fresh());
    const root = site({
      '../next/manifests/site.pp': 'class ntp {}\nnotify { "${facts[serial]} ${weight}": }\nFile <<| |>>',
      '../asking/manifests/site.pp': 'puppetdb_query("nodes {}")',
      'manifests/site.pp': 'class ntp {}',
    });
    const preview = (...args: string[]) => bunraku([...args, ...stateFlags(root), '--database', old.location]);
    const { stdout } = await preview('diff', 'lb', '--from', 'production', '--to', 'next');
    expect(stdout).toContain('+ Notify[9007199254740993 1.0]');
    expect(stdout).toContain('+ File[/etc/peers/web2]');
    expect((await preview('compile', 'web1', '--environment', 'asking')).stderr).toContain('Start the server');
    const reader = (await openStoreToRead(old.location))!;
    expect(await reader.nodes.namesWithFacts()).toEqual(['lb', 'web1', 'web2']);
    expect(await reader.nodes.environments()).toContainEqual({
      name: 'lb',
      ofFacts: 'production',
      ofCatalog: 'production',
    });
    const [{ node, gzipped }] = old.catalogs;
    expect(await reader.nodes.catalog(node)).toBe(gunzipSync(gzipped).toString());
    await reader.close();
    expect(await old.tables.select('select * from schema_version')).toEqual([{ version: 1 }]);
  });

  test('a reader neither makes a store nor goes on with an upgrade', async () => {
    const location = fresh();
    const tables = await tablesOf(location);
    expect(await openStoreToRead(location)).toBeUndefined();
    expect(await tables.database.sql.introspection.getTables()).toEqual([]);
    const old = await oldStore(fresh());
    await migrate(old.tables.database);
    await expect(openStoreToRead(old.location)).rejects.toThrow('in the middle of an upgrade');
  });

  test('a server that is told to stop during an upgrade ends well, and loses nothing', async () => {
    const old = await oldStore(fresh());
    const flags = [...stateFlags(site()), '--bind', '127.0.0.1', '--serverport', '0', '--database', old.location];
    const server = background(['server', ...flags]);
    for (const output of [server.child.stdout!, server.child.stderr!])
      output.on('data', (text) => String(text).includes('Upgrading') && server.child.kill('SIGTERM'));
    expect(await server.exited).toBe(0);
    expect(server.lines.join()).not.toContain('listening');
    await expectWhole(old);
  });
});
