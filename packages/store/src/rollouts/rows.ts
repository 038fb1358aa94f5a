import type { Leftover } from '@bunraku/catalog';
import type { Selectable } from 'kysely';
import type { Sql } from '../database/database.ts';
import type { Tables } from '../database/schema.ts';
import type { Rollout, RolloutNode, RolloutRules, RolloutState } from './records.ts';

export type RolloutRow = Selectable<Tables['rollouts']>;

export const isAhead = (state: RolloutState): boolean => state === 'running' || state === 'paused';

export function toRollout(row: RolloutRow, now: number): Rollout {
  const { id, environment, actor, state, stage, stages, reason, revision } = row;
  return {
    id,
    environment,
    from: row.from_version,
    to: row.to_version,
    actor,
    state,
    stage,
    stages,
    rules: JSON.parse(row.rules) as RolloutRules,
    reason,
    startedAt: row.started_at,
    endedAt: row.ended_at,
    revision,
    isDriven: row.leased_until > now,
  };
}

export function toRolloutNode(row: Selectable<Tables['rollout_nodes']>): RolloutNode {
  const { node, stage, state, detail } = row;
  return { node, stage, state, detail, leftovers: JSON.parse(row.leftovers) as Leftover[] };
}

/** Pins follow from the states. While it is paused, only nodes that already have the new version are served it. */
export async function repin(sql: Sql, { id, environment, state, to_version: version }: RolloutRow): Promise<void> {
  await sql.deleteFrom('code_pins').where('environment', '=', environment).execute();
  if (!isAhead(state)) return;
  const pinned = sql
    .selectFrom('rollout_nodes')
    .select((eb) => [eb.val(environment).as('environment'), 'node', eb.val(version).as('version')])
    .where('rollout', '=', id)
    .where((eb) => eb.or([eb('given', '=', 1), ...(state === 'running' ? [eb('state', '=', 'moving')] : [])]));
  await sql.insertInto('code_pins').columns(['environment', 'node', 'version']).expression(pinned).execute();
}
