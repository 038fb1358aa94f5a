import type { EntityName, FieldName, FieldType, Filter, Query } from '@bunraku/query';
import { sql } from 'kysely';
import type { Dialect, Fragment } from '../dialects/dialect.ts';
import { objectOf } from '../dialects/json.ts';

/** Where the rows of an entity come from. */
export interface Source<Entity extends EntityName = never> {
  readonly from: Fragment;
  readonly where?: Fragment | undefined;
  readonly fields: Readonly<Record<FieldName<Entity>, Fragment>>;
  /** The id of the fact set whose rows make up this source's documents. */
  readonly factset?: Fragment;
}

/** The statement that a source is for. */
export interface Builder {
  readonly dialect: Dialect;
  /** Names a table, which may refer to itself. */
  define(body: (self: Fragment) => Fragment): Fragment;
  /** A table with the columns `c0`, `c1` and so on. */
  subquery(query: Query): Fragment;
}

export type SourceFor<Entity extends EntityName> = (builder: Builder, query: Query) => Source<Entity>;

export const NO_TEXT = sql`cast(null as text)`;
export const NO_NUMBER = sql`cast(null as bigint)`;

/** From each field's name to its column in `table`. */
export const columns = <Name extends string>(table: string, names: Record<Name, string>): Record<Name, Fragment> =>
  Object.fromEntries(
    Object.entries<string>(names).map(([field, column]) => [field, sql.raw(`${table}.${column}`)]),
  ) as Record<Name, Fragment>;

/** For fields that are named as their columns are. */
export const sameNames = <Name extends string>(table: string, ...names: Name[]): Record<Name, Fragment> =>
  Object.fromEntries(names.map((name) => [name, sql.raw(`${table}.${name}`)])) as Record<Name, Fragment>;

export const originOf = (
  table: string,
): Record<'certname' | 'environment' | 'producer' | 'producer_timestamp', Fragment> =>
  columns(table, {
    certname: 'node',
    environment: 'environment',
    producer: 'producer',
    producer_timestamp: 'produced_at',
  });

/** The conditions that all must hold. */
export const conjunctsOf = (filter: Filter | undefined): readonly Filter[] =>
  filter?.kind === 'and' ? filter.filters : filter ? [filter] : [];

/** Whether the filter holds the field to values that it names. */
export const pins = (filter: Filter | undefined, name: string): boolean =>
  conjunctsOf(filter).some(
    (test) => (test.kind === 'among' || (test.kind === 'compare' && test.operator === '=')) && test.field.name === name,
  );

export function rowOf<Name extends string>(
  dialect: Dialect,
  fields: Readonly<Record<NoInfer<Name>, Fragment>>,
  types: Readonly<Record<Name, FieldType>>,
): Fragment {
  const names = Object.keys(types) as Name[];
  return objectOf(
    dialect,
    names.map((name) => [name, { type: types[name], value: fields[name] }]),
  );
}

/** `{ data, href }`, where `rows` is what follows `from`. */
export function childrenOf(dialect: Dialect, row: Fragment, rows: Fragment, href: Fragment): Fragment {
  const data = sql`(select '[' || string_agg(${row}, ',') || ']' from ${rows})`;
  return rowOf(dialect, { data, href: sql`'/pdb/query/v4/' || ${href}` }, { data: 'value', href: 'text' });
}
