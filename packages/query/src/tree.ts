/** A query whose every name and type has been checked. Truth is SQL's: a comparison with null is unknown. */
import type { Value } from '@bunraku/values';
import type { EntityName, FieldType } from './entities.ts';

export type Step =
  | { readonly kind: 'key'; readonly key: string }
  | { readonly kind: 'index'; readonly index: number }
  /** Digits after a dot: a key of a hash, or an index of an array. */
  | { readonly kind: 'digits'; readonly key: string };

export interface Field {
  readonly name: string;
  readonly type: FieldType;
  /** The way into a `document`. */
  readonly steps: readonly Step[];
}

export type Operator = '=' | '<' | '<=' | '>' | '>=';

/** A value has the type of its field. A time is in milliseconds since 1970, and a pattern is PostgreSQL's. */
export type Test = { readonly field: Field } & (
  | { readonly kind: 'compare'; readonly operator: Operator; readonly value: Value }
  | { readonly kind: 'among'; readonly values: readonly Value[] }
  /** Holds if the field has all that the value has, and is never unknown. */
  | { readonly kind: 'contains'; readonly value: Value }
  | { readonly kind: 'matches'; readonly pattern: string }
  /** One pattern for each element of a path, which may also have to be a key or an index. */
  | { readonly kind: 'path-matches'; readonly elements: readonly PathPattern[] }
  | { readonly kind: 'null' }
  | { readonly kind: 'json-type'; readonly type: JsonType }
);

export interface PathPattern {
  readonly pattern: string;
  readonly type?: 'string' | 'number' | undefined;
}

export type JsonType = 'null' | 'string' | 'number' | 'boolean' | 'array' | 'object';

export type Filter =
  | Test
  | { readonly kind: 'and' | 'or'; readonly filters: readonly Filter[] }
  | { readonly kind: 'not'; readonly filter: Filter }
  | { readonly kind: 'in'; readonly fields: readonly Field[]; readonly query: Query }
  /** The row's node is deactivated or has expired. */
  | { readonly kind: 'inactive' };

export type Aggregate = 'count' | 'avg' | 'sum' | 'min' | 'max';

export type Expression =
  | { readonly kind: 'field'; readonly field: Field }
  | { readonly kind: 'to_string'; readonly field: Field; readonly format: string }
  | { readonly kind: 'aggregate'; readonly name: Aggregate; readonly field: Field | undefined };

export interface Column {
  /** Its key in a row of the answer. */
  readonly label: string;
  readonly expression: Expression;
}

export interface Order {
  readonly expression: Expression;
  readonly descending: boolean;
}

export interface Query {
  readonly entity: EntityName;
  readonly columns: readonly Column[];
  readonly filter?: Filter | undefined;
  /** Empty where all rows form one group. */
  readonly groupBy?: readonly Expression[] | undefined;
  readonly orderBy?: readonly Order[] | undefined;
  readonly limit?: number | undefined;
  readonly offset?: number | undefined;
  /** Of events: only the last of each property of each resource within these times. */
  readonly lastBetween?: readonly [number, number] | undefined;
}

export type Subject = 'certname' | 'containing_class' | 'resource';

/** Events, counted for each subject. `counts` filters and pages the counts. */
export interface Tally {
  readonly subject: Subject;
  readonly countNodes: boolean;
  readonly events: Query;
  readonly counts: Query;
}

/** What a request asks for. */
export type Question =
  | { readonly kind: 'rows'; readonly query: Query }
  /** The one column, bare. */
  | { readonly kind: 'values'; readonly query: Query }
  | { readonly kind: 'event-counts'; readonly tally: Tally }
  | { readonly kind: 'aggregate-event-counts'; readonly tallies: readonly Tally[] }
  /** The query as arrays, in JSON. */
  | { readonly kind: 'arrays'; readonly json: string };
