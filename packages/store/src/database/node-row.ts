import { sql as raw, type RawBuilder } from 'kysely';
import type { Sql } from './database.ts';
import { indexable, type Origin } from './schema.ts';

export interface NodeRow {
  readonly seen_at: number;
  readonly deactivated_at: number | null;
  readonly exports_digest: string | null;
  readonly collected_digest: string | null;
  readonly latest_report_id: number | null;
}

const COLUMNS = ['seen_at', 'deactivated_at', 'exports_digest', 'collected_digest', 'latest_report_id'] as const;

export const originOf = (environment: string, producer: string | null | undefined, time: number): Origin => ({
  environment: indexable(environment),
  producer: typeof producer === 'string' ? indexable(producer) : null,
  produced_at: time,
  received_at: time,
});

/** Notes that a node is heard from, making it known if it is new. It locks the node's row for the transaction. */
export function touchNode(sql: Sql, name: string, { environment, received_at: time }: Origin): Promise<NodeRow> {
  return sql
    .insertInto('nodes')
    .values({ name, environment, first_seen_at: time, seen_at: time })
    .onConflict((conflict) => conflict.column('name').doUpdateSet({ environment, seen_at: time }))
    .returning(COLUMNS)
    .executeTakeFirstOrThrow();
}

/** The same for something of the past, which may be older than what is known. */
export function recallNode(sql: Sql, name: string, { environment, received_at: time }: Origin): Promise<NodeRow> {
  const ifLater = <Value>(column: string): RawBuilder<Value> =>
    raw.raw(`case when excluded.seen_at > nodes.seen_at then excluded.${column} else nodes.${column} end`);
  return sql
    .insertInto('nodes')
    .values({ name, environment, first_seen_at: time, seen_at: time })
    .onConflict((conflict) =>
      conflict.column('name').doUpdateSet({ environment: ifLater('environment'), seen_at: ifLater('seen_at') }),
    )
    .returning(COLUMNS)
    .executeTakeFirstOrThrow();
}

/** Lists the environment and the producer. Call it right after locking the node, so that writers lock in one order. */
export async function listOrigin(sql: Sql, { environment, producer }: Origin): Promise<void> {
  await raw`insert into environments (name) values (${environment}) on conflict do nothing`.execute(sql);
  if (producer !== null)
    await raw`insert into producers (name) values (${producer}) on conflict do nothing`.execute(sql);
}
