import { randomUUID } from 'node:crypto';
import { promisify } from 'node:util';
import zlib from 'node:zlib';
import { metricOf, type Report } from '@bunraku/catalog';
import type { Database } from './database/database.ts';
import { bit, storable, type Tables } from './database/schema.ts';
import type { Page, Window } from './database/search.ts';
import { touchNode } from './nodes.ts';

export interface RunSummary {
  readonly id: string;
  readonly node: string;
  /** By the server's clock, since a node's may be wrong. */
  readonly receivedAt: number;
  readonly environment: string;
  readonly status: string;
  readonly noop: boolean;
  readonly noopPending: boolean;
  readonly cachedCatalog: boolean;
  readonly seconds: number;
  readonly resources: number;
  readonly changed: number;
  readonly failed: number;
  readonly skipped: number;
  readonly outOfSync: number;
}

/** The fields of a report that are summarized. */
export type ReportOutline = Pick<
  Report,
  'environment' | 'status' | 'noop' | 'noop_pending' | 'cached_catalog_status' | 'metrics'
>;

/** Each deletion is a transaction of its own, so that agents are served between them. */
const REPORTS_PER_DELETION = 500;

function measure(report: ReportOutline, group: string, name: string): number {
  const value = metricOf(report, group, name);
  return Number.isFinite(value) && Math.abs(value) <= Number.MAX_SAFE_INTEGER ? value : 0;
}

function summaryColumns(report: ReportOutline): Omit<Tables['reports'], 'id' | 'node' | 'received_at'> {
  const count = (name: string): number => Math.trunc(measure(report, 'resources', name));
  return {
    environment: storable(report.environment ?? ''),
    status: storable(report.status),
    noop: bit(report.noop),
    noop_pending: bit(report.noop_pending),
    cached_catalog: bit((report.cached_catalog_status ?? 'not_used') !== 'not_used'),
    seconds: measure(report, 'time', 'total'),
    resources: count('total'),
    changed: count('changed'),
    failed: count('failed') + count('failed_to_restart'),
    skipped: count('skipped'),
    out_of_sync: count('out_of_sync'),
  };
}

function toSummary(row: Tables['reports']): RunSummary {
  const { received_at, noop, noop_pending, cached_catalog, out_of_sync, ...same } = row;
  return {
    ...same,
    receivedAt: received_at,
    noop: noop === 1,
    noopPending: noop_pending === 1,
    cachedCatalog: cached_catalog === 1,
    outOfSync: out_of_sync,
  };
}

export class Reports {
  constructor(
    private readonly database: Database,
    private readonly now: () => number,
  ) {}

  /** Takes a report's JSON and what was parsed from it, and gives its ID once it is on disk. */
  async save(node: string, document: string | Uint8Array, report: ReportOutline): Promise<string> {
    const id = randomUUID();
    const columns = summaryColumns(report);
    const gzipped = await promisify(zlib.gzip)(document, { level: zlib.constants.Z_BEST_SPEED });
    await this.database.durably(async (transaction) => {
      const now = this.now();
      await touchNode(transaction, node, now, { latest_report: id, environment: columns.environment });
      await transaction
        .insertInto('reports')
        .values({ id, node, received_at: now, ...columns })
        .execute();
      await transaction.insertInto('report_bodies').values({ report_id: id, gzipped }).execute();
    });
    return id;
  }

  async get(id: string): Promise<{ summary: RunSummary; document: string } | undefined> {
    const found = await this.database.sql
      .selectFrom('reports')
      .innerJoin('report_bodies', 'report_id', 'id')
      .selectAll('reports')
      .select('gzipped')
      .where('id', '=', storable(id))
      .executeTakeFirst();
    if (!found) return undefined;
    const { gzipped, ...row } = found;
    return { summary: toSummary(row), document: (await promisify(zlib.gunzip)(gzipped)).toString() };
  }

  /** Newest first. */
  async ofNode(node: string, { offset, limit }: Window): Promise<Page<RunSummary>> {
    const own = this.database.sql.selectFrom('reports').where('node', '=', storable(node));
    const { total } = await own.select((eb) => eb.fn.countAll<number>().as('total')).executeTakeFirstOrThrow();
    const rows = await own.selectAll().orderBy('received_at', 'desc').limit(limit).offset(offset).execute();
    return { rows: rows.map(toSummary), total };
  }

  /** Deletes the reports from before `time`, except each node's latest, and counts them. */
  async prune(time: number): Promise<number> {
    const { sql } = this.database;
    const old = sql
      .selectFrom('reports as old')
      .innerJoin('nodes', 'nodes.name', 'old.node')
      .select('old.id')
      .where('old.received_at', '<', time)
      .whereRef('old.id', '!=', 'nodes.latest_report')
      .limit(REPORTS_PER_DELETION);
    for (let total = 0; ;) {
      const { numDeletedRows } = await sql.deleteFrom('reports').where('id', 'in', old).executeTakeFirstOrThrow();
      total += Number(numDeletedRows);
      if (numDeletedRows < REPORTS_PER_DELETION) return total;
      await new Promise((resolve) => setImmediate(resolve));
    }
  }
}
