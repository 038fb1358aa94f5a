import { HEARTBEAT_SECONDS, type AgentMessage, type Order, type OrderOutcome } from '@bunraku/catalog';
import { sql as raw, type RawBuilder } from 'kysely';
import { insertAct, type Act } from '../acts.ts';
import { restoreExports } from '../catalogs/history.ts';
import { insertAll, type Database, type Session, type Sql } from '../database/database.ts';
import { storable } from '../database/schema.ts';
import { noteCondition } from './conditions.ts';

/** An order whose agent has gone silent does not keep its place among those that may run at once. */
const PLACE_KEPT_MS = 6 * HEARTBEAT_SECONDS * 1000;
const KEPT_MS = 86_400_000;

export interface PlacedOrder extends Order {
  readonly node: string;
}

export interface Batch {
  readonly id: string;
  /** How many may run at once. */
  readonly width: number;
  /** Those that nobody has taken by then lapse; null for never. */
  readonly offeredUntil: number | null;
  readonly orders: readonly PlacedOrder[];
}

export interface OrderStanding {
  readonly id: string;
  readonly node: string;
  readonly isTaken: boolean;
  /** Since when its node could have spoken and has not. Null while it is waiting for its turn. */
  readonly silentSince: number | null;
  readonly outcome: OrderOutcome | undefined;
}

/** Nodes that have an order waiting, of which `room` may begin now. */
export interface Offer {
  readonly nodes: readonly string[];
  readonly room: number;
}

/** Of the batch that the statement calls `b`. */
const roomAt = (now: number): RawBuilder<number> => raw`(b.width - (select count(*) from orders as busy
  where busy.batch = b.id and busy.state = 'running' and busy.heard_at > ${now - PLACE_KEPT_MS}))`;
const isOfferedAt = (now: number): RawBuilder<boolean> => raw`(b.offered_until is null or b.offered_until > ${now})`;

export async function insertBatch(session: Session, batch: Batch, now: number): Promise<void> {
  const { id, width, offeredUntil } = batch;
  await session.sql
    .insertInto('order_batches')
    .values({ id, width, offered_until: offeredUntil, moved_at: now })
    .execute();
  const common = { batch: id, state: 'queued', placed_at: now, heard_at: now } as const;
  const rows = batch.orders.map((order) => {
    return { ...order, ...common, node: storable(order.node), runs: JSON.stringify(order.runs) };
  });
  await insertAll(session, 'orders', rows);
}

export async function standingsOf(
  { sql, lists }: Session,
  ids: readonly string[],
  now: number,
): Promise<OrderStanding[]> {
  if (ids.length === 0) return [];
  const orders = await sql.selectFrom('orders').selectAll().where(lists.isAmong('id', ids)).execute();
  const found = await sql
    .selectFrom('order_batches as b')
    .select(['id', 'moved_at', roomAt(now).as('room')])
    .where(lists.isAmong('id', [...new Set(orders.map(({ batch }) => batch))]))
    .execute();
  const batches = new Map(found.map((batch) => [batch.id, batch]));
  return orders.map(({ id, node, state, batch, heard_at: heardAt, outcome }) => {
    const { room = 1, moved_at: movedAt = 0 } = batches.get(batch) ?? {};
    const isTaken = state !== 'queued';
    const silentSince = isTaken ? heardAt : room > 0 ? Math.max(heardAt, movedAt) : null;
    return {
      id,
      node,
      isTaken,
      silentSince,
      outcome: outcome === null ? undefined : (JSON.parse(outcome) as OrderOutcome),
    };
  });
}

/** What agents have been told to do. Any server may hand an order over, and any may hear how it ended. */
export class Orders {
  constructor(
    private readonly database: Database,
    private readonly now: () => number,
  ) {}

  place(batch: Batch, act: Act): Promise<void> {
    return this.database.durably(async (sql) => {
      await insertBatch({ sql, lists: this.database.lists }, batch, this.now());
      await insertAct(sql, act, this.now());
    });
  }

  async offerUntil(batch: string, time: number): Promise<void> {
    await this.database.sql.updateTable('order_batches').set({ offered_until: time }).where('id', '=', batch).execute();
  }

  /** An agent that has taken one of them still carries it out. */
  async withdraw(ids: readonly string[]): Promise<void> {
    await this.database.sql.deleteFrom('orders').where(this.database.lists.isAmong('id', ids)).execute();
  }

  standings(ids: readonly string[]): Promise<OrderStanding[]> {
    return standingsOf(this.database, ids, this.now());
  }

  async offers(): Promise<Offer[]> {
    const { sql } = this.database;
    const queued = sql.selectFrom('orders').where('state', '=', 'queued');
    const batches = await sql
      .selectFrom('order_batches as b')
      .select(['id', roomAt(this.now()).as('room')])
      .where('id', 'in', queued.select('batch'))
      .where(isOfferedAt(this.now()))
      .execute();
    const offers: Offer[] = [];
    for (const { id, room } of batches.filter((batch) => batch.room > 0)) {
      const rows = await queued.select('node').where('batch', '=', id).orderBy('node').execute();
      offers.push({ room, nodes: rows.map(({ node }) => node) });
    }
    return offers;
  }

  /**
   * Records what an agent says, and gives it an order if it is free for one. One that it took and has not finished is
   * given again, since the answer may have been lost.
   */
  exchange(node: string, { condition, listens, order }: AgentMessage): Promise<Order | undefined> {
    return this.database.durably(async (sql) => {
      const undone = condition.rolledBack?.transaction_uuid;
      if (undone) {
        await sql.updateTable('nodes').set({ name: node }).where('name', '=', node).execute();
        await restoreExports(sql, node, undone);
      }
      await noteCondition(sql, node, condition, listens ? this.now() : undefined);
      if (!listens) return undefined;
      if (order?.outcome) await this.finish(sql, node, order.id, order.outcome);
      if (!order || order.outcome) return this.take(sql, node);
      const open = sql.updateTable('orders').where('state', 'in', ['queued', 'running']).where('node', '=', node);
      await open.set({ heard_at: this.now() }).execute();
      return undefined;
    });
  }

  /** Deletes the batches that nobody can still be waiting for. */
  async prune(): Promise<void> {
    const { sql } = this.database;
    const longAgo = this.now() - KEPT_MS;
    const inUse = sql.selectFrom('orders').select('batch');
    await sql
      .deleteFrom('order_batches')
      .where('moved_at', '<', longAgo)
      .where((eb) => eb.or([eb('offered_until', '<', longAgo), eb('id', 'not in', inUse)]))
      .execute();
    await sql.deleteFrom('orders').where('batch', 'not in', sql.selectFrom('order_batches').select('id')).execute();
  }

  private async finish(sql: Sql, node: string, id: string, outcome: OrderOutcome): Promise<void> {
    const finished = await sql
      .updateTable('orders')
      .set({ state: 'finished', heard_at: this.now(), outcome: JSON.stringify(outcome) })
      .where('id', '=', storable(id))
      .where('node', '=', node)
      .where('state', '=', 'running')
      .returning('batch')
      .executeTakeFirst();
    if (finished) await this.touch(sql, finished.batch);
  }

  private async take(sql: Sql, node: string): Promise<Order | undefined> {
    const now = this.now();
    const open = await sql
      .selectFrom('orders as o')
      .innerJoin('order_batches as b', 'b.id', 'o.batch')
      .select(['o.id', 'kind', 'runs', 'state', 'batch', roomAt(now).as('room')])
      .where('state', 'in', ['queued', 'running'])
      .where('node', '=', node)
      .where(isOfferedAt(now))
      .orderBy('state', 'desc')
      .orderBy('placed_at')
      .execute();
    for (const { id, kind, runs, state, batch, room } of open) {
      if (state === 'queued' && !(room > 0 && (await this.hasRoom(sql, batch)))) continue;
      const taking = sql.updateTable('orders').set({ state: 'running', heard_at: now }).where('id', '=', id);
      const { numUpdatedRows } = await taking.executeTakeFirstOrThrow();
      if (numUpdatedRows > 0n) return { id, kind, runs: JSON.parse(runs) as string[] };
    }
    return undefined;
  }

  /** With the batch locked, since another server may be filling the last place. */
  private async hasRoom(sql: Sql, batch: string): Promise<boolean> {
    await this.touch(sql, batch);
    const counting = sql.selectFrom('order_batches as b').select(roomAt(this.now()).as('room'));
    return ((await counting.where('id', '=', batch).executeTakeFirst())?.room ?? 0) > 0;
  }

  private async touch(sql: Sql, batch: string): Promise<void> {
    await sql.updateTable('order_batches').set({ moved_at: this.now() }).where('id', '=', batch).execute();
  }
}
