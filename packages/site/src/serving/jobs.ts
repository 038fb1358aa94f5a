/** What a server's workers are given and give back. Documents cross as text, so that only workers parse them. */
import type { CompilerSettings } from '@bunraku/compiler';
import type { PackedCatalog } from '@bunraku/store/light';
import type { LogEntry, Settled } from '@bunraku/values';
import type { CodeVersion } from '../code/version.ts';
import type { SiteNode } from '../node.ts';
import type { SourcedFile } from './sourced-files.ts';

export interface WorkerSettings {
  readonly compiler: CompilerSettings;
  /** Whether debug messages are wanted. */
  readonly debug: boolean;
}

export interface CompileJob {
  readonly kind: 'compile';
  readonly node: SiteNode;
  readonly version: CodeVersion;
  /** Whether other compiles were running when it arrived. */
  readonly underLoad: boolean;
  readonly isStatic: boolean;
}

/** Checks a facts document, and picks out the facts at `paths`. */
export interface FactsJob {
  readonly kind: 'facts';
  readonly node: Pick<SiteNode, 'name' | 'facts'>;
  readonly paths: readonly string[];
}

export type Job = CompileJob | FactsJob;

export interface FactsOutcome {
  /** JSON, by path. */
  readonly picked: string;
  /** The agent says that its run is noop. */
  readonly noop: boolean;
}

/** Given once the facts have been found sound, whether or not the compile then succeeds. */
export interface CompileOutcome extends Pick<FactsOutcome, 'noop'> {
  readonly compiled: Settled<{
    readonly packed: PackedCatalog;
    /** Ready for the wire, unless it is static and has files to describe. */
    readonly sent: { readonly gzipped: Uint8Array } | { readonly sourced: readonly SourcedFile[] };
    readonly resources: number;
  }>;
  /** The JSON of `$trusted`. */
  readonly trusted: string | undefined;
  readonly logs: readonly LogEntry[];
  readonly milliseconds: number;
}
