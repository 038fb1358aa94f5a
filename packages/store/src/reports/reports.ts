import { randomUUID } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import type { Selectable } from 'kysely';
import type { Database } from '../database/database.ts';
import { listOrigin, originOf, touchNode } from '../database/node-row.ts';
import { storable, type Tables } from '../database/schema.ts';
import type { Page, Window } from '../database/search.ts';
import { publicHash } from '../database/shared-rows.ts';
import { restoreExports, takeBackFailedRun } from '../catalogs/history.ts';
import { packBody, unpackBody } from './body.ts';
import { noteReportedCondition } from './condition.ts';
import { fieldsOf, type Fields } from './loose.ts';
import { parseReport } from './parse.ts';
import { insertReport, makeLatest, reportRows } from './report-rows.ts';

export interface RunSummary {
  /** The report's hash. */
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
  readonly codeId: string | null;
}

export interface StoredReport {
  readonly summary: RunSummary;
  /** JSON in Puppet's format, with all its logs. Resources that were in sync are left out. */
  readonly document: string;
}

/** Each deletion is a transaction of its own, so that agents are served between them. */
const REPORTS_PER_DELETION = 500;

function toSummary(row: Selectable<Tables['reports']>): RunSummary {
  const { node, environment, status, seconds, resources, changed, failed, skipped } = row;
  return {
    id: row.hash,
    node,
    receivedAt: row.received_at,
    environment,
    status,
    noop: row.noop === 1,
    noopPending: row.noop_pending === 1,
    cachedCatalog: (row.cached_catalog_status ?? 'not_used') !== 'not_used',
    seconds,
    resources,
    changed,
    failed,
    skipped,
    outOfSync: row.out_of_sync,
    codeId: row.code_id,
  };
}

/** The transaction UUID of the run that the agent took back, if it took one back. */
function undoneRun({ rollback, transaction_uuid: own }: Fields): string | undefined {
  const undone = rollback ? (fieldsOf(rollback).transaction_uuid ?? own) : undefined;
  return typeof undone === 'string' && undone !== '' ? undone : undefined;
}

export class Reports {
  constructor(
    private readonly database: Database,
    private readonly now: () => number,
  ) {}

  /**
   * Takes a report's JSON, and gives its ID once it is on disk; throws `bad-report` for anything else. One that is sent
   * again is kept once. If it tells of a rollback, the node's exports go back too.
   */
  async save(node: string, document: string | Uint8Array, producer?: string): Promise<string> {
    const report = parseReport(node, typeof document === 'string' ? document : new TextDecoder().decode(document));
    const { fields, json } = report;
    // Without a UUID, two runs could give the same text.
    const hash = publicHash(fields.transaction_uuid ? json : randomUUID());
    const origin = originOf((fields.environment as string | null | undefined) ?? '', producer, this.now());
    const rows = reportRows({ node, hash, ...origin }, report, packBody(json));
    await this.database.durably(async (sql) => {
      const session = { sql, lists: this.database.lists };
      await touchNode(sql, node, origin);
      await listOrigin(sql, origin);
      const id = await insertReport(session, rows);
      if (id === undefined) return;
      await makeLatest(session, node, id);
      await noteReportedCondition(sql, node, fields, origin.received_at);
      const undone = undoneRun(fields);
      if (undone === undefined) return;
      await (undone === fields.transaction_uuid ? takeBackFailedRun : restoreExports)(sql, node, undone);
    });
    return hash;
  }

  async get(id: string): Promise<StoredReport | undefined> {
    const found = await this.database.sql
      .selectFrom('reports')
      .innerJoin('report_bodies', 'report_id', 'id')
      .selectAll('reports')
      .select('body')
      .where('hash', '=', storable(id))
      .executeTakeFirst();
    return found && { summary: toSummary(found), document: unpackBody(found.body) };
  }

  /** Newest first. */
  async ofNode(node: string, { offset, limit }: Window): Promise<Page<RunSummary>> {
    const own = this.database.sql.selectFrom('reports').where('node', '=', storable(node));
    const { total } = await own.select((eb) => eb.fn.countAll<number>().as('total')).executeTakeFirstOrThrow();
    const newestFirst = own.selectAll().orderBy('received_at', 'desc').orderBy('id', 'desc');
    return { rows: (await newestFirst.limit(limit).offset(offset).execute()).map(toSummary), total };
  }

  /** Deletes the reports from before `time`, except each node's latest, and counts them. */
  async prune(time: number): Promise<number> {
    const { sql, lists } = this.database;
    const old = sql
      .selectFrom('reports')
      .innerJoin('nodes', 'nodes.name', 'reports.node')
      .select('id')
      .where('received_at', '<', time)
      .whereRef('id', '!=', 'latest_report_id')
      .limit(REPORTS_PER_DELETION);
    for (let total = 0; ; await setImmediate()) {
      const ids = (await old.execute()).map((row) => row.id);
      if (ids.length === 0) return total;
      const deletion = sql.deleteFrom('reports').where(lists.isAmong('id', ids));
      total += Number((await deletion.executeTakeFirstOrThrow()).numDeletedRows);
    }
  }
}
