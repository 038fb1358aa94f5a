import { problem } from '@bunraku/values';
import type { SelectQueryBuilder } from 'kysely';
import { insertAct, type Act } from './acts.ts';
import type { Database, Sql } from './database/database.ts';
import { storable, type Tables } from './database/schema.ts';

export interface Deployment {
  readonly environment: string;
  /** Null before the first version goes live, and once the environment has been removed. */
  readonly live: string | null;
  /** The rollout that alone may change what is live. None of the versions is pruned meanwhile. */
  readonly holder: string | null;
}

export interface StoredVersion {
  readonly environment: string;
  readonly id: string;
  /** JSON, from which any server can build it. */
  readonly recipe: string;
  readonly builtAt: number;
  readonly builtBy: string;
  /** Its place in the line that reverting goes back along; null if it was never live, or was gone back from. */
  readonly position: number | null;
}

export interface Switch extends Act {
  readonly environment: string;
  /** Null removes the environment. */
  readonly to: string | null;
  /** What the caller believes is live. */
  readonly from: string | null;
  /** The version that is left is not one to come back to. */
  readonly isBack?: boolean | undefined;
}

const versionsIn = (sql: Sql): SelectQueryBuilder<Tables, 'code_versions', StoredVersion> =>
  sql
    .selectFrom('code_versions')
    .select(['environment', 'id', 'recipe', 'built_at as builtAt', 'built_by as builtBy', 'position']);

/** Which version of each environment is live, how to build it, and which nodes get another. */
export class Deploys {
  constructor(
    private readonly database: Database,
    private readonly now: () => number,
  ) {}

  all(): Promise<Deployment[]> {
    return this.database.sql.selectFrom('deployments').selectAll().orderBy('environment').execute();
  }

  get(environment: string): Promise<Deployment | undefined> {
    const all = this.database.sql.selectFrom('deployments').selectAll();
    return all.where('environment', '=', environment).executeTakeFirst();
  }

  /** The newest first. */
  versions(environment: string): Promise<StoredVersion[]> {
    return versionsIn(this.database.sql).where('environment', '=', environment).orderBy('built_at', 'desc').execute();
  }

  version(environment: string, id: string): Promise<StoredVersion | undefined> {
    const all = versionsIn(this.database.sql);
    return all.where('environment', '=', environment).where('id', '=', storable(id)).executeTakeFirst();
  }

  /** How many active nodes have their last catalog from each version. */
  usage(environment: string): Promise<{ id: string | null; nodes: number }[]> {
    return this.database.sql
      .selectFrom('catalogs as c')
      .innerJoin('nodes as n', 'n.name', 'c.node')
      .select((eb) => ['c.code_id as id', eb.fn.countAll<number>().as('nodes')])
      .where('c.environment', '=', storable(environment))
      .where('n.deactivated_at', 'is', null)
      .groupBy('c.code_id')
      .execute();
  }

  /** Every version that is kept, without its recipe. */
  kept(): Promise<{ environment: string; id: string }[]> {
    return this.database.sql.selectFrom('code_versions').select(['environment', 'id']).execute();
  }

  /** The version that a node is to be given: the one that it is pinned to, or else the live one. */
  servedTo(environment: string, node: string): Promise<string | undefined> {
    return versionServedTo(this.database.sql, environment, node);
  }

  add({ environment, id, recipe, builtBy }: Omit<StoredVersion, 'builtAt' | 'position'>): Promise<void> {
    return this.changing(environment, async (sql) => {
      const built = { built_at: this.now(), built_by: storable(builtBy) };
      await sql
        .insertInto('code_versions')
        .values({ environment, id, recipe, ...built })
        .onConflict((conflict) => conflict.columns(['environment', 'id']).doUpdateSet(built))
        .execute();
    });
  }

  /** Records the act with it. False, and nothing changes, if `from` is no longer what is live. */
  switch(change: Switch): Promise<boolean> {
    return this.changing(change.environment, async (sql, current) => {
      checkHolder(current);
      if (current.live !== change.from) return false;
      await makeLive(sql, change, this.now());
      return true;
    });
  }

  /**
   * Forgets all versions but the last `keep` that were live, and as many that were built last. The live one stays, and
   * any that an active node's catalog is from. A removed environment keeps only those.
   */
  async prune(environment: string, keep: number): Promise<void> {
    // Most deploys have nothing to forget, and need not wait for the disk.
    const versions = this.database.sql.selectFrom('code_versions').select('id').where('environment', '=', environment);
    if ((await versions.execute()).length <= keep && (await this.get(environment))?.live) return;
    await this.changing(environment, async (sql, { live, holder }) => {
      if (holder !== null) return;
      const all = await versionsIn(sql).where('environment', '=', environment).orderBy('built_at', 'desc').execute();
      const line = all.filter(({ position }) => position !== null).sort((a, b) => b.position! - a.position!);
      const isRemoved = live === null && line.length > 0;
      const recent = isRemoved ? [] : [...all.slice(0, keep), ...line.slice(0, keep)];
      const old = all.filter((version) => version.id !== live && !recent.includes(version)).map(({ id }) => id);
      if (old.length === 0) return;
      const inUse = sql
        .selectFrom('catalogs as c')
        .innerJoin('nodes as n', 'n.name', 'c.node')
        .select('c.code_id')
        .where('n.deactivated_at', 'is', null)
        .where('c.code_id', 'is not', null);
      const deletion = sql.deleteFrom('code_versions').where('environment', '=', environment);
      await deletion.where('id', 'in', old).where('id', 'not in', inUse).execute();
    });
  }

  private changing<Result>(
    environment: string,
    work: (sql: Sql, current: Deployment) => Promise<Result>,
  ): Promise<Result> {
    return this.database.durably(async (sql) => work(sql, await lockEnvironment(sql, environment)));
  }
}

/** Gives the transaction the environment's row to itself, by writing it. */
export const lockEnvironment = (sql: Sql, environment: string): Promise<Deployment> =>
  sql
    .insertInto('deployments')
    .values({ environment })
    .onConflict((conflict) => conflict.column('environment').doUpdateSet({ environment }))
    .returningAll()
    .executeTakeFirstOrThrow();

export async function versionServedTo(sql: Sql, environment: string, node: string): Promise<string | undefined> {
  const row = await sql
    .selectFrom('deployments as d')
    .leftJoin('code_pins as p', (on) => on.onRef('p.environment', '=', 'd.environment').on('p.node', '=', node))
    .select(['d.live', 'p.version'])
    .where('d.environment', '=', environment)
    .executeTakeFirst();
  return row?.version ?? row?.live ?? undefined;
}

export async function makeLive(sql: Sql, change: Switch, now: number): Promise<void> {
  const { environment, to, from } = change;
  const versions = sql.updateTable('code_versions').where('environment', '=', environment);
  if (to !== null) {
    const positions = await positionsWith(sql, environment, to);
    const placed = change.isBack
      ? versions.set({ position: null }).where('id', '=', from)
      : versions.set({ position: Math.max(0, ...positions) + 1 }).where('id', '=', to);
    await placed.execute();
  }
  await sql.updateTable('deployments').set({ live: to }).where('environment', '=', environment).execute();
  await insertAct(sql, change, now);
}

export function checkHolder({ environment, holder }: Deployment): void {
  if (holder === null) return;
  throw problem('environment-held', `The environment '${environment}' is held by ${holder}`, {
    hint: 'Wait until that has ended, or abort it.',
  });
}

/** The positions of an environment's versions, among which `id` must be. */
export async function positionsWith(sql: Sql, environment: string, id: string): Promise<number[]> {
  const all = sql.selectFrom('code_versions').select(['id', 'position']);
  const rows = await all.where('environment', '=', environment).execute();
  if (rows.some((row) => row.id === id)) return rows.map(({ position }) => position ?? 0);
  throw problem('unknown-version', `The environment '${environment}' has no version ${id}`);
}
