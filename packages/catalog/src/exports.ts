import type { Value } from '@bunraku/values';
import type { CatalogResource } from './catalog.ts';

/** A collector's query. `attribute` is `tag`, `title` or the name of a parameter. */
export type ExportFilter =
  | { readonly operator: '==' | '!='; readonly attribute: string; readonly value: Value }
  | { readonly operator: 'and' | 'or'; readonly left: ExportFilter; readonly right: ExportFilter };

export interface ExportQuery {
  /** Capitalized, as in a catalog. */
  readonly type: string;
  readonly filter: ExportFilter | undefined;
  /** The node being compiled, whose stored exports are about to be replaced. */
  readonly collector: string;
}

export interface StoredExport {
  readonly exporter: string;
  readonly resource: CatalogResource;
}

/** How other nodes' exports reach a compile, which is synchronous. */
export interface ExportSource {
  /** Exactly the matching exports of other active nodes, in an order that is the same every time. */
  find(query: ExportQuery): readonly StoredExport[];
}

/** An export that a compile took from another node. */
export interface CollectedExport {
  readonly exporter: string;
  readonly type: string;
  readonly title: string;
}
