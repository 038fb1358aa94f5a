import { sql as raw, type RawBuilder } from 'kysely';
import { insertAct } from '../acts.ts';
import { insertAll, type Database, type Session, type Sql } from '../database/database.ts';
import { bit, storableOrNull } from '../database/schema.ts';
import { makeLive } from '../deploys.ts';
import { SERVICE_GONE_MS } from '../orders/conditions.ts';
import { insertBatch, standingsOf, type OrderStanding, type PlacedOrder } from '../orders/orders.ts';
import { unpackBody } from '../reports/body.ts';
import type { Rollout, RolloutNode } from './records.ts';
import { repin, toRollout, toRolloutNode, type RolloutRow } from './rows.ts';

/** A rollout's node, with all that its driver decides by. */
export interface TrackedNode extends RolloutNode {
  readonly notes: string;
  readonly order: OrderStanding | undefined;
  /** It was sent a catalog of the new version. */
  readonly isGiven: boolean;
  readonly collects: boolean;
  /** The new version has changed its exports. */
  readonly hasNewExports: boolean;
  /** It has had a run that a turn-back must undo. */
  readonly isReached: boolean;
  readonly isActive: boolean;
  /** Its agent has a service that takes orders, though that may be down now. */
  readonly listens: boolean;
  readonly disabled: string | null;
  readonly codeId: string | null;
  /** The number of its latest report, or 0. A later report has a higher one. */
  readonly latestReport: number;
  readonly seenAt: number;
}

export interface RolloutReport {
  readonly number: number;
  readonly document: string;
  /** Its run had the new version, or collected from a node that has it. */
  readonly isReached: boolean;
  /** Its run had a version that an earlier rollout turned back. */
  readonly isOfWithdrawn: boolean;
}

/** One step of a rollout. */
export interface Move extends Pick<Rollout, 'state' | 'stage' | 'reason'> {
  readonly isSettled: boolean;
  readonly nodes: readonly (RolloutNode & { readonly notes: string; readonly orderId: string | null })[];
  readonly placed: readonly PlacedOrder[];
  readonly withdrawn: readonly string[];
}

const listens = raw<number>`case
  when agents.listened_at > coalesce(nodes.seen_at, 0) - ${SERVICE_GONE_MS} then 1 else 0 end`;
const isReached = raw<boolean>`exists (
  select 1 from rollout_runs where rollout_runs.rollout = own.rollout and rollout_runs.node = own.node)`;

const runIsReached = ({ id }: Rollout): RawBuilder<boolean> => raw`exists (
  select 1 from rollout_runs as runs
  where runs.rollout = ${id} and runs.node = reports.node and runs.transaction_uuid = reports.transaction_uuid)`;
const runIsOfWithdrawn = ({ from }: Rollout): RawBuilder<boolean> => raw`exists (
  select 1 from rollouts where state = 'turned-back' and to_version = reports.code_id and to_version != ${from})`;

async function saveNodes(session: Session, rollout: number, nodes: Move['nodes']): Promise<void> {
  const rows = nodes.map(({ node, stage, state, detail, leftovers, notes, orderId }) => {
    const texts = { detail: storableOrNull(detail), leftovers: JSON.stringify(leftovers), notes };
    return { rollout, node, stage, state, ...texts, order_id: orderId };
  });
  const columns = ['stage', 'state', 'detail', 'leftovers', 'notes', 'order_id'];
  const updates = columns.map((column) => `${column} = excluded.${column}`).join(', ');
  await insertAll(session, 'rollout_nodes', rows, `on conflict (rollout, node) do update set ${updates}`);
}

/** Records the end, and lets go of the environment. */
async function end(sql: Sql, row: RolloutRow, now: number): Promise<void> {
  const { id, environment, actor, from_version: from, to_version: to } = row;
  const act = { actor, environment };
  if (row.state === 'done')
    await makeLive(sql, { ...act, from, to, kind: 'deploy', detail: `${to} by rollout ${id}` }, now);
  else await insertAct(sql, { ...act, kind: 'turn-back', detail: `rollout ${id}: ${row.reason}` }, now);
  await sql.updateTable('deployments').set({ holder: null }).where('environment', '=', environment).execute();
}

/** Rollouts as the servers drive them. */
export class Steering {
  constructor(
    private readonly database: Database,
    private readonly now: () => number,
  ) {}

  /** The rollouts with work left that `driver` has to itself for `ms`, which are all that no other has. */
  async lease(driver: string, ms: number): Promise<Rollout[]> {
    const { sql } = this.database;
    const now = this.now();
    const open = await sql.selectFrom('rollouts').selectAll().where('settled', '=', 0).orderBy('id').execute();
    const own: RolloutRow[] = [];
    for (const row of open.filter((each) => each.driver === driver || each.leased_until <= now)) {
      const renewal = sql
        .updateTable('rollouts')
        .set({ driver, leased_until: now + ms })
        .where('id', '=', row.id)
        .where('leased_until', '=', row.leased_until);
      const leased = row.leased_until > now + ms / 2 ? row : await renewal.returningAll().executeTakeFirst();
      if (leased) own.push(leased);
    }
    return own.map((row) => toRollout(row, now));
  }

  /** By name. Unchanged nodes are left out, unless they have collected from changed ones. */
  async tracked(id: number): Promise<TrackedNode[]> {
    const { sql } = this.database;
    const orders = sql.selectFrom('rollout_nodes').select('order_id').where('rollout', '=', id);
    const ids = (await orders.where('order_id', 'is not', null).execute()).map((row) => row.order_id!);
    // First, so that an order that is seen to have ended has its report among what is read next.
    const standings = new Map((await standingsOf(this.database, ids, this.now())).map((order) => [order.id, order]));
    const rows = await sql
      .selectFrom('rollout_nodes as own')
      .leftJoin('nodes', 'nodes.name', 'own.node')
      .leftJoin('agents', 'agents.node', 'own.node')
      .leftJoin('catalogs', 'catalogs.node', 'own.node')
      .selectAll('own')
      .select(['nodes.seen_at', 'deactivated_at', 'latest_report_id', 'disabled', 'code_id', listens.as('listens')])
      .select(isReached.as('reached'))
      .where('rollout', '=', id)
      .where((eb) => eb.or([eb('state', '!=', 'unchanged'), eb('exposed', '=', 1)]))
      .orderBy('own.node')
      .execute();
    return rows.map((row) => ({
      ...toRolloutNode(row),
      notes: row.notes,
      order: standings.get(row.order_id ?? ''),
      isGiven: row.given === 1,
      collects: row.collects === 1,
      hasNewExports: row.exported === 1,
      isReached: Boolean(row.reached),
      isActive: row.seen_at !== null && row.deactivated_at === null,
      listens: row.listens === 1,
      disabled: row.disabled,
      codeId: row.code_id,
      latestReport: row.latest_report_id ?? 0,
      seenAt: row.seen_at ?? 0,
    }));
  }

  /** The active nodes whose agents take orders, and can take one now as far as is known. */
  async listeners(environment: string): Promise<string[]> {
    const rows = await this.database.sql
      .selectFrom('agents')
      .innerJoin('nodes', 'nodes.name', 'agents.node')
      .select('node')
      .where('environment', '=', environment)
      .where('deactivated_at', 'is', null)
      .where('disabled', 'is', null)
      .where('listened_at', '>', this.now() - SERVICE_GONE_MS)
      .execute();
    return rows.map(({ node }) => node);
  }

  /** The listeners of its environment that were first seen after the rollout's nodes were compared. */
  async newcomers({ id, environment }: Rollout): Promise<string[]> {
    const own = this.database.sql.selectFrom('rollout_nodes').select('node').where('rollout', '=', id);
    const compared = new Set((await own.where('notes', '!=', '{}').execute()).map(({ node }) => node));
    return (await this.listeners(environment)).filter((node) => !compared.has(node));
  }

  /** A node's reports above one number and up to another, from the oldest. */
  async reports(rollout: Rollout, node: string, above: number, upTo: number): Promise<RolloutReport[]> {
    const rows = await this.database.sql
      .selectFrom('reports')
      .innerJoin('report_bodies', 'report_id', 'id')
      .select(['id', 'body', runIsReached(rollout).as('reached'), runIsOfWithdrawn(rollout).as('withdrawn')])
      .where('node', '=', node)
      .where('id', '>', above)
      .where('id', '<=', upTo)
      .orderBy('id')
      .execute();
    return rows.map(({ id, body, reached, withdrawn }) => {
      return { number: id, document: unpackBody(body), isReached: Boolean(reached), isOfWithdrawn: Boolean(withdrawn) };
    });
  }

  /** The number of a node's last report, up to `upTo`, that shows it as it is without any rollout. */
  async lastOrdinaryReport(rollout: Rollout, node: string, upTo: number): Promise<number | undefined> {
    const own = this.database.sql.selectFrom('reports').select('id').where('node', '=', node).where('id', '<=', upTo);
    const ordinary = own.where((eb) => eb.not(eb.or([runIsReached(rollout), runIsOfWithdrawn(rollout)])));
    return (await ordinary.orderBy('id', 'desc').limit(1).executeTakeFirst())?.id;
  }

  /** The node's runs that a turn-back must undo, from the newest. */
  runs(id: number, node: string): Promise<{ transaction: string | null; catalog: string | null }[]> {
    return this.database.sql
      .selectFrom('rollout_runs')
      .select(['transaction_uuid as transaction', 'catalog_uuid as catalog'])
      .where('rollout', '=', id)
      .where('node', '=', node)
      .orderBy('id', 'desc')
      .execute();
  }

  /** All of it or, if the rollout has changed since it was read, none. */
  move(before: Rollout, { state, stage, reason, isSettled, nodes, placed, withdrawn }: Move): Promise<boolean> {
    return this.database.durably(async (sql) => {
      const [now, session] = [this.now(), { sql, lists: this.database.lists }];
      const ends = before.endedAt === null && (state === 'done' || state === 'turned-back');
      const row = await sql
        .updateTable('rollouts')
        .set({ state, stage, reason: storableOrNull(reason), settled: bit(isSettled), revision: before.revision + 1 })
        .$if(ends, (update) => update.set({ ended_at: now }))
        .where('id', '=', before.id)
        .where('revision', '=', before.revision)
        .returningAll()
        .executeTakeFirst();
      if (!row) return false;
      await saveNodes(session, row.id, nodes);
      if (withdrawn.length > 0) await sql.deleteFrom('orders').where(session.lists.isAmong('id', withdrawn)).execute();
      const batch = { id: crypto.randomUUID(), width: before.rules.width, offeredUntil: null, orders: placed };
      if (placed.length > 0) await insertBatch(session, batch, now);
      // After the end, the environment's pins may be another rollout's.
      if (before.endedAt === null) await repin(sql, row);
      if (ends) await end(sql, row, now);
      if (isSettled) await sql.deleteFrom('rollout_runs').where('rollout', '=', row.id).execute();
      return true;
    });
  }
}
