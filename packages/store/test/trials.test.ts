import { expect, test } from 'vitest';
import { onBothDatabases, open } from './support/databases.ts';
import { factsDocument, is, publish, report, resource, titles } from './support/fixtures.ts';

onBothDatabases((fresh) => {
  test('a trial replaces the exports of a trial, but never those of a real run', async () => {
    const { store } = await open(fresh());
    for (const title of ['/first', '/second']) await publish(store, 'a', [resource(title)], { trial: true });
    expect(await titles(store)).toEqual(['/second']);

    await publish(store, 'a', [resource('/second')]);
    const [catalog, facts] = [await store.nodes.catalog('a'), factsDocument('a', '{"new":1}')];
    expect(await publish(store, 'a', [resource('/third')], { trial: true, facts })).toBe(false);
    expect([await titles(store), await store.nodes.catalog('a')]).toEqual([['/second'], catalog]);
    expect((await store.nodes.facts('a'))!.document).toBe(facts);
  });

  test('a trial does not bring a deactivated node back', async () => {
    const { store } = await open(fresh());
    await publish(store, 'a', [resource('/a')], { trial: true });
    await store.nodes.deactivate('a');
    await publish(store, 'a', [resource('/a')], { trial: true });
    expect(await titles(store)).toEqual([]);
  });

  test('each run that is rolled back takes its exports and its catalog with it', async () => {
    const { store } = await open(fresh());
    await publish(store, 'a', [resource('/good\0', ['x'])], { transactionUuid: 'good' });
    const catalog = await store.nodes.catalog('a');
    for (const run of ['one', 'two']) {
      for (const title of ['/bad', '/worse'])
        await publish(store, 'a', [resource(title, ['x'])], { transactionUuid: run });
      await store.sweep({ nodeTtl: 0, reportTtl: 0 });
      expect(await titles(store)).toEqual(['/worse']);
      await report(store, 'a', { status: 'failed', transaction_uuid: run, rollback: { transaction_uuid: run } });
      expect([await titles(store, is('tag', 'x')), await store.nodes.catalog('a')]).toEqual([['/good\0'], catalog]);
    }
    expect(await store.nodes.restoreExports('a', 'good')).toBe(true);
    expect(await titles(store)).toEqual([]);
  });

  test.each([
    ['succeeds', undefined, '/new'],
    ['fails too', {}, '/old'],
  ])(
    'the late report of a failed run leaves the exports to the next run, which %s',
    async (_outcome, rollback, title) => {
      const { store } = await open(fresh());
      await publish(store, 'a', [resource('/old')], { transactionUuid: 'first' });
      for (const run of ['late', 'next']) await publish(store, 'a', [resource('/new')], { transactionUuid: run });
      await report(store, 'a', { transaction_uuid: 'late', rollback: {} });
      await report(store, 'a', { transaction_uuid: 'next', rollback });
      expect(await titles(store)).toEqual([title]);
    },
  );

  test("a rollback leaves exports that a later run has changed, and another node's", async () => {
    const { store } = await open(fresh());
    for (const run of ['one', 'two', 'three'])
      await publish(store, 'a', [resource(`/${run}`)], { transactionUuid: run });
    await report(store, 'b', { rollback: { transaction_uuid: 'three' } });
    expect(await store.nodes.restoreExports('a', 'two')).toBe(false);
    expect(await titles(store)).toEqual(['/three']);
    for (const run of ['three', 'two']) expect(await store.nodes.restoreExports('a', run)).toBe(true);
    expect(await titles(store)).toEqual(['/one']);
  });
});
