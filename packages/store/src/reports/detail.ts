import { fieldsOf, itemsOf, numberOf, textOf, type Fields } from './loose.ts';

export interface Change {
  readonly resource: string;
  readonly property: string | undefined;
  readonly status: string;
  readonly corrective: boolean;
  readonly message: string;
  readonly file: string | undefined;
  readonly line: number | undefined;
}

export interface LogLine {
  readonly level: string;
  readonly source: string;
  readonly message: string;
}

export interface Timing {
  readonly name: string;
  readonly seconds: number;
}

export interface ReportDetail {
  /** Why the run got no new catalog, or failed otherwise than at a resource. */
  readonly cause: string | undefined;
  /** The references of the resources that a noop run would have refreshed. */
  readonly refreshes: readonly string[];
  readonly configurationVersion: string | undefined;
  readonly changes: readonly Change[];
  /** The references of the resources that were skipped. */
  readonly skipped: readonly string[];
  readonly logs: readonly LogLine[];
  readonly timeByType: readonly Timing[];
  readonly timeByPhase: readonly Timing[];
}

/** Puppet lists these among the resource types in a report's times. */
const PHASES: ReadonlySet<string> = new Set([
  'startup_time',
  'node_retrieval',
  'plugin_sync',
  'fact_generation',
  'config_retrieval',
  'convert_catalog',
  'transaction_evaluation',
  'catalog_application',
]);

export const ERROR_LEVELS: ReadonlySet<string> = new Set(['err', 'alert', 'emerg', 'crit']);

export function causeOf(report: Fields): string | undefined {
  const hasFallenBack = report.cached_catalog_status === 'on_failure';
  if (!hasFallenBack && report.status !== 'failed') return undefined;
  if (!hasFallenBack && Object.values(fieldsOf(report.resource_statuses)).some((status) => fieldsOf(status).failed)) {
    return undefined;
  }
  const errors = itemsOf(report.logs)
    .map(fieldsOf)
    .filter(({ level }) => ERROR_LEVELS.has(level as string));
  // Errors of facts and plugins come earlier, and need not stop a run.
  const decisive = errors.find(({ message }) =>
    /^(?:Could not retrieve|Failed to apply) catalog/.test(textOf(message) ?? ''),
  );
  return textOf((decisive ?? errors[0])?.message);
}

/** Only the log tells of these. A container's line has no path as its source. */
function refreshesIn(logs: readonly LogLine[]): string[] {
  return logs
    .filter(({ source, message }) => source.startsWith('/') && message.startsWith("Would have triggered 'refresh'"))
    .map(({ source }) => source.slice([...source.matchAll(/\/[A-Z][\w:]*\[/g)].at(-1)?.index).slice(1));
}

function changesOf(resource: string, status: Fields): Change[] {
  const where = { resource, file: textOf(status.file), line: numberOf(status.line) };
  const events = itemsOf(status.events).map(fieldsOf);
  const changes = events.map((event) => ({
    ...where,
    property: textOf(event.property),
    status: textOf(event.status) ?? '',
    corrective: event.corrective_change === true,
    message: textOf(event.message) ?? '',
  }));
  if (changes.some((change) => change.status === 'failure')) return changes;
  if (status.failed !== true && status.failed_to_restart !== true) return changes;
  const message = status.failed === true ? 'Failed; see the log' : 'Failed to refresh; see the log';
  return [...changes, { ...where, property: undefined, status: 'failure', corrective: false, message }];
}

function timingsOf(report: Fields): Timing[] {
  return itemsOf(fieldsOf(fieldsOf(report.metrics).time).values)
    .map(itemsOf)
    .map(([name, , seconds]) => ({ name: textOf(name) ?? '', seconds: numberOf(seconds) ?? 0 }))
    .filter(({ name, seconds }) => name !== 'total' && seconds > 0)
    .sort((first, second) => second.seconds - first.seconds);
}

/** What is shown of a report. An event's old and new values are left out, since either may be a secret. */
export function reportDetail(document: string): ReportDetail {
  const report = fieldsOf(JSON.parse(document));
  const statuses = Object.entries(fieldsOf(report.resource_statuses));
  const timings = timingsOf(report);
  const logs = itemsOf(report.logs)
    .map(fieldsOf)
    .map((log) => ({
      level: textOf(log.level) ?? '',
      source: textOf(log.source) ?? '',
      message: textOf(log.message) ?? '',
    }));
  return {
    cause: causeOf(report),
    refreshes: refreshesIn(logs),
    configurationVersion: textOf(report.configuration_version),
    changes: statuses.flatMap(([resource, status]) => changesOf(resource, fieldsOf(status))),
    skipped: statuses.filter(([, status]) => fieldsOf(status).skipped === true).map(([resource]) => resource),
    logs,
    timeByType: timings.filter(({ name }) => !PHASES.has(name)),
    timeByPhase: timings.filter(({ name }) => PHASES.has(name)),
  };
}
