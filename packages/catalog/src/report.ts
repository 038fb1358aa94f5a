// Puppet's report format 12. The fields are named as on the wire, so `JSON.stringify` writes a report.
import type { LogLevel } from '@bunraku/values';

export interface ReportLog {
  readonly level: LogLevel;
  readonly message: string;
  readonly source: string;
  readonly tags: readonly string[];
  readonly time: string;
  readonly file: string | null;
  readonly line: number | null;
}

export interface ReportEvent {
  readonly audited: boolean;
  readonly property: string | null;
  readonly previous_value: unknown;
  readonly desired_value: unknown;
  readonly historical_value: unknown;
  readonly message: string;
  readonly name: string;
  readonly status: 'success' | 'failure' | 'noop' | 'audit';
  readonly time: string;
  readonly redacted: boolean | null;
  readonly corrective_change: boolean;
}

export interface ResourceStatus {
  readonly title: string;
  readonly file: string | null;
  readonly line: number | null;
  readonly resource: string;
  readonly resource_type: string;
  readonly provider_used: string | null;
  readonly containment_path: readonly string[];
  readonly evaluation_time: number | null;
  readonly tags: readonly string[];
  readonly time: string;
  readonly failed: boolean;
  readonly failed_to_restart: boolean;
  readonly changed: boolean;
  readonly out_of_sync: boolean;
  readonly skipped: boolean;
  readonly change_count: number;
  readonly out_of_sync_count: number;
  readonly events: readonly ReportEvent[];
  readonly corrective_change: boolean;
}

export interface Metric {
  readonly name: string;
  readonly label: string;
  readonly values: readonly (readonly [name: string, label: string, value: number])[];
}

/** Something that a rollback did not take back. */
export interface Leftover {
  readonly resource: string;
  /** `ran` is a command, whose effects are unknown; `kept` has been edited since the run. */
  readonly outcome: 'ran' | 'irreversible' | 'kept' | 'failed';
  readonly reason: string;
}

export interface RollbackResult {
  /** The number of the run's journal; null for a failed run that had changed nothing. */
  readonly run: number | null;
  /** Of the run that was undone. */
  readonly transaction_uuid: string | null;
  /** False if something was kept or failed, or the rollback was stopped. It can then be run again. */
  readonly complete: boolean;
  readonly restored: number;
  readonly left: readonly Leftover[];
}

/** Resources that the agent leaves alone, because the run that changed them was rolled back. */
export interface Hold {
  readonly run: number;
  readonly since: string;
  readonly resources: readonly string[];
}

export interface Report {
  readonly host: string;
  readonly time: string;
  readonly configuration_version: string | number | null;
  readonly transaction_uuid: string | null;
  readonly report_format: number;
  readonly puppet_version: string;
  readonly status: 'failed' | 'changed' | 'unchanged';
  readonly transaction_completed: boolean;
  readonly noop: boolean;
  readonly noop_pending: boolean;
  readonly environment: string;
  readonly logs: readonly ReportLog[];
  /** `resources`, `time`, `changes` and `events`. */
  readonly metrics: Readonly<Record<string, Metric>>;
  readonly resource_statuses: Readonly<Record<string, ResourceStatus>>;
  readonly corrective_change: boolean;
  readonly catalog_uuid?: string | null | undefined;
  readonly code_id?: string | null | undefined;
  readonly job_id?: string | null | undefined;
  readonly server_used?: string | null | undefined;
  readonly cached_catalog_status?: 'not_used' | 'explicitly_requested' | 'on_failure' | undefined;
  // The rest are our own, and Puppet's server ignores them.
  /** The number of the journal that the run wrote. */
  readonly journal_run?: number | undefined;
  /** Set when the run failed and `rollback_on_failure` took it back. */
  readonly rollback?: RollbackResult | undefined;
  readonly held?: readonly Hold[] | undefined;
}

/** A count or time from a report, such as `metricOf(report, 'resources', 'failed')`; 0 if it is not there. */
export const metricOf = (report: Pick<Report, 'metrics'>, group: string, name: string): number =>
  report.metrics[group]?.values.find(([key]) => key === name)?.[2] ?? 0;
