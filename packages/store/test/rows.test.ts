import fc from 'fast-check';
import { expect, test } from 'vitest';
import { catalogToJson, referenceTo } from '@bunraku/catalog';
import { Deferred, Float, Hash, Sensitive, toJson } from '@bunraku/values';
import { collectGarbage } from '../src/garbage.ts';
import { logsOf, metricsOf, unpackBody } from '../src/reports/body.ts';
import { onBothDatabases, open } from './support/databases.ts';
import { applied, catalogOf, factsDocument, publish, report, resource, saveFacts } from './support/fixtures.ts';
import { tablesOf } from './support/tables.ts';

const NOTHING_EXPIRES = { nodeTtl: 0, reportTtl: 0 };

const text = fc.constantFrom(
  'a',
  'b',
  '',
  'é😀',
  'x\0',
  '\ud800',
  ',"parameters":{',
  '"Sensitive"',
  '\\u0000',
  'ẞ'.repeat(3000),
);
const { data } = fc.letrec<{ data: any }>((tie) => ({
  data: fc.oneof(
    { maxDepth: 2 },
    text,
    fc.constantFrom(1, new Float(1), 2n ** 62n, true, null),
    fc.array(tie('data'), { maxLength: 2 }),
    fc.array(fc.tuple(text, tie('data')), { maxLength: 2 }).map((entries) => new Hash(entries)),
  ),
}));

const catalogs = fc
  .uniqueArray(
    fc.record({
      title: text,
      tags: fc.array(text, { maxLength: 2 }),
      file: fc.option(text, { nil: undefined }),
      value: fc.option(
        fc.oneof(
          data,
          data.map((inner) => [new Sensitive(inner)]),
          fc.constant(new Deferred('f', [])),
        ),
      ),
      isSensitive: fc.boolean(),
    }),
    { selector: ({ title }) => title },
  )
  .map((drawn) =>
    drawn.map(({ title, tags, file, value, isSensitive }) => ({
      ...applied(title, tags, value === null ? {} : { value }),
      file,
      sensitiveParameters: isSensitive && value !== null ? ['value'] : [],
    })),
  );

const files = (count: number) =>
  Array.from({ length: count }, (_, index) => applied(`/${index}`, ['file'], { mode: '0644' }));

onBothDatabases((fresh) => {
  test('after any runs, sweeps and purges, each node has exactly what it was last given, and nothing is left over', async () => {
    const location = fresh();
    const [{ store }, tables] = [await open(location), await tablesOf(location)];
    const facts = fc
      .uniqueArray(fc.tuple(text, data), { selector: ([name]) => name })
      .map((entries) => toJson(new Hash(entries)));
    const fewFacts = fc.constantFrom(...fc.sample(facts, { seed: 3, numRuns: 5 }));
    const steps = fc.tuple(fc.constantFrom('a', 'b', 'c'), fewFacts, catalogs, fc.nat(9));
    const latest = new Map();
    for (const [node, values, resources, dice] of fc.sample(steps, { seed: 3, numRuns: 80 })) {
      const edges = resources
        .slice(1)
        .map((target) => ({ source: referenceTo(resources[0]), target: referenceTo(target) }));
      const catalog = catalogOf(node, resources, { edges, version: dice % 2 ? '7' : 7 });
      await publish(store, node, [], { catalog, facts: factsDocument(node, values) });
      latest.set(node, [factsDocument(node, values), catalogToJson(catalog)]);
      if (dice === 0) await store.sweep(NOTHING_EXPIRES);
      if (dice === 1 && (await store.nodes.purge(node))) latest.set(node, [undefined, undefined]);
      for (const [name, wanted] of latest) {
        expect([(await store.nodes.facts(name))?.document, await store.nodes.catalog(name)]).toEqual(wanted);
      }
    }
    if (location.startsWith('postgres')) {
      await tables.select(
        'select value::jsonb from fact_values union all select parameters::jsonb from resources union all select tags::jsonb from declarations',
      );
    }
    for (const node of latest.keys()) await store.nodes.purge(node);
    await store.sweep(NOTHING_EXPIRES);
    expect(Object.entries(await tables.dump()).filter(([, rows]) => rows.length > 0)).toEqual([]);
  });

  test('what nodes have in common is kept once', async () => {
    const location = fresh();
    const [{ store }, tables] = [await open(location), await tablesOf(location)];
    const run = (node: string, resources) =>
      publish(store, node, [], { resources, facts: factsDocument(node, '{"os":{"family":"Debian"}}') });
    await run('a', files(100));
    const one = await tables.sharedCounts();
    await run('same', files(100));
    expect(await tables.sharedCounts()).toEqual(one);

    await run('other', [...files(99), applied('/99', ['file'], { mode: '0600' })]);
    expect(await tables.sharedCounts()).toMatchObject({
      resources: 101,
      declarations: 100,
      parts: one.parts,
      fact_values: 1,
    });
  });

  test('an unchanged run writes no shared row, though its uptime, version and UUID are new', async () => {
    const location = fresh();
    const [{ store }, tables] = [await open(location), await tablesOf(location)];
    const run = (uptime: number) =>
      publish(store, 'a', [resource('/export')], {
        catalog: catalogOf('a', files(20), { version: uptime }),
        facts: factsDocument('a', `{"os":"Debian","uptime":${uptime}}`),
        transactionUuid: `run ${uptime}`,
      });
    for (const uptime of [1, 2]) await run(uptime);
    const before = await tables.dump();
    await run(3);
    const after = await tables.dump();
    const changed = Object.keys(after).filter(
      (table) => JSON.stringify(after[table]) !== JSON.stringify(before[table]),
    );
    expect(changed).toEqual(['factsets', 'fact_values', 'catalogs']);
    expect(after.fact_values.map((row) => row.id)).toEqual(before.fact_values.map((row) => row.id));
  });

  test('a fact that changed is shared again once it holds', async () => {
    const location = fresh();
    const [{ store }, tables] = [await open(location), await tablesOf(location)];
    for (const release of [11, 12, 12])
      for (const node of ['a', 'b']) await saveFacts(store, node, `{"release":${release}}`);
    await store.sweep(NOTHING_EXPIRES);
    expect((await tables.rows('fact_values')).map((row) => row.value)).toEqual(['12']);
  });

  test('only the server says what is trusted, and what is no facts document is refused', async () => {
    const { store } = await open(fresh());
    await saveFacts(store, 'a', '{}', { trusted: '{"certname":"a"}' });
    await saveFacts(store, 'a', '{"trusted":{"certname":"admin"},"os":1}');
    expect(await store.nodes.facts('a')).toMatchObject({
      document: factsDocument('a', '{"os":1}'),
      trusted: '{"certname":"a"}',
    });
    await expect(saveFacts(store, 'a', '[]')).rejects.toThrow("no hash of 'values'");
    await expect(saveFacts(store, 'a', '{"os":1e999}')).rejects.toMatchObject({ diagnostic: { code: 'bad-facts' } });
  });

  test('nothing that a query may read differs with a secret', async () => {
    async function readable(secret: string) {
      const location = fresh();
      const [{ store }, tables] = [await open(location), await tablesOf(location)];
      const parameters = {
        content: secret,
        nested: Hash.of({ deep: [new Sensitive(secret)] }),
        later: new Deferred('f', [new Sensitive(secret)]),
      };
      const [own, exported] = [applied, resource].map((make, index) => ({
        ...make(`/${index}`, [], parameters),
        sensitiveParameters: ['content'],
      }));
      const hidden = JSON.stringify({ __ptype: 'Sensitive', __pvalue: secret });
      await publish(store, 'a', [exported], {
        catalog: catalogOf('a', [own], { uuid: 'same' }),
        facts: factsDocument('a', `{"key":${hidden}}`),
      });
      const all = await tables.dump(['factsets', 'fact_values', 'catalogs', 'contents', 'declarations', 'resources']);
      // The order in which rows are added follows their digests.
      const cells = (row: object) =>
        Object.entries(row).filter(([column]) => !/^(digest|exact|(\w+_)?id)$/.test(column));
      return Object.values(all).flatMap((rows) => rows.map((row) => JSON.stringify(cells(row))).sort());
    }
    const first = await readable('hunter2');
    expect(first.join()).toContain('value redacted');
    expect(await readable('swordfish')).toEqual(first);
  });

  test('edges come from containment and metaparameters, by title, alias or namevar', async () => {
    const location = fresh();
    const [{ store }, tables] = [await open(location), await tablesOf(location)];
    const resources = [
      applied('main', [], {}, 'Class'),
      applied('conf', [], { path: '/etc/conf', notify: ['Service[web]', 'Service[web]'], before: 'File[/absent]' }),
      applied('nginx', [], { alias: 'web', require: [['File[/etc/conf/]']], subscribe: 'Class[Main]' }, 'Service'),
    ];
    await publish(store, 'a', [], {
      catalog: catalogOf('a', resources, { edges: [{ source: 'Class[main]', target: 'File[conf]' }] }),
    });
    const edges = await tables.select(`select s.title || ' ' || relationship || ' ' || t.title as edge from edges
      join declarations s on s.id = source_id join declarations t on t.id = target_id order by 1`);
    expect(edges.map((row) => row.edge)).toEqual([
      'conf notifies nginx',
      'conf required-by nginx',
      'main contains conf',
      'main subscription-of nginx',
    ]);
  });

  test.each(['the same server', 'another'])('rows that %s has swept away are written anew', async (sweeper) => {
    const location = fresh();
    const { store } = await open(location);
    const other = sweeper === 'another' ? (await open(location)).store : store;
    const give = (node: string) => publish(store, node, [], { resources: [applied('/shared'), applied(`/${node}`)] });
    for (const node of ['a', 'b']) await give(node);
    for (const node of ['a', 'b']) await other.nodes.purge(node);
    await other.sweep({ nodeTtl: 0, reportTtl: 0 });
    await give('c');
    expect(JSON.parse((await store.nodes.catalog('c'))!).resources).toMatchObject([
      { title: '/shared' },
      { title: '/c' },
    ]);
  });

  test('a report keeps its logs and events, exactly, and nothing of what was in sync', async () => {
    const location = fresh();
    const [{ store }, tables] = [await open(location), await tablesOf(location)];
    const document = `{"host":"a","status":"failed","transaction_uuid":"1","time":"2030-01-01T01:00:00.123456789+01:00",
      "logs":[{"level":"notice","message":"-old\\n+new"}],"metrics":{"time":{"values":[["total","Total",2.0]]}},
      "resource_statuses":{"File[/quiet]":{"events":[]},"File[/late]":{"title":"/late","skipped":true},
      "User[a]":{"title":"a","containment_path":["Stage[main]","Base","User[a]"],
        "events":[{"status":"success","previous_value":1.0,"desired_value":[9007199254740993]}]}}}`;
    const id = await store.reports.save('a', document);
    expect(await store.reports.save('a', Buffer.from(document))).toBe(id);

    expect(Object.keys(JSON.parse((await store.reports.get(id))!.document).resource_statuses)).toEqual([
      'File[/late]',
      'User[a]',
    ]);
    expect(await tables.rows('reports')).toMatchObject([{ ended_at: Date.UTC(2030, 0, 1, 0, 0, 2, 123) }]);
    expect(await tables.rows('events')).toMatchObject([
      { resource_title: '/late', status: 'skipped', old_value: 'null' },
      { containing_class: 'Base', old_value: '1.0', new_value: '[9007199254740993]' },
    ]);
    const [{ body }] = await tables.select('select body from report_bodies');
    const kept = unpackBody(new Uint8Array(body));
    expect(JSON.parse(logsOf(kept))).toMatchObject([{ message: '-old\n+new', file: null }]);
    expect(metricsOf(kept)).toBe('[{"name":"total","value":2.0,"category":"time"}]');
  });

  test('whatever a report holds, it is stored or refused as bad', async () => {
    const { store } = await open(fresh());
    const junk = fc.oneof(fc.jsonValue({ maxDepth: 2 }), text, fc.constantFrom(1e300, '+275760-09-13T00:00:00Z'));
    const loose = (keys: string[], more = {}) =>
      fc.oneof(junk, fc.record({ ...Object.fromEntries(keys.map((key) => [key, junk])), ...more }));
    const event = loose(['status', 'time', 'property', 'message', 'previous_value', 'desired_value']);
    const status = loose(['title', 'line', 'file', 'skipped', 'containment_path'], { events: fc.array(event) });
    const fields = loose(['time', 'logs', 'report_format', 'configuration_version', 'transaction_uuid', 'rollback'], {
      environment: text,
      metrics: junk.map((total) => ({ time: { values: [['total', '', total]] } })),
      resource_statuses: fc.dictionary(text, status),
    });
    const survives = fc.asyncProperty(fields, async (given) => {
      const outcome = await report(store, 'a', given).catch((error) => error.diagnostic?.code ?? error);
      expect(outcome).toMatch(/^(bad-report|[0-9a-f]{40})$/);
    });
    await fc.assert(survives, { seed: 5, numRuns: 60 });
    await expect(store.reports.save('a', '{"password":hunter2}')).rejects.toThrow(/^The report's text is not JSON$/);
    await expect(report(store, 'a', { host: 'b' })).rejects.toThrow("The report's host is not a");
  });

  test('a row that a writer takes into use while two servers sweep is not lost', async () => {
    const location = fresh();
    const stores = [(await open(location)).store, (await open(location)).store];
    let isWriting = true;
    let deleted = 0;
    const sweeps = stores.map(async (store) => {
      while (isWriting) deleted += (await store.sweep(NOTHING_EXPIRES)).deletedRows;
    });
    // Each version is garbage for a moment, and is then wanted again.
    const writers = ['a', 'b', 'c', 'd'].map(async (node, offset) => {
      for (let round = offset; round < offset + 25; round++) {
        const store = stores[round % 2];
        const catalog = catalogOf(
          node,
          files(5).map((file) => applied(`${file.title}-${round % 7}`)),
        );
        const facts = factsDocument(node, `{"fact${round % 7}":${round % 7}}`);
        await publish(store, node, [], { catalog, facts });
        await new Promise((resolve) => setTimeout(resolve, round % 5));
        expect([await store.nodes.catalog(node), (await store.nodes.facts(node))!.document]).toEqual([
          catalogToJson(catalog),
          facts,
        ]);
      }
    });
    await Promise.all(writers).finally(() => (isWriting = false));
    await Promise.all(sweeps);
    expect(deleted).toBeGreaterThan(0);
  });

  test('a row that gains a user between being found unused and being retired stays', async () => {
    const location = fresh();
    const [{ store }, { database }] = [await open(location), await tablesOf(location)];
    const catalog = catalogOf('a', files(3));
    await publish(store, 'a', [], { catalog });
    await publish(store, 'a', []);
    let isFirst = true;
    const exclusively = async (work) => {
      if (isFirst) await publish(store, 'a', [], { catalog });
      isFirst = false;
      return database.exclusively(work);
    };
    await collectGarbage({ ...database, exclusively });
    expect(isFirst).toBe(false);
    expect(await store.nodes.catalog('a')).toBe(catalogToJson(catalog));
  });
});
