/** A condition on one value, whatever row that comes from. */
import type { Operator, PathPattern, Test } from '@bunraku/query';
import { Hash, isArray, isNumeric, toJson, type Value } from '@bunraku/values';
import { sql } from 'kysely';
import type { Dialect, Fragment, Scope } from '../dialects/dialect.ts';
import { chained, collectionOnly, isOfType, numberOf, rankOf } from '../dialects/json.ts';
import { normalText } from '../dialects/jsonb.ts';

export interface Subject {
  readonly dialect: Dialect;
  readonly value: Fragment;
  readonly scope: Scope;
}

const FLAT_CONDITIONS = 50;

export const allOf = (conditions: readonly Fragment[]): Fragment =>
  conditions.length === 0 ? sql`true` : chained(conditions, sql`and`, FLAT_CONDITIONS);

export const anyOf = (conditions: readonly Fragment[]): Fragment =>
  conditions.length === 0 ? sql`false` : chained(conditions, sql`or`, FLAT_CONDITIONS);

const isCollection = (value: Value): boolean => isArray(value) || value instanceof Hash;
/** As text, so that no digit is lost. */
const number = (value: Value): Fragment => sql`cast(${toJson(value)} as numeric)`;
const scalar = (value: Value): string | number => (typeof value === 'string' ? value : Number(value));

/** A whole number may have been written either way. */
function spellings(value: Value): string[] {
  const json = toJson(value);
  const whole = isNumeric(value) && /^(-?\d+)(?:\.0)?$/.exec(json)?.[1];
  return whole ? [whole, `${whole}.0`] : [json];
}

function jsonAmong({ dialect, value: json, scope }: Subject, values: readonly Value[]): Fragment {
  const texts = values.filter((value) => !isCollection(value)).flatMap(spellings);
  const scalars = texts.length === 1 ? sql`${json} = ${texts[0]}` : dialect.oneOf(json, texts);
  const collections = values.filter(isCollection).map(normalText);
  if (collections.length === 0) return scalars;
  const normal = sql`coalesce(${dialect.normalText(collectionOnly(json), scope)}, ${json})`;
  return dialect.oneOf(normal, [...texts, ...collections]);
}

/** Values of different types are ordered by their types. */
function jsonOrder({ dialect, value: json, scope }: Subject, operator: Operator, value: Value): Fragment {
  const [literal, is] = [sql`cast(${toJson(value)} as text)`, sql.raw(operator)];
  let within = sql`0 ${is} 0`;
  if (isNumeric(value)) within = sql`${numberOf(json)} ${is} ${number(value)}`;
  if (typeof value === 'string') within = sql`${dialect.bytewise(dialect.unquote(json))} ${is} ${value}`;
  if (isCollection(value)) {
    const bound = dialect.sortKey(literal, (expression) => sql`select ${expression}`);
    within = sql`${dialect.sortKey(collectionOnly(json), scope)} ${is} ${bound}`;
  }
  return sql`case ${rankOf(json)} when ${rankOf(literal)} then ${within} else ${rankOf(json)} ${is} ${rankOf(literal)} end`;
}

function pathMatches({ dialect, value: path, scope }: Subject, elements: readonly PathPattern[]): Fragment {
  const tests = elements.flatMap(({ pattern, type }, index) => {
    const element = dialect.member(path, index);
    return [...(type ? [isOfType(element, type)] : []), dialect.matches(dialect.unquote(element), pattern, scope)];
  });
  return allOf([sql`${dialect.length(path)} = ${elements.length}`, ...tests]);
}

function jsonTest(subject: Subject, test: Test): Fragment {
  const { dialect, value: json, scope } = subject;
  switch (test.kind) {
    case 'compare':
      return test.operator === '=' ? jsonAmong(subject, [test.value]) : jsonOrder(subject, test.operator, test.value);
    case 'among':
      return jsonAmong(subject, test.values);
    case 'contains':
      if (!isCollection(test.value)) return jsonAmong(subject, [test.value]);
      return dialect.contains(collectionOnly(json), toJson(test.value), scope);
    case 'matches':
      return dialect.jsonMatches(json, test.pattern, scope);
    case 'json-type':
      return isOfType(json, test.type);
    default:
      return sql`${json} = 'null'`;
  }
}

export function testOf(subject: Subject, test: Test): Fragment {
  const { dialect, value: column, scope } = subject;
  const { type } = test.field;
  if (type === 'value' || type === 'document') return jsonTest(subject, test);
  const plain = (value: Value): string | number => (type === 'path' ? toJson(value) : scalar(value));
  switch (test.kind) {
    case 'compare':
      if (type === 'list') return dialect.hasElement(column, test.value as string);
      return sql`${column} ${sql.raw(test.operator)} ${type === 'number' ? number(test.value) : plain(test.value)}`;
    case 'among':
      if (type === 'number') return jsonAmong({ ...subject, value: sql`cast(${column} as text)` }, test.values);
      return dialect.oneOf(column, test.values.map(plain));
    case 'matches':
      if (type !== 'text') return sql`coalesce(${dialect.elementMatches(column, test.pattern, scope)}, false)`;
      return sql`coalesce(${dialect.matches(column, test.pattern, scope)}, false)`;
    case 'path-matches':
      return pathMatches(subject, test.elements);
    default:
      return sql`${column} is null`;
  }
}
