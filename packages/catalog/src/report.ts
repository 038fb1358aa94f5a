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
}

/** A count or time from a report, such as `metricOf(report, 'resources', 'failed')`; 0 if it is not there. */
export const metricOf = (report: Pick<Report, 'metrics'>, group: string, name: string): number =>
  report.metrics[group]?.values.find(([key]) => key === name)?.[2] ?? 0;
