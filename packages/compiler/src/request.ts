import type { Catalog, CatalogResource, Classification, CollectedExport, ExportSource } from '@bunraku/catalog';
import type { Hash, Log } from '@bunraku/values';
import type { ValueWatcher } from './watcher.ts';
import type { Provenance, QueryProvenance } from './assembly/provenance.ts';

export interface CompileRequest {
  readonly node: string;
  /** The one asked for; the classification's wins. */
  readonly environment: string;
  readonly facts: Hash;
  /** `$trusted`; by default that of a local, unauthenticated run for `node`. */
  readonly trusted?: Hash | undefined;
  /** Added to `$server_facts`, which always has `environment`, `serverimplementation` and `serverversion`. */
  readonly serverFacts?: Hash | undefined;
  readonly classification?: Classification | undefined;
  /** Without it, `<<| |>>` finds only the node's own exports. */
  readonly exports?: ExportSource | undefined;
  /** Answers PQL, or the JSON of the array form, with the JSON of its rows. Without it, `puppetdb_query` fails. */
  readonly queries?: ((query: string) => string) | undefined;
  /** Replaces the environment's main manifest, as `apply` does. The environment then need not exist. */
  readonly manifest?: { readonly path: string } | { readonly code: string } | undefined;
  /** The catalog's version; by default what `config_version` prints, else the time. */
  readonly version?: string | undefined;
  /** Lets the compile use files as they were up to a second ago. */
  readonly underLoad?: boolean | undefined;
  /**
   * By default the compile looks whether the code that earlier ones loaded has changed. For code that stands still,
   * `trust` spares it that. `drop` starts with none loaded, so that `onRead` names only what this node needs.
   */
  readonly loadedCode?: 'trust' | 'drop' | undefined;
  /** Asks for `provenance` in the result. */
  readonly explain?: boolean | undefined;
  /**
   * Told, perhaps several times, of each file or folder that the result depends on, those found missing too. A folder
   * whose names count ends with a slash. A warm compiler adds the code that it loaded for other nodes. What no path can
   * say is told as `THE_PLACE` or `ANYTHING`; the clock and chance are not told.
   */
  readonly onRead?: ((path: string) => void) | undefined;
  readonly watcher?: ValueWatcher | undefined;
  /** Receives warnings and what manifests log. */
  readonly log: Log;
}

export interface CompileResult {
  readonly catalog: Catalog;
  /** Everything declared with `@@`, for the store. */
  readonly exports: readonly CatalogResource[];
  readonly collected: readonly CollectedExport[];
  /** Every resource that was declared, virtual and exported ones too. Present under `explain`; call it before the next compile. */
  readonly provenance?: (() => readonly Provenance[]) | undefined;
  /** Present under `explain`. */
  readonly queries?: readonly QueryProvenance[] | undefined;
}
