import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { CatalogResource, ExportFilter } from '@bunraku/catalog';
import { Deferred, Float, Hash, identityOf, Sensitive, toRichJson } from '@bunraku/values';
import { encodeExport } from '../src/light.ts';
import { onBothDatabases, open } from './support/databases.ts';
import { and, collect, is, isNot, publish, report, resource, saveFacts, titles } from './support/fixtures.ts';

const ALL = { offset: 0, limit: 100 };

function matches(candidate: CatalogResource, filter: ExportFilter): boolean {
  if ('left' in filter) {
    const [left, right] = [matches(candidate, filter.left), matches(candidate, filter.right)];
    return filter.operator === 'and' ? left && right : left || right;
  }
  const held = filter.attribute === 'title' ? candidate.title : candidate.parameters.get(filter.attribute);
  const equal =
    filter.attribute === 'tag'
      ? [filter.value].flat().some((tag) => candidate.tags.includes((tag as string).toLowerCase()))
      : held !== undefined && identityOf(held) === identityOf(filter.value);
  return equal === (filter.operator === '==');
}

onBothDatabases((fresh) => {
  test("a collector gets other nodes' exports of its type, by exporter and then as declared", async () => {
    const { store } = await open(fresh());
    await publish(store, 'b', [resource('/z'), resource('/a'), resource('/host', [], {}, 'Host')]);
    await publish(store, 'collector', [resource('/own')]);
    await publish(store, 'a', [resource('/m')]);
    expect(await titles(store)).toEqual(['/m', '/z', '/a']);
  });

  test('any query finds exactly what reading every export would', async () => {
    const { store } = await open(fresh());
    const tag = fc.constantFrom('red', 'green', 'blue');
    const value = fc.constantFrom(1, '1', new Float(1), 'a', 'A', true, ['a']);
    const drawn = fc.sample(fc.tuple(fc.uniqueArray(tag), fc.option(value)), { numRuns: 40, seed: 7 });
    const all = drawn.map(([tags, mode], index) => resource(`/${index}`, tags, mode === null ? {} : { mode }));
    await publish(store, 'exporter', all);

    const operand = fc.oneof(
      fc.tuple(fc.constant('tag'), fc.oneof(tag, fc.constant('RED'), fc.array(tag, { maxLength: 2 }))),
      fc.tuple(fc.constant('mode'), value),
      fc.tuple(fc.constant('title'), fc.constantFrom('/1', '/2', '/none')),
    );
    const { filter } = fc.letrec<{ filter: ExportFilter }>((tie) => ({
      filter: fc.oneof(
        { maxDepth: 3 },
        fc.tuple(fc.constantFrom(is, is, isNot), operand).map(([compare, [name, wanted]]) => compare(name, wanted)),
        fc.record({ operator: fc.constantFrom('and', 'or'), left: tie('filter'), right: tie('filter') }),
      ),
    }));
    const agrees = fc.asyncProperty(filter, async (query) => {
      expect(await titles(store, query)).toEqual(all.filter((one) => matches(one, query)).map((one) => one.title));
    });
    await fc.assert(agrees, { seed: 7, numRuns: 200 });
  });

  test('Sensitive, Deferred and awkward values arrive intact', async () => {
    const { store } = await open(fresh());
    const title = `/it's "é"\0 ${'long'.repeat(5000)}`;
    const parameters = {
      content: 'bare secret',
      nested: new Hash([
        ['b', new Sensitive('inner')],
        ['2', new Float(2)],
        ['1', 2n ** 62n],
      ]),
      later: new Deferred('join', [[new Deferred('file', ['/a'])]]),
    };
    const sent = { ...resource(title, ['x'], parameters), sensitiveParameters: ['content'] };
    await publish(store, 'a', [sent]);

    const [found] = await collect(store, and(is('tag', 'x'), is('title', title)));
    expect({ ...found.resource, parameters: undefined }).toEqual({ ...sent, parameters: undefined });
    expect(toRichJson(new Hash(found.resource.parameters))).toBe(toRichJson(new Hash(sent.parameters)));
    expect(found.resource.parameters.get('later')).toBeInstanceOf(Deferred);
  });

  test("a publication replaces all of a node's exports, or none if it fails", async () => {
    const { store } = await open(fresh());
    await publish(store, 'a', [resource('/old', ['x'])]);
    await expect(publish(store, 'a', [resource('/twice'), resource('/twice')])).rejects.toThrow();
    expect(await titles(store, is('tag', 'x'))).toEqual(['/old']);

    await publish(store, 'a', [resource('/old', ['y']), resource('/new', ['x'])]);
    expect(await titles(store, is('tag', 'x'))).toEqual(['/new']);
  });

  test('a node may export thousands of resources', async () => {
    const { store } = await open(fresh());
    await publish(
      store,
      'a',
      Array.from({ length: 6000 }, (_, index) => resource(`/${index}`, ['x'])),
    );
    expect(await collect(store, is('tag', 'x'))).toHaveLength(6000);
  });

  test('publications of one node at the same moment leave one whole set', async () => {
    const location = fresh();
    const [{ store }, { store: other }] = [await open(location), await open(location)];
    const writers = location.startsWith('postgres') ? [store, other] : [store, store];
    const sets = Array.from({ length: 12 }, (_, round) => [resource(`/${round}`), resource(`/${round}/b`)]);
    await Promise.all(sets.map((set, round) => publish(writers[round % 2], 'a', set)));
    expect(sets.map((set) => set.map((one) => one.title))).toContainEqual(await titles(other));
  });

  test('a deactivated node stays withdrawn until a good compile', async () => {
    const { store } = await open(fresh());
    await publish(store, 'a', [resource('/a')]);
    expect(await store.nodes.deactivate('a')).toBe(true);
    await saveFacts(store, 'a');
    await report(store, 'a', { status: 'failed' });
    expect(await titles(store)).toEqual([]);
    expect(await store.nodes.namesWithFacts()).toEqual([]);

    await publish(store, 'a', [resource('/a')]);
    expect(await titles(store)).toEqual(['/a']);
    expect(await store.nodes.namesWithFacts()).toEqual(['a']);
    expect(await store.nodes.deactivate('unknown')).toBe(false);
  });

  test('silent nodes expire only when a setting says so', async () => {
    const { store, clock } = await open(fresh());
    for (const node of ['dead', 'alive']) await publish(store, node, [resource(`/${node}`)]);
    clock.pass(100);
    await report(store, 'alive');
    expect((await store.sweep({ nodeTtl: 0, reportTtl: 0 })).expiredNodes).toEqual([]);
    expect((await store.sweep({ nodeTtl: 50, reportTtl: 0 })).expiredNodes).toEqual(['dead']);
    expect(await titles(store)).toEqual(['/alive']);
  });

  test('the list says who collects what, also after the values change', async () => {
    const { store } = await open(fresh());
    await publish(store, 'a', [resource('/100%'), resource('/1000')]);
    const collected = [{ exporter: 'a', type: 'File', title: '/100%' }];
    for (const node of ['c', 'b']) await publish(store, node, [], { collected });
    await publish(store, 'a', [resource('/100%', [], { mode: '0600' }), resource('/1000')]);

    const wanted = { ...collected[0], id: expect.any(String), collectors: ['b', 'c'], collectorCount: 2 };
    expect(await store.exports.list({ search: '0%' }, ALL)).toEqual({ total: 1, rows: [wanted] });
    expect((await store.exports.list({ collector: 'b' }, ALL)).rows).toEqual([wanted]);
    await store.nodes.deactivate('b');
    expect((await store.exports.list({ exporter: 'a' }, ALL)).rows.map((row) => row.collectors)).toEqual([['c'], []]);
  });
});

// Stored terms are compared with those of later queries. A change that fails this test needs a migration.
test('exports are stored as the first schema stored them', () => {
  const parameters = {
    text: 'é',
    number: 80,
    float: new Float(1),
    truth: true,
    list: ['a', null],
    hash: Hash.of({ b: 1, a: 2 }),
  };
  const hidden = { hidden: [new Sensitive('hush')] };
  expect(encodeExport(resource('/a', ['Web'], { ...parameters, ...hidden }))).toMatchInlineSnapshot(`
    {
      "resource": "{"type":"File","title":"/a","tags":["Web"],"kind":"compilable_type","file":"/code/site.pp","line":3,"sensitive_parameters":[],"parameters":{"text":"é","number":80,"float":1.0,"truth":true,"list":["a",null],"hash":{"b":1,"a":2},"hidden":[{"__ptype":"Sensitive","__pvalue":"hush"}]}}",
      "terms": [
        "mrdDQMDQYveM1y_E8P0_Z1",
        "7STMTI6R7CpofiUDfQwAG2",
        "hWu4xL7D21JRFvRCS9Ov0t",
        "PIGZVMqyLpXqthW71Q5TCV",
        "OGuovKoSuDZP55PB8XnZji",
        "tVkEqb4ExIzsruphsMOTVB",
        "VTRhgvxNazNCDJKuBdVyyV",
        "S688jz1_Z6AZgR3_gAvryK",
        "Gjpea_EJZvrO9kS4ojyB9d",
      ],
      "title": "/a",
      "type": "File",
    }
  `);
});
