/** JSON in SQL that both databases understand. A value's first character gives its type. */
import type { FieldType, JsonType } from '@bunraku/query';
import { jsonString } from '@bunraku/values';
import { sql } from 'kysely';
import type { Dialect, Fragment, Scope } from './dialect.ts';

export interface Typed {
  readonly type: FieldType;
  readonly value: Fragment;
}

const FIRST: Readonly<Record<JsonType, string>> = {
  null: 'n',
  string: '"',
  number: '-0123456789',
  boolean: 'tf',
  array: '[',
  object: '{',
};

export function isOfType(json: Fragment, ...types: JsonType[]): Fragment {
  const characters = types.flatMap((type) => [...FIRST[type]].map((character) => sql.lit(character)));
  return sql`substr(${json}, 1, 1) in (${sql.join(characters)})`;
}

export const isCollection = (json: Fragment): Fragment => isOfType(json, 'array', 'object');

export const collectionOnly = (json: Fragment): Fragment => sql`case when ${isCollection(json)} then ${json} end`;

export const numberOf = (json: Fragment): Fragment =>
  sql`case when ${isOfType(json, 'number')} then cast(${json} as numeric) end`;

/** The order of types in `jsonb`, where an empty array comes before all else. */
export const rankOf = (json: Fragment): Fragment =>
  sql`case substr(nullif(${json}, '[]'), 1, 1) when 'n' then 1 when '"' then 2 when 'f' then 4 when 't' then 5
    when '[' then 6 when '{' then 7 else case when ${json} = '[]' then 0 when ${json} is not null then 3 end end`;

/** The same text for values that are equal: `1.0` is `1`, and the order of keys does not count. */
export const identityOf = (dialect: Dialect, json: Fragment, scope: Scope): Fragment =>
  sql`case when ${isCollection(json)} then ${dialect.normalText(collectionOnly(json), scope)}
    when ${json} like '%.0' then substr(${json}, 1, length(${json}) - 2) else ${json} end`;

export const sortKeysOf = (dialect: Dialect, json: Fragment, scope: Scope): Fragment[] => [
  rankOf(json),
  numberOf(json),
  dialect.bytewise(sql`case when ${isOfType(json, 'string')} then ${dialect.unquote(json)} end`),
  dialect.sortKey(collectionOnly(json), scope),
];

export function jsonOf(dialect: Dialect, { type, value }: Typed): Fragment {
  if (type === 'text') return dialect.quote(value);
  if (type === 'boolean') return sql`case ${value} when 1 then 'true' when 0 then 'false' else 'null' end`;
  if (type === 'time') return sql`coalesce('"' || ${dialect.timeText(value)} || '"', 'null')`;
  return sql`coalesce(${type === 'number' ? sql`cast(${value} as text)` : value}, 'null')`;
}

/** Joins in halves, since a long chain is too deep for SQLite, and copies its start many times. */
export function chained(parts: readonly Fragment[], operator: Fragment, flat: number): Fragment {
  if (parts.length <= flat) return sql`(${sql.join(parts, sql` ${operator} `)})`;
  const middle = parts.length >> 1;
  return sql`(${chained(parts.slice(0, middle), operator, flat)} ${operator} ${chained(parts.slice(middle), operator, flat)})`;
}

export function objectOf(dialect: Dialect, members: readonly (readonly [string, Typed])[]): Fragment {
  const parts = members.flatMap(([key, typed], index) => [
    sql`${`${index === 0 ? '{' : ','}${jsonString(key)}:`}`,
    jsonOf(dialect, typed),
  ]);
  return parts.length === 0 ? sql`'{}'` : chained([...parts, sql`'}'`], sql`||`, 8);
}
