import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { scratch } from '../../../test/support/scratch.ts';
import { openStore } from '../src/index.ts';
import { parseLocation } from '../src/location.ts';
import { connect } from '../src/open.ts';
import { onBothDatabases, open } from './support/databases.ts';
import { factsDocument, publish, report, saveFacts } from './support/fixtures.ts';

const ALL = { offset: 0, limit: 100 };
const authority = (name: string) => ({ certificate: `${name} cert`, privateKey: `${name} key`, crl: `${name} crl` });
const certificate = (serial: string, name = 'web') => ({ serial, name, pem: `pem ${serial}`, notAfter: 4e12 });

onBothDatabases(
  (fresh) => {
    test('what is stored is there after reopening, byte for byte', async () => {
      const location = fresh();
      const document = '{"classes":{"z":{},"a":{"2":1.0,"1":"é"}}}';
      const bytes = Buffer.from([0, 255, 128, 10]);
      const first = await openStore(location);
      await first.classifications.put('web', '{}');
      await first.classifications.put('web', document);
      await saveFacts(first, 'web', '{"old":1}');
      await saveFacts(first, 'web', '{"b":1.0,"a":"\\u0000"}');
      await publish(first, 'web', [], { classification: document });
      for (const content of [bytes, bytes]) await first.bucket.put('sum', content);
      await first.bucket.put('empty', Buffer.alloc(0));
      await first.close();

      const { store } = await open(location);
      expect(await store.classifications.get('web')).toBe(document);
      expect(await store.nodes.lastClassification('web')).toBe(document);
      expect((await store.nodes.facts('web'))?.document).toBe(factsDocument('web', '{"b":1.0,"a":"\\u0000"}'));
      expect(JSON.parse((await store.nodes.catalog('web'))!).name).toBe('web');
      expect([await store.bucket.get('sum'), await store.bucket.get('empty')]).toEqual([bytes, Buffer.alloc(0)]);
      expect([await store.bucket.has('sum'), await store.bucket.has('other')]).toEqual([true, false]);
      expect(await store.classifications.delete('web')).toBe(true);
      expect(await store.classifications.delete('web')).toBe(false);
    });

    test('a store from a later release is refused', async () => {
      const location = fresh();
      await open(location);
      const { sql } = await connect(parseLocation(location));
      await sql.updateTable('schema_version').set({ version: 99 }).execute();
      await sql.destroy();
      await expect(openStore(location)).rejects.toThrow('The store has version 99');
    });

    test("old reports go, but never a node's latest", async () => {
      const { store, clock } = await open(fresh());
      const [old, onlyOne] = [await report(store, 'busy'), await report(store, 'silent')];
      clock.pass(100);
      const recent = await report(store, 'busy', { status: 'changed', environment: 'a\0b' });
      expect((await store.reports.ofNode('busy', ALL)).rows.map((run) => run.id)).toEqual([recent, old]);

      expect((await store.sweep({ nodeTtl: 0, reportTtl: 50 })).deletedReports).toBe(1);
      expect(await store.reports.get(old)).toBeUndefined();
      expect((await store.reports.get(onlyOne))?.summary).toMatchObject({ resources: 12, failed: 1, seconds: 1.5 });
      expect(JSON.parse((await store.reports.get(recent))!.document).environment).toBe('a\0b');
    });

    test("a node's state follows its latest run", async () => {
      const { store, clock } = await open(fresh());
      await report(store, 'stale');
      clock.pass(100);
      await report(store, 'unchanged', { status: 'failed' });
      await report(store, 'unchanged');
      await report(store, 'changed', { status: 'changed' });
      await report(store, 'failed', { status: 'failed', cached_catalog_status: 'on_failure' });
      await report(store, 'cached', { cached_catalog_status: 'on_failure' });
      await report(store, 'noop', { noop: true, noop_pending: true });
      for (const node of ['unreported', 'deactivated']) await publish(store, node, []);
      await store.nodes.deactivate('deactivated');

      const fleet = store.fleet(50);
      const { rows } = await fleet.list({}, ALL);
      expect(rows.map((node) => node.state)).toEqual(rows.map((node) => node.name));
      expect(Object.values(await fleet.countByState(undefined))).toEqual(Array(8).fill(1));
      const second = await fleet.list({ search: 'CHANGED' }, { offset: 1, limit: 1 });
      expect(second).toMatchObject({ total: 2, rows: [{ name: 'unchanged' }] });
      expect((await fleet.list({ state: 'stale' }, ALL)).total).toBe(1);
      expect((await fleet.list({ search: "_' or 1=1 --\0" }, ALL)).total).toBe(0);
    });

    test('the first authority wins, and a CRL replaces only the one that it was made from', async () => {
      const { store } = await open(fresh());
      const [first, second] = await Promise.all(['a', 'b'].map((name) => store.authority.create(authority(name))));
      expect(second).toEqual(first);
      const swaps = await Promise.all(['x', 'y'].map((crl) => store.authority.replaceCrl(first.crlVersion, crl)));
      expect(swaps.filter(Boolean)).toHaveLength(1);
      expect(await store.authority.get()).toMatchObject({ crl: swaps[0] ? 'x' : 'y', crlVersion: 2 });

      await store.certificates.add(certificate('01'));
      await store.authority.replace(authority('imported'), [certificate('02', 'db')], [{ name: 'new', pem: 'csr' }]);
      expect(await store.authority.get()).toEqual({ ...authority('imported'), crlVersion: 3 });
      expect(await store.certificates.list()).toEqual([certificate('02', 'db')]);
      expect(await store.requests.list()).toEqual([{ name: 'new', pem: 'csr' }]);
    });

    test('merging adds certificates, revocations and requests, and takes none away', async () => {
      const { store } = await open(fresh());
      const revoked = (serial: string, name: string, revokedAt: number) => ({
        ...certificate(serial, name),
        revokedAt,
      });
      const requests = (...names: string[]) => names.map((name) => ({ name, pem: 'csr' }));
      await store.authority.replace(
        authority('a'),
        [revoked('01', 'a', 5), certificate('02', 'b')],
        requests('c', 'd'),
      );
      await store.authority.merge(
        [certificate('01', 'a'), revoked('02', 'b', 6), certificate('03', 'c')],
        requests('d', 'e'),
      );
      expect(await store.certificates.list()).toEqual([
        revoked('01', 'a', 5),
        revoked('02', 'b', 6),
        certificate('03', 'c'),
      ]);
      expect(await store.requests.list()).toEqual(requests('d', 'e'));
    });

    test('a certificate is requested, signed, renewed, revoked and forgotten', async () => {
      const { store, clock } = await open(fresh());
      expect([await store.requests.add('web', 'first'), await store.requests.add('web', 'rival')]).toEqual([
        true,
        false,
      ]);
      expect((await store.requests.get('web'))?.pem).toBe('first');
      await store.certificates.add(certificate('0b'));
      expect(await store.requests.get('web')).toBeUndefined();
      clock.pass(1);
      await store.certificates.add(certificate('0a'));
      expect((await store.certificates.ofName('web')).map((one) => one.serial)).toEqual(['0a', '0b']);

      await store.certificates.revoke(['0a'], 5);
      await store.certificates.revoke(['0a', '0b'], 6);
      await store.certificates.forget('web');
      expect(await store.certificates.ofName('web')).toEqual([]);
      expect(await store.certificates.revoked()).toEqual([
        { serial: '0a', revokedAt: 5 },
        { serial: '0b', revokedAt: 6 },
      ]);
    });

    test('a token is good once, for its own purpose, until it expires', async () => {
      const { store, clock } = await open(fresh());
      const [used, late] = [await store.tokens.issue('login', 10), await store.tokens.issue('login', 10)];
      expect(await store.tokens.isValid('session', used)).toBe(false);
      expect([await store.tokens.redeem('login', used), await store.tokens.redeem('login', used)]).toEqual([
        true,
        false,
      ]);
      expect(await store.tokens.isValid('login', late)).toBe(true);
      clock.pass(10);
      expect([await store.tokens.isValid('login', late), await store.tokens.redeem('login', late)]).toEqual([
        false,
        false,
      ]);
    });
  },
  (postgres) => {
    test('servers that start together migrate once', async () => {
      const location = postgres().createDatabase();
      const opened = await Promise.all([1, 2, 3, 4].map(() => open(location)));
      await opened[0].store.classifications.put('web', '{}');
      expect(await opened[3].store.classifications.get('web')).toBe('{}');
    });

    test('calls fail while the database is down, and work when it is back', async () => {
      const location = postgres().createDatabase();
      const { store } = await open(location);
      const id = await report(store, 'web');
      await postgres().outage(async () => {
        await expect(report(store, 'web')).rejects.toThrow();
        const failure = await openStore(location.replace('@', ':hunter2@')).catch((error) => error.message);
        expect(failure).toMatch(/^Cannot open the store at postgres:\/\/127.*ECONNREFUSED/);
        expect(failure).not.toContain('hunter2');
      });
      expect((await store.reports.ofNode('web', ALL)).rows.map((run) => run.id)).toEqual([id]);
    });
  },
);

test('an SQLite store and its journal are private to their owner', async () => {
  const root = scratch();
  await open(`sqlite://${root}/store`);
  for (const file of ['store', 'store-wal']) expect(fs.statSync(path.join(root, file)).mode & 0o777).toBe(0o600);
});

test('a file that is no store is named and left alone', async () => {
  const file = path.join(scratch({ notes: 'not a database\n'.repeat(100) }), 'notes');
  await expect(openStore(file)).rejects.toThrow(`Cannot open the store at ${file}`);
  expect(fs.readFileSync(file, 'utf8')).toBe('not a database\n'.repeat(100));
  await expect(openStore('mysql://host/db')).rejects.toThrow('mysql:// is not a supported database');
});
