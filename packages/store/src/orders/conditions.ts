import type { AgentCondition } from '@bunraku/catalog';
import type { Sql } from '../database/database.ts';
import { storableOrNull, type Tables } from '../database/schema.ts';

export const extentOf = ({ complete }: { complete?: unknown }): Tables['agents']['rolled_back'] =>
  complete === true ? 'wholly' : 'partly';

/** `listenedAt` is left out by a command, which says nothing of whether a service runs beside it. */
export async function noteCondition(
  sql: Sql,
  node: string,
  { disabled, held, rolledBack }: AgentCondition,
  listenedAt: number | undefined,
): Promise<void> {
  const columns = {
    disabled: storableOrNull(disabled),
    held,
    rolled_back: rolledBack && extentOf(rolledBack),
    listened_at: listenedAt,
  };
  await sql
    .insertInto('agents')
    .values({ node, ...columns })
    .onConflict((conflict) => conflict.column('node').doUpdateSet(columns))
    .execute();
}

/** A service that has been silent for this long while its node reports is taken to be gone. */
export const SERVICE_GONE_MS = 15 * 60_000;
