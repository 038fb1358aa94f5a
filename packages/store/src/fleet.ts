import { sql as raw, type RawBuilder, type SelectQueryBuilder } from 'kysely';
import type { Database } from './database/database.ts';
import { storable, type Tables } from './database/schema.ts';
import type { Page, Window } from './database/search.ts';

/** A node is in the first of these that applies. */
export const NODE_STATES = [
  'deactivated',
  'stale',
  'failed',
  'cached',
  'noop',
  'changed',
  'unchanged',
  'unreported',
] as const;
export type NodeState = (typeof NODE_STATES)[number];

export interface NodeOverview {
  readonly name: string;
  readonly state: NodeState;
  readonly environment: string | null;
  readonly seenAt: number;
  readonly compiledAt: number | null;
  readonly reportedAt: number | null;
  readonly latestReport: string | null;
  readonly seconds: number | null;
  readonly resources: number | null;
  readonly changed: number | null;
  readonly failed: number | null;
  /** Why its last run got no new catalog, or failed otherwise than at a resource. */
  readonly cause: string | null;
  /** The version of the code that its last catalog is from. */
  readonly codeId: string | null;
  /** The reason, if its agent has said that it is disabled. */
  readonly disabled: string | null;
  /** How many resources its agent leaves alone after a rollback. */
  readonly held: number;
  /** How far the last run that changed something was rolled back. */
  readonly rolledBack: 'wholly' | 'partly' | null;
}

export interface NodeSearch {
  /** Part of the name or the environment. */
  readonly search?: string | undefined;
  readonly state?: NodeState | undefined;
  /** No other nodes than these. */
  readonly among?: readonly string[] | undefined;
}

type Overviews = SelectQueryBuilder<Tables & { overview: NodeOverview }, 'overview', object>;

const stateOf = (staleBefore: number): RawBuilder<NodeState> => raw`case
  when nodes.deactivated_at is not null then 'deactivated'
  when coalesce(reports.received_at, nodes.seen_at) < ${staleBefore} then 'stale'
  when reports.status is null then 'unreported'
  when reports.status = 'failed' then 'failed'
  when reports.cached_catalog_status <> 'not_used' then 'cached'
  when reports.noop_pending = 1 then 'noop'
  when reports.status = 'changed' then 'changed'
  else 'unchanged' end`;

/** Nodes with the outcome of their latest runs. One that has not reported since `staleBefore` is stale. */
export class Fleet {
  constructor(
    private readonly database: Database,
    private readonly staleBefore: number,
  ) {}

  find(name: string): Promise<NodeOverview | undefined> {
    return this.overviews({}).selectAll().where('name', '=', storable(name)).executeTakeFirst();
  }

  /** By name. */
  rows(search: NodeSearch, { offset, limit }: Window): Promise<NodeOverview[]> {
    return this.overviews(search).selectAll().orderBy('name').limit(limit).offset(offset).execute();
  }

  async list(search: NodeSearch, window: Window): Promise<Page<NodeOverview>> {
    const matching = this.overviews(search);
    const { total } = await matching.select((eb) => eb.fn.countAll<number>().as('total')).executeTakeFirstOrThrow();
    return { rows: await this.rows(search, window), total };
  }

  async countByState(search: NodeSearch | undefined): Promise<Record<NodeState, number>> {
    const rows = await this.overviews(search ?? {})
      .select((eb) => ['state', eb.fn.countAll<number>().as('total')])
      .groupBy('state')
      .execute();
    const counts = NODE_STATES.map((state) => [state, rows.find((row) => row.state === state)?.total ?? 0]);
    return Object.fromEntries(counts) as Record<NodeState, number>;
  }

  private overviews({ search, state, among }: NodeSearch): Overviews {
    const { sql, lists, searching } = this.database;
    const joined = sql
      .selectFrom('nodes')
      .leftJoin('reports', 'reports.id', 'nodes.latest_report_id')
      .leftJoin('catalogs', 'catalogs.node', 'nodes.name')
      .leftJoin('agents', 'agents.node', 'nodes.name')
      .select([
        'nodes.name',
        stateOf(this.staleBefore).as('state'),
        'nodes.environment',
        'nodes.seen_at as seenAt',
        'catalogs.received_at as compiledAt',
        'reports.received_at as reportedAt',
        'reports.hash as latestReport',
        'reports.seconds',
        'reports.resources',
        'reports.changed',
        'reports.failed',
        'reports.cause',
        'catalogs.code_id as codeId',
        'agents.disabled',
        raw<number>`coalesce(agents.held, 0)`.as('held'),
        'agents.rolled_back as rolledBack',
      ]);
    let overviews: Overviews = sql.selectFrom(joined.as('overview'));
    if (search) {
      overviews = overviews.where((eb) => eb.or(['name', 'environment'].map((c) => searching.contains(c, search))));
    }
    if (among) overviews = overviews.where(lists.isAmong('name', among));
    return state ? overviews.where('state', '=', state) : overviews;
  }
}
