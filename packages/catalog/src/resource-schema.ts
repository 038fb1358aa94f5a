import type { CatalogResource } from './catalog.ts';

export interface AttributeSchema {
  /** A property is compared with the machine and changed; a parameter only steers. */
  readonly kind: 'property' | 'parameter';
  readonly doc?: string | undefined;
}

/** The questions that a type's rules may ask of a catalog. Types are named in lower case. */
export interface CatalogLookup {
  /** The resource that has this title, alias or namevar. */
  find(type: string, name: string): CatalogResource | undefined;
  /** Every resource of a type, in catalog order. */
  ofType(type: string): readonly CatalogResource[];
}

/** The resources that one resource follows without saying so. Undefined entries, for failed look-ups, are ignored. */
export type Autorequire = (
  resource: CatalogResource,
  catalog: CatalogLookup,
) => readonly (CatalogResource | undefined)[];

/** What compiler and agent both know of a resource type. Metaparameters are not listed. */
export interface ResourceSchema {
  /** Lower case. */
  readonly name: string;
  readonly doc?: string | undefined;
  /** In the type's own order, which is the order in which properties are synchronized. */
  readonly attributes: ReadonlyMap<string, AttributeSchema>;
  readonly namevars: readonly string[];
  /** False when two resources may share their namevars' values, as two `exec`s may share a command. */
  readonly isomorphic: boolean;
  /** The attributes that a title stands for; undefined when no title pattern matches it. */
  parseTitle(title: string): ReadonlyMap<string, string> | undefined;
  readonly autorequire?: Autorequire | undefined;
}

export const RELATIONSHIP_METAPARAMETERS = ['before', 'require', 'notify', 'subscribe'] as const;

export const METAPARAMETERS: ReadonlySet<string> = new Set([
  'noop',
  'schedule',
  'audit',
  'loglevel',
  'alias',
  'tag',
  ...RELATIONSHIP_METAPARAMETERS,
  'stage',
]);

export type RelationKind = (typeof RELATIONSHIP_METAPARAMETERS)[number];

/** A relationship that holds if the catalog has the resource. */
export interface AutomaticRelation {
  readonly kind: RelationKind;
  /** Lower case. */
  readonly type: string;
  readonly name: string;
}
