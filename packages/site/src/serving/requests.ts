/** What a server is asked for a catalog with, and what it answers. */
import type { EnvironmentLayout } from '@bunraku/compiler/layout';
import type { LogEntry } from '@bunraku/values';
import type { SiteNode } from '../node.ts';
import type { SourcedFile } from './sourced-files.ts';

interface Request {
  readonly node: string;
  readonly environment: string;
  /** As an agent sends them; without any, the stored ones are used. */
  readonly facts: string | undefined;
  /** By which the report of a run that was rolled back takes its exports back too. */
  readonly transactionUuid: string | undefined;
  readonly jobId: string | undefined;
  readonly signal: AbortSignal;
}

/** From the node itself. */
export interface CatalogRequest extends Request, Pick<SiteNode, 'extensions'> {
  /** The agent would rather be told of another environment than be given a catalog from it. */
  readonly checkEnvironment: boolean;
  /** The agent would like a static catalog. */
  readonly wantsStatic: boolean;
  /** The digest of the content of the catalog that the agent has. */
  readonly held: string | undefined;
}

export type CatalogAnswer =
  | { readonly gzipped: Uint8Array }
  /** What precedes the content, which is the one that the agent holds. */
  | { readonly head: string }
  /** A static catalog, which still lacks the metadata of those files. */
  | { readonly json: Uint8Array; readonly sourced: readonly SourcedFile[]; readonly layout: EnvironmentLayout }
  | { readonly movedTo: string };

/** From a client that may ask for any node's catalog. */
export interface OnBehalfRequest extends Request, Pick<SiteNode, 'claimedTrust'> {
  /** Whether `environment` wins over the classifier's. */
  readonly insistsOnEnvironment?: boolean;
  /** By default nothing is kept. */
  readonly stores?: { readonly facts: boolean; readonly catalog: boolean };
  /** Whether the catalog also lists the exports that the node does not apply, as PuppetDB's copy of it does. */
  readonly withExports?: boolean;
  readonly wantsDebug?: boolean;
}

/** Such a request as a tool sends it, once it has been read. */
export interface OnBehalfDocument {
  readonly request: Omit<OnBehalfRequest, 'signal'>;
  readonly capturesLogs: boolean;
  readonly logLevel: string;
}

export interface OnBehalfAnswer {
  /** As JSON. */
  readonly catalog: string;
  readonly logs: readonly LogEntry[];
}
