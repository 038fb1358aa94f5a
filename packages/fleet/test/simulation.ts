/** A real store and driver, with a clock that jumps and nodes that only pretend to apply their catalogs. */
import type { AgentCondition, Order, OrderOutcome } from '@bunraku/catalog';
import { openStore } from '@bunraku/store';
import { packCatalog } from '@bunraku/store/light';
import { onTestFinished } from 'vitest';
import { RolloutDriver } from '../src/rollout/driver.ts';
import { parseStages, planStages } from '../src/rollout/stages.ts';

const environment = 'production';

/** What a run does. */
export interface Effect {
  changes?: string[];
  fails?: Record<string, string>;
  skips?: string[];
  noops?: string[];
  exports?: string[];
  /** Exporters and titles. */
  collects?: [string, string][];
  losesReport?: boolean;
}

export interface Behaviour {
  /** By the version, and how many runs of it the node has had before. */
  effect?: (version: string, earlier: number) => Effect;
  listens?: boolean;
  kinds?: number[];
  targets?: string[];
  isCollector?: boolean;
}

const statusOf = (title: string, status: string, message: string) => [title, { events: [{ status, message }] }];
const exported = (title: string) =>
  ({
    type: 'Notify',
    title,
    kind: 'unknown',
    tags: [],
    exported: true,
    parameters: new Map(),
    sensitiveParameters: [],
  }) as const;

export async function simulationIn(database: string, behaviours: Record<string, Behaviour>) {
  let now = Date.parse('2030-01-01');
  const store = await openStore(database, { now: () => now });
  onTestFinished(() => store.close());
  for (const id of ['old', 'new', 'newer']) await store.deploys.add({ environment, id, recipe: '{}', builtBy: 'test' });
  await store.deploys.switch({ environment, from: null, to: 'old', actor: 'test', kind: 'deploy', detail: '' });

  function pretend(node: string, { effect, listens = true }: Behaviour) {
    const condition: AgentCondition & { disabled: string | null } = { disabled: null, held: 0, rolledBack: null };
    const runs: { version: string; catalog: string; changed: boolean }[] = [];
    const undone: string[] = [];
    async function run(asVersion?: string): Promise<OrderOutcome> {
      const version = asVersion ?? (await store.deploys.servedTo(environment, node))!;
      const earlier = runs.filter((each) => each.version === version).length;
      const usual: Effect = { changes: version === 'new' && earlier === 0 ? ['File[a]'] : [] };
      const {
        changes = [],
        fails = {},
        skips = [],
        noops = [],
        exports = [],
        collects = [],
        losesReport,
      } = { ...usual, ...effect?.(version, earlier) };
      const [uuid, transactionUuid] = [crypto.randomUUID(), crypto.randomUUID()];
      const catalog = {
        name: node,
        environment,
        version: 1,
        codeId: version,
        uuid,
        tags: [],
        classes: [],
        resources: [],
        edges: [],
      };
      const collected = collects.map(([exporter, title]) => ({ exporter, type: 'Notify', title }));
      await store.nodes.publish({
        node,
        transactionUuid,
        catalog: packCatalog({ catalog, exports: exports.map(exported), collected }),
      });
      runs.push({ version, catalog: uuid, changed: changes.length > 0 });
      const failed = Object.keys(fails).length;
      const status = failed > 0 ? 'failed' : changes.length > 0 ? 'changed' : 'unchanged';
      const statuses = [
        ...changes.map((title) => statusOf(title, 'success', 'changed')),
        ...Object.entries(fails).map(([title, message]) => statusOf(title, 'failure', message)),
        ...noops.map((title) => statusOf(title, 'noop', 'should be')),
        ...skips.map((title) => [title, { skipped: true, events: [] }]),
      ];
      const report = {
        host: node,
        environment,
        status,
        code_id: version,
        transaction_uuid: transactionUuid,
        transaction_completed: true,
      };
      if (!losesReport)
        await store.reports.save(node, JSON.stringify({ ...report, resource_statuses: Object.fromEntries(statuses) }));
      return {
        kind: 'ran',
        status,
        noop: false,
        lacksCatalog: false,
        changed: changes.length,
        pending: 0,
        failed,
        seconds: 1,
        errors: [],
      };
    }
    function rollBack(order: Order): OrderOutcome {
      const named = runs.filter(({ catalog, changed }) => changed && order.runs.includes(catalog));
      undone.push(...named.map(({ version }) => version));
      return {
        kind: 'rolled-back',
        results: named.map(() => ({ run: 1, transaction_uuid: null, complete: true, restored: 1, left: [] })),
      };
    }
    const self = {
      isUp: listens,
      condition,
      undone,
      run,
      versions: () => runs.map(({ version }) => version),
      async serve() {
        let order = self.isUp ? await store.orders.exchange(node, { condition, listens: true }) : undefined;
        while (order) {
          const outcome = order.kind === 'rollback' ? rollBack(order) : await run();
          if (!self.isUp) return;
          order = await store.orders.exchange(node, { condition, listens: true, order: { id: order.id, outcome } });
        }
      },
    };
    return self;
  }

  const nodes: Record<string, ReturnType<typeof pretend>> = {};
  async function join(name: string, behaviour: Behaviour = {}) {
    nodes[name] = pretend(name, behaviour);
    await nodes[name].run();
    await nodes[name].serve();
  }
  for (const [name, behaviour] of Object.entries(behaviours)) await join(name, behaviour);

  let driver = new RolloutDriver(store, () => {});
  let id = 0;
  const rollout = async () => (await store.rollouts.get(id))!;
  async function tick(seconds = 1) {
    now += seconds * 1000;
    await driver.drive();
    for (const node of Object.values(nodes)) await node.serve();
  }
  async function until(isReached: () => Promise<boolean> | boolean, seconds = 1) {
    for (let turn = 0; turn < 200; turn++) {
      if (await isReached()) return rollout();
      await tick(seconds);
    }
    throw new Error(`It is stuck: ${JSON.stringify(await store.rollouts.nodes(id))}`);
  }
  return {
    store,
    nodes,
    join,
    tick,
    until,
    rollout,
    finish: (seconds?: number) => until(async () => (await rollout()).endedAt !== null, seconds),
    replaceServer: () => (driver = new RolloutDriver(store, () => {})),
    states: async () => Object.fromEntries((await store.rollouts.nodes(id)).map(({ node, state }) => [node, state])),
    exports: async () => (await store.exports.list({}, { offset: 0, limit: 9 })).rows.map(({ title }) => title),
    /** A node with no kinds is unchanged. */
    async start(stages = '1,100%', to = 'new') {
      const all = Object.entries(behaviours).map(([name, { kinds = [1] }]) => [name, kinds] as const);
      const plan = planStages(parseStages(stages), {
        kinds: new Map(all.filter(([, kinds]) => kinds.length > 0)),
        targets: new Map(Object.entries(behaviours).map(([name, { targets = ['File[a]'] }]) => [name, targets])),
        collectors: new Set(Object.keys(behaviours).filter((name) => behaviours[name].isCollector)),
        unchanged: all.filter(([, kinds]) => kinds.length === 0).map(([name]) => name),
        listeners: new Set(await store.steering.listeners(environment)),
      });
      const rules = { width: 10, answerSeconds: 5, staleSeconds: 3600, keep: 5 };
      return (id = await store.rollouts.start({ environment, from: 'old', to, actor: 'test', rules, ...plan }));
    },
  };
}
