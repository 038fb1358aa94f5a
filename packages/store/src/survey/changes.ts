import { sql as raw, type RawBuilder } from 'kysely';
import type { Database } from '../database/database.ts';
import { storable } from '../database/schema.ts';
import type { Page, Window } from '../database/search.ts';

/** What happened to one property of one resource. For a run's own cause the type is empty, and the title is its digest. */
export interface Happening {
  readonly status: string;
  readonly type: string;
  readonly title: string;
  readonly property: string;
}

export interface ChangeGroup extends Happening {
  readonly nodes: number;
  /** One node's. */
  readonly message: string;
  /** Whether all of the nodes have that message. */
  readonly isAlike: boolean;
}

export interface ChangeSearch {
  readonly status?: string | undefined;
  /** Part of the type, the title or the message. */
  readonly search?: string | undefined;
  readonly type?: string | undefined;
  /** Part of it. */
  readonly title?: string | undefined;
}

export interface NodeChange {
  readonly node: string;
  readonly report: string;
  readonly receivedAt: number;
  readonly message: string;
}

const HAPPENINGS = raw`(
  select e.status, e.resource_type as type, e.resource_title as title, coalesce(e.property, '') as property,
    coalesce(e.message, '') as message, e.report_id
  from nodes n cross join events e
  where e.report_id = n.latest_report_id and n.deactivated_at is null and e.status <> 'audit'
  union all
  select 'failure', '', r.cause_digest, '', r.cause, r.id
  from nodes n cross join reports r
  where r.id = n.latest_report_id and n.deactivated_at is null and r.cause is not null) h`;

/** What the latest runs of the active nodes changed, would change, or failed at. */
export class ChangeSurvey {
  constructor(private readonly database: Database) {}

  /** Failures first, and then the most widespread. */
  async groups(wanted: ChangeSearch, window: Window): Promise<Page<ChangeGroup>> {
    const { contains } = this.database.searching;
    const { status, search, type, title } = wanted;
    const tests = [
      status && raw`status = ${storable(status)}`,
      type && raw`type = ${storable(type)}`,
      title && contains('title', title),
      search &&
        raw`(${raw.join(
          ['type', 'title', 'message'].map((column) => contains(column, search)),
          raw` or `,
        )})`,
    ].filter((test) => typeof test === 'object');
    const { rows, total } = await this.page<Omit<ChangeGroup, 'isAlike'> & { alike: number }>(
      raw`select status, type, title, property, count(*) as nodes, min(message) as message,
        case when min(message) = max(message) then 1 else 0 end as alike
        from ${HAPPENINGS} where ${raw.join([raw`true`, ...tests], raw` and `)} group by status, type, title, property`,
      raw`case status when 'failure' then 0 when 'skipped' then 2 else 1 end, nodes desc, type, title, property, status`,
      window,
    );
    return { rows: rows.map(({ alike, ...group }) => ({ ...group, isAlike: alike === 1 })), total };
  }

  /** The nodes of one group, by name. */
  nodes({ status, type, title, property }: Happening, window: Window): Promise<Page<NodeChange>> {
    return this.page(
      raw`select r.node, r.hash as report, r.received_at as "receivedAt", h.message
        from ${HAPPENINGS} join reports r on r.id = h.report_id
        where h.status = ${storable(status)} and h.type = ${storable(type)} and title = ${storable(title)}
          and property = ${storable(property)}`,
      raw`node`,
      window,
    );
  }

  /** Reads once for both the rows and their number, unless the window lies past the end. */
  private async page<Row>(all: RawBuilder<unknown>, order: RawBuilder<unknown>, window: Window): Promise<Page<Row>> {
    const { rows } = await raw<Row & { total: number }>`select *, count(*) over () as total from (${all}) found
      order by ${order} limit ${window.limit} offset ${window.offset}`.execute(this.database.sql);
    const isPastEnd = rows.length === 0 && window.offset > 0;
    const total = isPastEnd ? (await this.page(all, order, { offset: 0, limit: 1 })).total : (rows[0]?.total ?? 0);
    return { rows: rows.map(({ total: _total, ...row }) => row as Row), total };
  }
}
