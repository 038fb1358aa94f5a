import fc from 'fast-check';
import { expect, test } from 'vitest';
import { onBothDatabases } from '../../store/test/support/databases.ts';
import { PLUGINS } from '../src/rollout/kinds.ts';
import { parseStages, planStages } from '../src/rollout/stages.ts';
import { simulationIn, type Behaviour, type Effect } from './simulation.ts';

const onNew = (effect: Effect): Behaviour => ({ effect: (version) => (version === 'new' ? effect : {}) });
const BREAKS = onNew({ fails: { 'Service[app]': 'did not start' } });

test('stages are counts or shares, and anything else is refused', () => {
  expect(parseStages(' 1, 2.5 %,25%,999').map((size) => size(200))).toEqual([1, 5, 50, 200]);
  for (const bad of ['', '0', '1,,2', '101%', '1.5', '-1', 'all']) expect(() => parseStages(bad)).toThrow('A stage is');
});

test('every changed node gets one stage, no stage is empty, and the first has each kind of change', () => {
  const stages = fc.array(fc.tuple(fc.integer({ min: 1, max: 100 }), fc.constantFrom('', '%')), { minLength: 1 });
  const fleets = fc.array(fc.tuple(fc.array(fc.nat(5), { minLength: 1 }), fc.boolean()), { maxLength: 30 });
  const property = fc.property(stages, fleets, (sizes, fleet) => {
    const kinds = new Map(fleet.map(([own], at) => [`n${at}`, own]));
    const listeners = new Set([...kinds.keys()].filter((_, at) => fleet[at][1]));
    const plan = planStages(parseStages(sizes.map((size) => size.join('')).join()), {
      kinds,
      targets: new Map(),
      collectors: new Set(),
      unchanged: [],
      listeners,
    });
    expect(plan.nodes.map(({ node }) => node).sort()).toEqual([...kinds.keys()].sort());
    expect(new Set(plan.nodes.map(({ stage }) => stage))).toEqual(
      new Set(Array.from({ length: plan.stages }, (_, at) => at + 1)),
    );
    const first = plan.nodes.flatMap(({ node, stage }) => (stage === 1 ? kinds.get(node)! : []));
    expect(new Set(first)).toEqual(new Set([...kinds.values()].flat()));
  });
  fc.assert(property, { seed: 18 });
});

onBothDatabases((fresh) => {
  const simulation = (behaviours: Record<string, Behaviour>) => simulationIn(fresh(), behaviours);

  test('what a node already failed at or always changes does not count, nor does a notice or an outage', async () => {
    const site = await simulation({
      a: { effect: () => ({ fails: { 'Exec[x]': 'no' }, changes: ['Exec[always]'] }) },
      b: onNew({ changes: ['Notify[hello]'] }),
      c: {
        effect: (version, earlier) =>
          version === 'new' && earlier < 2 ? { fails: { 'File[a]': 'Request to s:8140 failed: reset' } } : {},
      },
      quiet: { kinds: [] },
    });
    await site.start();
    expect(await site.finish()).toMatchObject({ state: 'done' });
    expect(await site.states()).toEqual({ a: 'passed', b: 'passed', c: 'passed' });
    expect(site.nodes.quiet.versions()).toEqual(['old']);
    expect(await site.store.deploys.get('production')).toMatchObject({ live: 'new', holder: null });
  });

  test('an old failure that looks like an outage does not count either', async () => {
    const site = await simulation({
      a: { effect: () => ({ fails: { 'File[x]': 'read ECONNRESET', 'Exec[y]': 'no' } }) },
    });
    await site.start();
    expect(await site.finish()).toMatchObject({ state: 'done' });
  });

  const OLD_FAILURE = { 'Exec[pre]': 'no' };
  test.each([
    ['skips what changes', { effect: () => ({ fails: OLD_FAILURE, skips: ['File[a]'] }) }],
    ['has no schedule for what changes', { effect: () => ({ skips: ['File[a]'] }) }],
    ['has noop on what changes', onNew({ noops: ['File[a]'] })],
    ['has secret titles', { targets: ['Exec[[redacted]]'], effect: () => ({ skips: ['Exec[hunter2]'] }) }],
    ['fails at what changes', { effect: () => ({ fails: { 'File[a]': 'no' } }) }],
    [
      'skips what is new',
      { effect: (version) => ({ fails: OLD_FAILURE, skips: version === 'new' ? ['File[b]'] : [] }) },
    ],
  ])('a first node that %s vouches for no other', async (_name, a) => {
    const site = await simulation({ a, b: BREAKS, c: BREAKS });
    await site.start();
    await site.finish();
    expect(await site.states()).toEqual({ a: 'rolled-back', b: 'rolled-back', c: 'untouched' });
  });

  test('one whose schedule lets only its first run apply the change does vouch', async () => {
    const once: Behaviour = {
      effect: (version, earlier) => (version === 'new' && earlier > 0 ? { skips: ['File[a]'] } : {}),
    };
    const site = await simulation({ a: once, b: {} });
    const id = await site.start();
    await site.finish();
    expect(await site.store.rollouts.nodes(id)).toMatchObject([{ stage: 1, detail: null }, { stage: 2 }]);
  });

  test('a part that no node applies is offered to ever more at a time, and goes live with all skipped', async () => {
    const names = Array.from({ length: 12 }, (_, at) => `n${at}`);
    const partly = { ...onNew({ noops: ['File[b]'] }), targets: ['File[a]', 'File[b]'] };
    const site = await simulation(Object.fromEntries(names.map((name) => [name, partly])));
    const id = await site.start();
    const reached = new Set<number>();
    await site.until(async () => {
      reached.add(names.filter((name) => site.nodes[name].versions().includes('new')).length);
      return (await site.rollout()).state === 'done';
    });
    expect([...reached]).toEqual([0, 1, 2, 3, 4, 6, 9, 12]);
    const all = await site.store.rollouts.nodes(id);
    expect(all).toMatchObject(names.map(() => ({ state: 'skipped', detail: 'it did not apply File[b]' })));
  });

  test('a version of which nothing was applied does not go live', async () => {
    const site = await simulation({ a: onNew({ changes: [], skips: ['File[a]'] }) });
    await site.start();
    expect(await site.finish()).toMatchObject({
      state: 'turned-back',
      reason: 'none of the changed nodes applied File[a]',
    });
  });

  const EXPORTER: Behaviour = { effect: (version) => ({ exports: [version] }) };
  test.each([
    ['has passed before them', 'a', 'b'],
    ['is still on the old version', 'b', 'a'],
  ])('new exports fail the rollout if they break a collector that %s', async (_when, collector, exporter) => {
    const effect = (): Effect =>
      site?.nodes[exporter].versions().at(-1) === 'new'
        ? { collects: [[exporter, 'new']], fails: { 'File[b]': 'bad' } }
        : {};
    let site: Awaited<ReturnType<typeof simulation>> | undefined = undefined;
    site = await simulation({ [collector]: { isCollector: true, effect }, [exporter]: EXPORTER });
    await site.start();
    expect(await site.finish()).toMatchObject({ state: 'turned-back', reason: `${collector}: File[b]: bad` });
  });

  test('a failure under a version that was turned back is no old failure', async () => {
    const effect = (version: string): Effect => (version === 'old' ? {} : { fails: { 'Service[app]': version } });
    const site = await simulation({ stock: { effect, listens: false } });
    for (const version of ['new', 'newer']) {
      await site.start('100%', version);
      await site.tick();
      await site.nodes.stock.run();
      expect(await site.finish()).toMatchObject({ reason: `stock: Service[app]: ${version}` });
    }
  });

  test('a first node that always skips something else vouches for the others', async () => {
    const site = await simulation({ a: { effect: () => ({ fails: OLD_FAILURE, skips: ['File[z]'] }) }, b: {} });
    const id = await site.start();
    await site.finish();
    expect(await site.store.rollouts.nodes(id)).toMatchObject([{ stage: 1, detail: null }, { stage: 2 }]);
  });

  test('a node that falls silent with the new plugins, before any catalog, has failed', async () => {
    const site = await simulation({ a: { kinds: [PLUGINS] }, b: { kinds: [PLUGINS] } });
    await site.start();
    await site.until(async () => (await site.states()).a === 'preparing');
    site.nodes.a.isUp = false;
    await site.until(async () => (await site.states()).a === 'moving');
    await site.store.orders.exchange('a', { condition: site.nodes.a.condition, listens: true });
    expect(await site.finish(20)).toMatchObject({
      state: 'turned-back',
      reason: expect.stringMatching(/^a: .*silent/),
    });
    expect(site.nodes.b.versions()).toEqual(['old']);
  });

  test('a change that comes again fails the stage, and every run of the new version is undone', async () => {
    const site = await simulation({ a: onNew({ changes: ['Service[app]'] }), b: {} });
    await site.start();
    await site.tick();
    await site.nodes.b.run();
    expect(await site.finish()).toMatchObject({
      state: 'turned-back',
      reason: 'a: a further run changed Service[app] again',
    });
    expect(site.nodes.a.undone).toEqual(['new', 'new']);
    expect(site.nodes.a.versions().at(-1)).toBe('old');
    expect(site.nodes.b.versions()).toEqual(['old', 'old']);
    expect(await site.store.deploys.get('production')).toMatchObject({ live: 'old', holder: null });
  });

  test('a run whose report is lost is undone all the same, and a compile that a turn-back overtakes is not sent', async () => {
    const site = await simulation({ a: onNew({ losesReport: true }) });
    await site.start();
    expect(await site.finish()).toMatchObject({ reason: 'a: its reports do not arrive' });
    expect(site.nodes.a.undone).toEqual(['new']);
    await expect(site.nodes.a.run('new')).rejects.toThrow('was turned back during the compile');
  });

  test('another node stands in for a first one that is down or disabled', async () => {
    const site = await simulation({ a: {}, b: {}, c: BREAKS, d: {} });
    await site.start();
    site.nodes.a.isUp = false;
    site.nodes.b.condition.disabled = 'mine';
    await site.finish();
    expect(await site.states()).toEqual({ a: 'untouched', b: 'untouched', c: 'rolled-back', d: 'untouched' });
  });

  test('a version that no node could try does not go live', async () => {
    const site = await simulation({ a: {} });
    await site.start();
    site.nodes.a.isUp = false;
    expect(await site.finish()).toMatchObject({
      state: 'turned-back',
      reason: 'none of the changed nodes could try it',
    });
  });

  test('a node that the new version silences fails the stage, and rolls back when it returns', async () => {
    const site = await simulation({
      a: { effect: (version) => (version === 'new' && (site.nodes.a.isUp = false), {}) },
      b: {},
    });
    await site.start();
    expect(await site.finish(2)).toMatchObject({ reason: 'a: it fell silent once it had the new version' });
    expect(await site.states()).toEqual({ a: 'awaited', b: 'untouched' });
    site.nodes.a.isUp = true;
    await site.until(async () => (await site.states()).a === 'rolled-back');
    expect(site.nodes.a.undone).toEqual(['new']);
  });

  test('the time that no server was up is not held against a node', async () => {
    const site = await simulation({ a: {} });
    await site.start();
    site.nodes.a.isUp = false;
    await site.tick();
    site.replaceServer();
    await site.tick(600);
    site.nodes.a.isUp = true;
    expect(await site.finish()).toMatchObject({ state: 'done' });
  });

  test('exports go back, and so does a node that collected the new ones meanwhile', async () => {
    let collectsNew = false;
    const site = await simulation({
      a: { effect: (version) => ({ exports: [version] }) },
      b: BREAKS,
      balancer: { kinds: [], effect: () => (collectsNew ? { collects: [['a', 'new']], changes: ['File[b]'] } : {}) },
    });
    await site.start();
    await site.until(() => site.nodes.a.versions().includes('new'));
    expect(await site.exports()).toEqual(['new']);
    collectsNew = true;
    await site.nodes.balancer.run();
    collectsNew = false;
    await site.until(() => site.nodes.b.versions().includes('new'));
    site.nodes.a.isUp = false;
    await site.finish();
    expect(await site.exports()).toEqual(['old']);
    expect(await site.states()).toEqual({ a: 'awaited', b: 'rolled-back', balancer: 'rolled-back' });
    expect(site.nodes.balancer.undone).toEqual(['old']);
  });

  test('an agent that takes no orders is judged by its own runs, is held back by a pause, and goes back by the catalog', async () => {
    const site = await simulation({ stock: { ...BREAKS, listens: false } });
    const id = await site.start();
    await site.tick();
    await site.store.rollouts.intervene(id, 'pause', 'test');
    await site.nodes.stock.run();
    await site.store.rollouts.intervene(id, 'resume', 'test');
    await site.tick(900);
    await site.nodes.stock.run();
    expect(await site.finish()).toMatchObject({ reason: 'stock: Service[app]: did not start' });
    expect(await site.states()).toEqual({ stock: 'left-to-catalog' });
    await site.nodes.stock.run();
    expect(site.nodes.stock.versions()).toEqual(['old', 'old', 'new', 'old']);
  });

  test('a node that appears meanwhile gets the old version, and is moved last', async () => {
    const site = await simulation({ a: {} });
    await site.start();
    await site.join('late');
    expect(await site.finish()).toMatchObject({ state: 'done', stage: 2, stages: 1 });
    expect(site.nodes.late.versions()).toEqual(['old', 'old', 'new', 'new']);
  });

  test('no more orders of a batch run at once than its width, and one that was taken is given again', async () => {
    const { store, nodes } = await simulation({ a: {}, b: {} });
    const orders = ['a', 'b'].map((node) => ({ id: `for ${node}`, node, kind: 'run', runs: [] }) as const);
    await store.orders.place(
      { id: 'x', width: 1, offeredUntil: null, orders },
      { actor: 'test', kind: 'run', environment: null, detail: '' },
    );
    const ask = (node: string, order?: object) =>
      store.orders.exchange(node, { condition: nodes.a.condition, listens: true, ...order });
    expect([await ask('a'), await ask('b'), await ask('a')].map((order) => order?.id)).toEqual([
      'for a',
      undefined,
      'for a',
    ]);
    const done = { order: { id: 'for a', outcome: { kind: 'error', reason: '' } } };
    expect(await ask('b', done)).toBeUndefined();
    await ask('a', done);
    expect(await ask('b')).toMatchObject({ id: 'for b' });
  });

  test('a version that names a server which is not there fails in the end, even without orders', async () => {
    const site = await simulation({
      stock: { ...onNew({ fails: { 'File[a]': 'Request to gone:8140 failed' } }), listens: false },
    });
    await site.start();
    await site.tick();
    for (let run = 0; run < 5; run++) await site.nodes.stock.run();
    expect(await site.finish()).toMatchObject({ reason: 'stock: Request to gone:8140 failed' });
  });
});
