/** What a server's workers are given and give back. Documents cross as text, so that only workers parse them. */
import type { CompilerSettings } from '@bunraku/compiler';
import type { EnvironmentLayout } from '@bunraku/compiler/layout';
import type { PackedCatalog } from '@bunraku/store/light';
import type { LogEntry, Settled } from '@bunraku/values';
import type { CodeVersion } from '../code/version.ts';
import type { FactsFolder } from '../facts/copies.ts';
import type { SiteNode } from '../node.ts';
import type { OnBehalfDocument } from './requests.ts';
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
  /** How the catalog is to be sent. */
  readonly form: 'gzipped' | 'static' | 'text' | 'text-with-exports';
  /** The digest of the content that the agent has. */
  readonly held?: string | undefined;
  readonly wantsDebug?: boolean | undefined;
}

/** Checks a facts document, picks out the facts at `paths`, and writes it to the folders of `copyTo`. */
export interface FactsJob {
  readonly kind: 'facts';
  readonly node: Pick<SiteNode, 'name' | 'facts'>;
  readonly paths?: readonly string[];
  readonly copyTo?: readonly FactsFolder[];
}

/** Gives the JSON of an environment's classes. */
interface ClassesJob {
  readonly kind: 'classes';
  readonly layout: EnvironmentLayout;
}

/** Reads a tool's request for a catalog. */
interface OnBehalfJob {
  readonly kind: 'on-behalf';
  readonly document: string;
}

export type Job = CompileJob | FactsJob | ClassesJob | OnBehalfJob;

export type Outcome = CompileOutcome | FactsOutcome | OnBehalfDocument | string;

/** One of these. A static catalog that has files to describe is not ready for the wire. */
export interface SentForm {
  readonly gzipped?: Uint8Array;
  /** The JSON up to the content, if the agent holds that. */
  readonly head?: string;
  readonly sourced?: readonly SourcedFile[];
  readonly text?: string;
}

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
    readonly sent: SentForm;
    readonly resources: number;
  }>;
  /** The JSON of `$trusted`. */
  readonly trusted: string | undefined;
  readonly logs: readonly LogEntry[];
  readonly milliseconds: number;
}
