import type { Hash, Value } from '@bunraku/values';

export type ResourceKind = 'compilable_type' | 'defined_type' | 'class' | 'unknown';

export interface CatalogResource {
  /** Capitalized in every segment: `File`, `Apache::Vhost`. */
  readonly type: string;
  readonly title: string;
  readonly tags: readonly string[];
  readonly file?: string | undefined;
  readonly line?: number | undefined;
  readonly exported: boolean;
  readonly kind: ResourceKind;
  /** As on the wire: references are strings such as `File[/a]`, and a Sensitive parameter is bare. */
  readonly parameters: ReadonlyMap<string, Value>;
  readonly sensitiveParameters: readonly string[];
}

/** Containment, between references. Ordering stays in the resources' parameters. */
export interface CatalogEdge {
  readonly source: string;
  readonly target: string;
}

/** Never changed once compiled. */
export interface Catalog {
  readonly name: string;
  readonly environment: string;
  readonly version: string | number | null;
  readonly codeId: string | null;
  readonly uuid: string | null;
  readonly tags: readonly string[];
  readonly classes: readonly string[];
  readonly resources: readonly CatalogResource[];
  readonly edges: readonly CatalogEdge[];
}

export const referenceTo = ({ type, title }: { type: string; title: string }): string => `${type}[${title}]`;

/** What a classifier says of a node. */
export interface Classification {
  readonly environment?: string | undefined;
  /** In evaluation order. `parameters` is undefined for a class listed without any. */
  readonly classes: readonly { readonly name: string; readonly parameters?: Hash | undefined }[];
  readonly parameters: Hash;
}
