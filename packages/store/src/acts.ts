import type { Database, Sql } from './database/database.ts';
import { storable } from './database/schema.ts';

/** Something that an administrator did to the fleet. */
export interface Act {
  readonly actor: string;
  /** Such as `deploy` or `revert`. */
  readonly kind: string;
  readonly environment: string | null;
  /** In words, without secrets. */
  readonly detail: string;
}

/** For an act that is to be recorded in the same transaction as its effect. */
export async function insertAct(sql: Sql, { actor, kind, environment, detail }: Act, now: number): Promise<void> {
  const row = { happened_at: now, actor: storable(actor), kind, environment, detail: storable(detail) };
  await sql.insertInto('acts').values(row).execute();
}

/** The record of who did what. */
export class Acts {
  constructor(
    private readonly database: Database,
    private readonly now: () => number,
  ) {}

  record(act: Act): Promise<void> {
    return this.database.durably((transaction) => insertAct(transaction, act, this.now()));
  }

  /** The newest first; of all environments if none is named. */
  latest(limit: number, environments: readonly string[] = []): Promise<(Act & { at: number })[]> {
    const { sql, lists } = this.database;
    const acts = sql.selectFrom('acts').select(['happened_at as at', 'actor', 'kind', 'environment', 'detail']);
    const chosen = environments.length > 0 ? acts.where(lists.isAmong('environment', environments)) : acts;
    return chosen.orderBy('id', 'desc').limit(limit).execute();
  }
}
