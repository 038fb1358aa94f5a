import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { scratch } from '../../../test/support/scratch.ts';
import { importArchive, importStore } from '../src/import/index.ts';
import { reportDetail } from '../src/light.ts';
import { onBothDatabases, open } from './support/databases.ts';
import { applied, catalogOf, factsDocument, is, publish, report, resource, titles } from './support/fixtures.ts';
import { archiveOf, METADATA, nodeEntries, onDay } from './support/puppetdb-export.ts';
import { standingRollout } from './support/rollouts.ts';
import { tablesOf } from './support/tables.ts';

const WEEK = 7 * 86_400;
const newFile = () => path.join(scratch(), 'store.sqlite3');

async function filled(location: string) {
  const { store } = await open(location);
  await importArchive(archiveOf(nodeEntries('a', 20)), 0, { database: location });
  await store.authority.replace(
    { certificate: 'ca', privateKey: 'key', crl: 'crl' },
    [{ serial: '01', name: 'a', notAfter: 4e12, revokedAt: 5 }],
    [{ name: 'b', pem: 'csr' }],
  );
  await store.classifications.put('a', '{"a":1.0}');
  await store.tokens.issue('login', 10);
  for (let index = 0; index < 9; index++) await store.bucket.put(`sum ${index}`, Buffer.alloc(index, index * 30));
  const act = { actor: 'me', kind: 'deploy', environment: 'production', detail: '' };
  for (const id of ['old', 'new']) await store.deploys.add({ ...act, id, recipe: '{}', builtBy: 'me' });
  await store.deploys.switch({ ...act, from: null, to: 'old' });
  await standingRollout(store, 'new', ['canary']);
  await publish(store, 'canary', [], { catalog: catalogOf('canary', [], { codeId: 'new' }) });
  const order = { id: 'order', node: 'a', kind: 'run', runs: [] } as const;
  await store.orders.place({ id: 'batch', width: 1, offeredUntil: null, orders: [order] }, act);
  await store.orders.exchange('a', { condition: { disabled: null, held: 0, rolledBack: null }, listens: true });
  const resources = Array.from({ length: 1100 }, (_, index) => applied(`/é\0${index}`));
  await publish(store, 'a', [resource('/new')], {
    resources,
    transactionUuid: 'run',
    collected: [{ exporter: 'b', type: 'File', title: '/b' }],
  });
  const unreadable = { node: 'a', kind: 'catalog', details: '{}', content: Buffer.from([0, 255]) };
  await (await tablesOf(location)).database.sql.insertInto('unreadable_documents').values(unreadable).execute();
  return store;
}

onBothDatabases((fresh) => {
  test("an archive's facts, catalogs, exports and reports arrive, and a second import changes nothing", async () => {
    const database = fresh();
    const archive = archiveOf({ ...nodeEntries('a', 20), ...nodeEntries('b', 21) });
    expect(await importArchive(archive, WEEK, { database })).toMatchObject({
      nodes: 2,
      added: { facts: 2, catalogs: 2, reports: 4, exports: 2 },
    });
    const [{ store }, tables] = [await open(database), await tablesOf(database)];
    expect(await titles(store, is('tag', 'peer'))).toEqual(['/a/20', '/b/21']);
    expect(await store.nodes.facts('a')).toMatchObject({
      trusted: '{"certname":"a"}',
      receivedAt: Date.parse(onDay(20)),
    });
    expect(JSON.parse((await store.nodes.catalog('a'))!)).toMatchObject({
      resources: [{ title: 'Base' }, { title: 'ntp', parameters: { enable: true } }],
      edges: [{ source: 'Class[Base]', target: 'Service[ntp]' }],
    });
    const { state, latestReport } = (await store.fleet(1e10).find('a'))!;
    const { changes } = reportDetail((await store.reports.get(latestReport!))!.document);
    expect([state, ...changes.map((change) => change.message)]).toEqual(['failed', 'No ensure', 'No enable']);

    await store.nodes.deactivate('b');
    const before = await tables.dump();
    expect(await importArchive(archive, WEEK, { database })).toMatchObject({ known: 8 });
    expect(await tables.dump()).toEqual(before);
  });

  test('an import replaces what is older, and nothing that is newer', async () => {
    const database = fresh();
    const { store } = await open(database);
    await publish(store, 'live', [resource('/live')], { facts: factsDocument('live', '{}') });
    const latest = await report(store, 'live');
    for (const day of [20, 22, 21]) {
      await importArchive(archiveOf({ ...nodeEntries('a', day), ...nodeEntries('live', 2) }), WEEK, { database });
    }
    expect(await titles(store)).toEqual(['/a/22', '/live']);
    expect(await store.fleet(50).find('live')).toMatchObject({ state: 'unchanged', latestReport: latest });
    expect((await store.nodes.facts('live'))!.document).toBe(factsDocument('live', '{}'));
  });

  test("an import replaces a later trial's exports, unless the node had expired", async () => {
    const database = fresh();
    const { store } = await open(database);
    for (const node of ['gone', 'here']) await publish(store, node, [resource(`/${node}/trial`)], { trial: true });
    await importArchive(archiveOf({ ...nodeEntries('gone', 2), ...nodeEntries('here', 20) }), WEEK, { database });
    expect(await titles(store)).toEqual(['/gone/trial', '/here/20']);
  });

  test('a node that had expired stays so until it runs, unless it was never to expire', async () => {
    const database = fresh();
    const kept = { 'configure_expiration/kept.json': { certname: 'kept', expire: { facts: false } } };
    const archive = archiveOf({
      ...kept,
      ...nodeEntries('kept', 2),
      ...nodeEntries('gone', 2),
      ...nodeEntries('here', 20),
    });
    expect((await importArchive(archive, WEEK, { database })).inactive).toEqual(['gone']);
    const { store } = await open(database);
    expect(await titles(store)).toEqual(['/here/20', '/kept/2']);
    expect((await store.fleet(50).find('gone'))!.state).toBe('deactivated');
    await publish(store, 'gone', [resource('/back')]);
    expect(await titles(store)).toContain('/back');
    expect((await importArchive(archive, 0, { database: fresh() })).inactive).toEqual([]);
  });

  test.each(['into', 'out of'])(
    'a store is copied %s it row for row, and the copy takes new rows',
    async (direction) => {
      const [source, database] = direction === 'into' ? [newFile(), fresh()] : [fresh(), newFile()];
      await filled(source);
      const rows = await importStore(source, false, { database });
      const original = await (await tablesOf(source)).dump();
      expect(Object.values(original).map(({ length }) => length)).not.toContain(0);
      expect(await (await tablesOf(database)).dump()).toEqual(original);
      expect(rows).toBe(Object.values(original).flat().length);

      const { store } = await open(database);
      const catalog = catalogOf('c', [applied('/c')]);
      await publish(store, 'c', [resource('/c')], {
        catalog,
        facts: factsDocument('c', '{"c":1}'),
        transactionUuid: 'c',
      });
      await report(store, 'c');
      expect(await titles(store)).toEqual(['/new', '/c']);
    },
  );

  test('a copy discards a store only when told to, and only for a whole copy', async () => {
    const [source, database] = [newFile(), fresh()];
    await filled(source);
    const { store } = await open(database);
    await publish(store, 'own', [resource('/own')]);
    await expect(importStore(source, false, { database })).rejects.toThrow('is not empty');
    await expect(importStore(database, true, { database })).rejects.toThrow('into itself');
    await expect(importStore(fresh(), true, { database })).rejects.toThrow('There is no store to copy');
    const progress = (_what: string, done: number) => expect(done).toBeLessThan(2000);
    await expect(importStore(source, true, { database, progress })).rejects.toThrow('less than 2000');
    expect(await titles(store)).toEqual(['/own']);
    await importStore(source, true, { database });
    expect(await titles(store)).toEqual(['/new']);
  });
});

describe('a bad archive is refused before a store is made', () => {
  const good = nodeEntries('a', 20);
  const catalog = good['catalogs/a-1.json'];
  const cut = (file: string, bytes: number) => (fs.truncateSync(file, fs.statSync(file).size - bytes), file);
  test.each([
    ['no nodes, so it was cut short', () => archiveOf({})],
    ['no facts, so it was cut short', () => archiveOf({ ...good, 'facts/a.json': undefined })],
    ['unexpected end of file', () => cut(archiveOf(good), 40)],
    ['it ends too soon', () => cut(archiveOf(good, false), 1024)],
    ['no export-metadata.json', () => archiveOf({ ...good, 'export-metadata.json': undefined })],
    [
      'store_report has version 5',
      () =>
        archiveOf({
          ...good,
          'export-metadata.json': { command_versions: { ...METADATA.command_versions, store_report: 5 } },
        }),
    ],
    ['facts/b.json: it is not JSON', () => archiveOf({ ...good, 'facts/b.json': '{"password": hunter2' })],
    [
      'a-1.json: /producer_timestamp must',
      () => archiveOf({ ...good, 'catalogs/a-1.json': { ...catalog, producer_timestamp: 'noon' } }),
    ],
    [
      'it has Class[Base] twice',
      () =>
        archiveOf({
          ...good,
          'catalogs/a-1.json': { ...catalog, resources: [catalog.resources[0], catalog.resources[0]] },
        }),
    ],
    ['Cannot import', () => path.join(scratch({ notes: 'not an archive\n'.repeat(100) }), 'notes')],
    ['no such file', () => path.join(scratch(), 'absent')],
  ])('%s', async (reason, make) => {
    const database = newFile();
    await expect(importArchive(make(), 0, { database })).rejects.toMatchObject({
      diagnostic: { code: 'bad-archive', message: expect.stringContaining(reason) },
    });
    expect(fs.existsSync(database)).toBe(false);
  });
});
