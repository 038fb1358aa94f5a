import type { CollectedExport } from '@bunraku/catalog';
import type { CompilerSettings } from '@bunraku/compiler';
import type { ExportRecord } from '@bunraku/store/light';
import type { LogEntry } from '@bunraku/values';
import type { Settled } from '../pool/messages.ts';

export interface WorkerSettings {
  readonly compiler: CompilerSettings;
  /** Whether debug messages are wanted. */
  readonly debug: boolean;
}

/** Documents cross as text, so that parsing them is the worker's business. */
export interface CompileJob {
  readonly node: string;
  readonly environment: string;
  /** As the agent sent it: `{ name, values }`. */
  readonly facts: string | undefined;
  readonly classification: string | undefined;
  readonly trustedExtensions: Readonly<Record<string, string>>;
  readonly serverFacts: Readonly<Record<string, string>>;
  /** Whether other compiles were running when it arrived. */
  readonly underLoad: boolean;
}

export interface CompiledCatalog {
  /** Its JSON, gzipped. */
  readonly catalog: Uint8Array;
  readonly resources: number;
  readonly exports: readonly ExportRecord[];
  readonly collected: readonly CollectedExport[];
}

/** Given once the facts have been found sound, whether or not the compile then succeeds. */
export interface CompileOutcome {
  readonly compiled: Settled<CompiledCatalog>;
  readonly logs: readonly LogEntry[];
  readonly milliseconds: number;
}
