import type { Query } from '@bunraku/query';
import { sql } from 'kysely';
import type { Dialect, Fragment } from '../dialects/dialect.ts';
import {
  childrenOf,
  columns,
  conjunctsOf,
  NO_NUMBER,
  NO_TEXT,
  originOf,
  rowOf,
  sameNames,
  type SourceFor,
} from './source.ts';

/** Where only the latest are wanted, the nodes lead straight to them. */
function reportRows({ join }: Dialect, { filter }: Query): { from: Fragment; latest: Fragment; onlyLatest: boolean } {
  const onlyLatest = conjunctsOf(filter).some(
    (test) => test.kind === 'compare' && test.field.name === 'latest_report?' && test.value === true,
  );
  if (onlyLatest)
    return { from: sql`nodes n ${join} reports r on r.id = n.latest_report_id`, latest: sql`(1 + 0)`, onlyLatest };
  const latest = sql`case when r.id in (select latest_report_id from nodes) then 1 else 0 end`;
  return { from: sql`reports r`, latest, onlyLatest };
}

const EVENT = {
  ...sameNames('e', 'status', 'resource_type', 'resource_title', 'property', 'name', 'old_value', 'new_value'),
  ...sameNames('e', 'message', 'file', 'line', 'containment_path', 'containing_class', 'corrective_change'),
  timestamp: sql`e.happened_at`,
};

/** Logs and metrics are in it, compressed. They are added to a row after it is read. */
export const REPORT_BODY = sql`(select body from report_bodies where report_id = r.id)`;

export const reports: SourceFor<'reports'> = ({ dialect }, query) => {
  const { from, latest } = reportRows(dialect, query);
  const event = rowOf(dialect, EVENT, {
    status: 'text',
    timestamp: 'time',
    resource_type: 'text',
    resource_title: 'text',
    property: 'text',
    name: 'text',
    old_value: 'value',
    new_value: 'value',
    message: 'text',
    file: 'text',
    line: 'number',
    containment_path: 'list',
    containing_class: 'text',
    corrective_change: 'boolean',
  });
  const eventRows = sql`events e where e.report_id = r.id`;
  const fields = {
    ...originOf('r'),
    ...sameNames('r', 'hash', 'type', 'status', 'noop', 'noop_pending', 'cached_catalog_status', 'puppet_version'),
    ...sameNames(
      'r',
      'report_format',
      'configuration_version',
      'transaction_uuid',
      'catalog_uuid',
      'code_id',
      'job_id',
    ),
    ...columns('r', { start_time: 'started_at', end_time: 'ended_at', receive_time: 'received_at' }),
    corrective_change: NO_NUMBER,
    resource_events: childrenOf(dialect, event, eventRows, sql`'reports/' || r.hash || '/events'`),
    metrics: NO_TEXT,
    logs: NO_TEXT,
    'latest_report?': latest,
  };
  return { from, fields };
};

export const events: SourceFor<'events'> = ({ dialect }, query) => {
  const { from: rows, latest, onlyLatest } = reportRows(dialect, query);
  const from = sql`${rows} ${onlyLatest ? dialect.join : sql`join`} events e on e.report_id = r.id`;
  const [start, end] = query.lastBetween ?? [];
  const where =
    query.lastBetween &&
    sql`(e.report_id, e.position) in (select report_id, position from (
      select e.report_id, e.position, rank() over (
        partition by r.node, e.resource_type, e.resource_title, e.property, e.name order by e.happened_at desc) as place
      from ${from} where e.happened_at between ${start} and ${end}) ranked where place = 1)`;
  const fields = {
    ...EVENT,
    ...originOf('r'),
    ...columns('r', { report: 'hash', configuration_version: 'configuration_version' }),
    ...columns('r', { run_start_time: 'started_at', run_end_time: 'ended_at', report_receive_time: 'received_at' }),
    'latest_report?': latest,
  };
  return { from, where, fields };
};
