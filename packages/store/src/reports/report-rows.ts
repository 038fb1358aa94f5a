import type { Insertable } from 'kysely';
import { insertAll, type Session } from '../database/database.ts';
import { bit, storableOrNull, type Origin, type Tables } from '../database/schema.ts';
import { publicHash } from '../database/shared-rows.ts';
import { causeOf } from './detail.ts';
import { eventsOf, type EventRow } from './events.ts';
import { fieldsOf, integerOf, itemsOf, timeOf, type Fields } from './loose.ts';
import type { ParsedReport } from './parse.ts';

export interface ReportRows {
  readonly columns: Insertable<Tables['reports']>;
  readonly body: Uint8Array;
  readonly events: readonly EventRow[];
}

const YEAR_SECONDS = 365 * 86_400;
const MAX_CAUSE_LENGTH = 2000;

/** Today's agents mark such a resource as failed too, and it must not count twice. */
const onlyFailedToRefresh = (report: Fields): number =>
  Object.values(fieldsOf(report.resource_statuses))
    .map(fieldsOf)
    .filter((status) => status.failed_to_restart === true && status.failed !== true).length;

function measure(report: Fields, group: string, name: string): number {
  const values = itemsOf(fieldsOf(fieldsOf(report.metrics)[group]).values).map(itemsOf);
  const value = values.find(([key]) => key === name)?.[2];
  return typeof value === 'number' && Math.abs(value) <= Number.MAX_SAFE_INTEGER ? value : 0;
}

export function reportRows(
  identity: Origin & { node: string; hash: string },
  report: ParsedReport,
  body: Uint8Array,
): ReportRows {
  const { fields } = report;
  const count = (name: string): number => Math.trunc(measure(fields, 'resources', name));
  const seconds = measure(fields, 'time', 'total');
  const startedAt = timeOf(fields.time) ?? identity.received_at;
  const cause = causeOf(fields);
  const version = fields.configuration_version;
  const columns = {
    ...identity,
    type: 'agent',
    status: storableOrNull(fields.status) ?? '',
    noop: bit(fields.noop === true),
    noop_pending: bit(fields.noop_pending === true),
    cached_catalog_status: storableOrNull(fields.cached_catalog_status),
    started_at: startedAt,
    ended_at: startedAt + (Math.abs(seconds) < YEAR_SECONDS ? Math.round(seconds * 1000) : 0),
    puppet_version: storableOrNull(fields.puppet_version),
    report_format: integerOf(fields.report_format),
    configuration_version: storableOrNull(typeof version === 'number' ? String(version) : version),
    transaction_uuid: storableOrNull(fields.transaction_uuid),
    catalog_uuid: storableOrNull(fields.catalog_uuid),
    code_id: storableOrNull(fields.code_id),
    job_id: storableOrNull(fields.job_id),
    seconds,
    resources: count('total'),
    changed: count('changed'),
    failed: count('failed') + onlyFailedToRefresh(fields),
    skipped: count('skipped'),
    out_of_sync: count('out_of_sync'),
    cause: storableOrNull(cause?.slice(0, MAX_CAUSE_LENGTH)),
    cause_digest: cause === undefined ? null : publicHash(cause.replaceAll(identity.node, '')),
  };
  return { columns, body, events: eventsOf(report, startedAt) };
}

/** Gives its ID, or nothing if a report with its hash is there already. */
export async function insertReport(
  session: Session,
  { columns, body, events }: ReportRows,
): Promise<number | undefined> {
  const [added] = await insertAll<'reports', { id: number }>(
    session,
    'reports',
    [columns],
    'on conflict (hash) do nothing returning id',
  );
  if (!added) return undefined;
  await session.sql.insertInto('report_bodies').values({ report_id: added.id, body }).execute();
  await insertAll(
    session,
    'events',
    events.map((event, position) => ({ report_id: added.id, position, ...event })),
  );
  return added.id;
}

export async function makeLatest({ sql }: Session, node: string, id: number): Promise<void> {
  await sql.updateTable('nodes').set('latest_report_id', id).where('name', '=', node).execute();
}
