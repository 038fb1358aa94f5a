/** What a thread that processes reports is given and gives back. */
import type { CompilerSettings } from '@bunraku/compiler';
import type { EnvironmentLayout } from '@bunraku/compiler/layout';
import type { LogEntry } from '@bunraku/values';

export interface ReportWorkerSettings {
  readonly compiler: CompilerSettings;
  readonly timeoutSeconds: number;
}

/** `yaml` and `logs` only read the report, for the processors that are built in. */
export type ReportJob = { readonly report: string } & (
  | { readonly kind: 'yaml' | 'logs' }
  | { readonly kind: 'ruby'; readonly name: string; readonly layouts: readonly EnvironmentLayout[] }
);

export interface ReportOutcome {
  readonly logs: readonly LogEntry[];
  readonly yaml?: string;
}
