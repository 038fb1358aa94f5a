import type { Catalog, CatalogResource, Metric, Report, ReportLog, ResourceStatus } from '@bunraku/catalog';
import { LOG_LEVELS, summarizeDiagnostic, type Log, type LogEntry, type LogLevel } from '@bunraku/values';

const REPORT_FORMAT = 12;
// Puppet's `scheduled` is always 0: it marks a status that applying the resource then replaces.
const STATES = ['skipped', 'failed', 'failed_to_restart', 'restarted', 'changed', 'out_of_sync', 'scheduled'] as const;

export interface ReportIdentity {
  readonly host: string;
  /** Until a catalog names another. */
  readonly environment: string;
  readonly puppetVersion: string;
  readonly noop: boolean;
  readonly transactionUuid?: string | undefined;
  /** The least severe level of the messages that the report keeps. */
  readonly level: LogLevel;
}

/** What a transaction adds to a report. */
export interface RunResult {
  readonly statuses: readonly ResourceStatus[];
  readonly restarted: number;
  readonly completed: boolean;
  readonly generationFailed: boolean;
}

let lastMoment = 0;
let lastTimestamp = '';

/** The present in ISO 8601. Many resources share a millisecond, and so the text. */
export function timestamp(): string {
  const now = Date.now();
  if (now !== lastMoment) lastTimestamp = new Date((lastMoment = now)).toISOString();
  return lastTimestamp;
}

export const secondsSince = (start: number): number => Math.round((performance.now() - start) * 1000) / 1e6;
export const labelOf = (name: string): string => name.charAt(0).toUpperCase() + name.slice(1).replaceAll('_', ' ');

function metric(name: string, values: ReadonlyMap<string, number>): Metric {
  return { name, label: labelOf(name), values: Array.from(values, ([key, value]) => [key, labelOf(key), value]) };
}

function countsOf(result: RunResult): Record<'resources' | 'time' | 'changes' | 'events', Map<string, number>> {
  const zeros = (...names: string[]): Map<string, number> => new Map(names.map((name) => [name, 0]));
  const add = (counts: Map<string, number>, name: string, amount = 1): void => {
    counts.set(name, (counts.get(name) ?? 0) + amount);
  };
  const resources = zeros('total', ...STATES, 'corrective_change');
  const [time, changes, events] = [zeros(), zeros('total'), zeros('total', 'failure', 'success')];
  resources.set('total', result.statuses.length).set('restarted', result.restarted);
  for (const status of result.statuses) {
    if (status.evaluation_time !== null) add(time, status.resource_type.toLowerCase(), status.evaluation_time);
    if (!status.skipped && status.events.length === 0) continue;
    for (const state of ['skipped', 'failed', 'failed_to_restart', 'changed', 'out_of_sync'] as const) {
      if (status[state]) add(resources, state);
    }
    if (status.corrective_change) add(resources, 'corrective_change');
    add(changes, 'total', status.change_count);
    add(events, 'total', status.events.length);
    for (const event of status.events) add(events, event.status);
  }
  return { resources, time, changes, events };
}

/** Gathers one run's report, from before there is a catalog until it has been applied. */
export class Reporter {
  private readonly startedAt = timestamp();
  private readonly start = performance.now();
  private readonly logs: ReportLog[] = [];
  private readonly times = new Map<string, number>();
  private readonly least: number;

  constructor(
    readonly identity: ReportIdentity,
    private readonly output: Log,
  ) {
    this.least = LOG_LEVELS.indexOf(identity.level);
  }

  /** Passes an entry on, and keeps it for the report. */
  readonly log = (entry: LogEntry, about?: CatalogResource): void => {
    if (!this.wants(entry.level)) return;
    this.output(entry);
    const { level, diagnostic } = entry;
    const place = about ?? diagnostic?.place;
    this.logs.push({
      level,
      message: diagnostic ? summarizeDiagnostic(diagnostic) : entry.message,
      source: entry.source ?? 'Puppet',
      tags: about ? [level, ...about.tags] : [level],
      time: timestamp(),
      file: place?.file ?? null,
      line: place?.line ?? null,
    });
  };

  wants(level: LogLevel): boolean {
    return LOG_LEVELS.indexOf(level) >= this.least;
  }

  /** Adds to a time such as `config_retrieval` or `fact_generation`. */
  addTime(name: string, seconds: number): void {
    this.times.set(name, (this.times.get(name) ?? 0) + seconds);
  }

  /** A finished report, after something that followed the transaction has failed. */
  asUnfinished(report: Report): Report {
    return { ...report, status: 'failed', transaction_completed: false, logs: [...this.logs] };
  }

  /** Without arguments, the report of a run that failed before it could apply a catalog. */
  finish(catalog?: Catalog, result?: RunResult): Report {
    const { identity } = this;
    const statuses = result?.statuses ?? [];
    const counts = countsOf(result ?? { statuses, restarted: 0, completed: false, generationFailed: false });
    for (const [name, seconds] of this.times) counts.time.set(name, seconds);
    counts.time.set('total', secondsSince(this.start));
    const failed = !result?.completed || result.generationFailed || counts.resources.get('failed')! > 0;
    const byReference: Record<string, ResourceStatus> = {};
    for (const status of statuses) byReference[status.resource] = status;
    return {
      host: identity.host,
      time: this.startedAt,
      configuration_version: catalog?.version ?? null,
      transaction_uuid: identity.transactionUuid ?? null,
      report_format: REPORT_FORMAT,
      puppet_version: identity.puppetVersion,
      status: failed ? 'failed' : counts.changes.get('total')! > 0 ? 'changed' : 'unchanged',
      transaction_completed: result?.completed ?? false,
      noop: identity.noop,
      noop_pending: counts.events.has('noop'),
      environment: catalog?.environment ?? identity.environment,
      logs: [...this.logs],
      metrics: Object.fromEntries(Object.entries(counts).map(([name, values]) => [name, metric(name, values)])),
      resource_statuses: byReference,
      corrective_change: counts.resources.get('corrective_change')! > 0,
      catalog_uuid: catalog?.uuid ?? undefined,
      code_id: catalog?.codeId ?? undefined,
      cached_catalog_status: 'not_used',
    };
  }
}
