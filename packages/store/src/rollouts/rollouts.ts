import { problem } from '@bunraku/values';
import { insertAct } from '../acts.ts';
import { insertAll, type Database } from '../database/database.ts';
import { storable } from '../database/schema.ts';
import type { Page, Window } from '../database/search.ts';
import { checkHolder, lockEnvironment, positionsWith } from '../deploys.ts';
import type { NewRollout, Rollout, RolloutCount, RolloutNode, RolloutState } from './records.ts';
import { repin, toRollout, toRolloutNode } from './rows.ts';

const INTERVENTIONS = {
  pause: { from: ['running'], to: 'paused' },
  resume: { from: ['paused'], to: 'running' },
  abort: { from: ['running', 'paused'], to: 'turning-back' },
} as const satisfies Record<string, { from: RolloutState[]; to: RolloutState }>;

/** Rollouts as people see and command them. The servers' side is `Steering`. */
export class Rollouts {
  constructor(
    private readonly database: Database,
    private readonly now: () => number,
  ) {}

  async get(id: number): Promise<Rollout | undefined> {
    const row = await this.database.sql.selectFrom('rollouts').selectAll().where('id', '=', id).executeTakeFirst();
    return row && toRollout(row, this.now());
  }

  /** The newest first; of all environments if none is named. */
  async list(environment: string | undefined, { offset, limit }: Window): Promise<Page<Rollout>> {
    const all = this.database.sql.selectFrom('rollouts');
    const chosen = environment === undefined ? all : all.where('environment', '=', storable(environment));
    const { total } = await chosen.select((eb) => eb.fn.countAll<number>().as('total')).executeTakeFirstOrThrow();
    const rows = await chosen.selectAll().orderBy('id', 'desc').limit(limit).offset(offset).execute();
    return { rows: rows.map((row) => toRollout(row, this.now())), total };
  }

  /** How many nodes of each stage are in each state. */
  counts(id: number): Promise<RolloutCount[]> {
    return this.database.sql
      .selectFrom('rollout_nodes')
      .select((eb) => ['stage', 'state', eb.fn.countAll<number>().as('nodes')])
      .where('rollout', '=', id)
      .groupBy(['stage', 'state'])
      .execute();
  }

  /** All but the unchanged, by name. */
  async nodes(id: number): Promise<RolloutNode[]> {
    const own = this.database.sql.selectFrom('rollout_nodes').selectAll().where('rollout', '=', id);
    return (await own.where('state', '!=', 'unchanged').orderBy('node').execute()).map(toRolloutNode);
  }

  /** Takes hold of the environment. Refused if another has it, or `from` is no longer live. */
  start({ environment, from, to, actor, stages, rules, nodes }: NewRollout): Promise<number> {
    return this.database.durably(async (sql) => {
      const current = await lockEnvironment(sql, environment);
      checkHolder(current);
      if (current.live !== from) throw problem('deploy-overtaken', `A deploy changed '${environment}' meanwhile`);
      await positionsWith(sql, environment, to);
      const versions = { from_version: from, to_version: to };
      const beginning = { state: 'running', stage: 1, settled: 0, revision: 0, leased_until: 0 } as const;
      const wishes = { actor: storable(actor), stages, rules: JSON.stringify(rules) };
      const { id } = await sql
        .insertInto('rollouts')
        .values({ environment, ...versions, ...wishes, ...beginning, started_at: this.now() })
        .returning('id')
        .executeTakeFirstOrThrow();
      const rows = nodes.map(
        (node) => ({ ...node, rollout: id, state: node.stage === null ? 'unchanged' : 'waiting' }) as const,
      );
      await insertAll({ sql, lists: this.database.lists }, 'rollout_nodes', rows);
      const holder = `rollout ${id}`;
      await sql.updateTable('deployments').set({ holder }).where('environment', '=', environment).execute();
      await insertAct(sql, { actor, kind: 'rollout', environment, detail: `${holder}: ${from} to ${to}` }, this.now());
      return id;
    });
  }

  /** False if its state does not allow that. Orders that no agent has taken yet are withdrawn. */
  intervene(id: number, kind: keyof typeof INTERVENTIONS, actor: string): Promise<boolean> {
    const { from, to } = INTERVENTIONS[kind];
    return this.database.durably(async (sql) => {
      const reason = kind === 'abort' ? storable(`${actor} aborted it`) : null;
      const row = await sql
        .updateTable('rollouts')
        .set((eb) => ({ state: to, reason, revision: eb('revision', '+', 1) }))
        .where('id', '=', id)
        .where('state', 'in', from)
        .returningAll()
        .executeTakeFirst();
      if (!row) return false;
      const own = sql.selectFrom('rollout_nodes').select('order_id').where('rollout', '=', id);
      await sql.deleteFrom('orders').where('state', '=', 'queued').where('id', 'in', own).execute();
      await repin(sql, row);
      await insertAct(sql, { actor, kind, environment: row.environment, detail: `rollout ${id}` }, this.now());
      return true;
    });
  }
}
