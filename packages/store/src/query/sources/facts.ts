import type { Column, Field, Filter, Query } from '@bunraku/query';
import { toJson, type Value } from '@bunraku/values';
import { sql } from 'kysely';
import type { Dialect, Fragment } from '../dialects/dialect.ts';
import { isCollection, isOfType } from '../dialects/json.ts';
import {
  childrenOf,
  columns,
  conjunctsOf,
  originOf,
  rowOf,
  sameNames,
  type Builder,
  type SourceFor,
} from './source.ts';

/** What follows `from`, for the facts `f` of one fact set with their values `v`. */
export const factsOf = ({ join }: Dialect, factset: Fragment): Fragment =>
  sql`facts f ${join} fact_values v on v.id = f.value_id where f.factset_id = ${factset}`;

export const allFacts = ({ join }: Dialect): Fragment =>
  sql`factsets s ${join} facts f on f.factset_id = s.id left join fact_values v on v.id = f.value_id`;

const FACT = { ...originOf('s'), name: sql`f.name`, value: sql`v.value` };

export const facts: SourceFor<'facts'> = ({ dialect }) => ({ from: allFacts(dialect), fields: FACT });

export const factNames: SourceFor<'fact_names'> = () => ({
  from: sql`(select distinct name from facts) f`,
  fields: FACT,
});

export const inventory: SourceFor<'inventory'> = ({ dialect }) => {
  const [factset, member] = [sql`s.id`, sql`${dialect.quote(FACT.name)} || ':' || v.value`];
  const fields = {
    ...originOf('s'),
    timestamp: sql`s.received_at`,
    facts: sql`(select '{' || coalesce(string_agg(${member}, ','), '') || '}' from ${factsOf(dialect, factset)})`,
    trusted: sql`(select v.value from ${factsOf(dialect, factset)} and f.name = 'trusted')`,
  };
  return { from: sql`factsets s`, fields, factset };
};

export const factsets: SourceFor<'factsets'> = ({ dialect }) => {
  const fact = rowOf(dialect, FACT, { name: 'text', value: 'value' });
  const fields = {
    ...originOf('s'),
    ...columns('s', { timestamp: 'received_at', hash: 'hash' }),
    facts: childrenOf(dialect, fact, factsOf(dialect, sql`s.id`), sql`'factsets/' || s.node || '/facts'`),
    package_inventory: sql`'[]'`,
  };
  return { from: sql`factsets s`, fields };
};

const fieldNamed = (name: string): Field => ({ name, type: name === 'value' ? 'value' : 'text', steps: [] });
const headOf = (path: Value): string => String((path as readonly (string | number)[])[0]);

/** A filter on facts that lets through every fact with a leaf that passes `filter`. */
function onWholeFacts(filter: Filter): Filter | undefined {
  if (filter.kind === 'and' || filter.kind === 'or') {
    const filters = filter.filters.flatMap((each) => onWholeFacts(each) ?? []);
    const enough = filter.kind === 'and' ? filters.length > 0 : filters.length === filter.filters.length;
    return enough ? { kind: filter.kind, filters } : undefined;
  }
  if (!('field' in filter)) return undefined;
  if (['certname', 'environment', 'name'].includes(filter.field.name)) return filter;
  if (filter.field.name !== 'path') return undefined;
  const field = fieldNamed('name');
  if (filter.kind === 'compare') return { ...filter, field, value: headOf(filter.value) };
  if (filter.kind === 'among') return { ...filter, field, values: filter.values.map(headOf) };
  return filter.kind === 'path-matches' ? { kind: 'matches', field, pattern: filter.elements[0]!.pattern } : undefined;
}

/** A table with the name as `c0`, the value as `c1`, the node as `c2` and its environment as `c3`. */
function wholeFacts(builder: Builder, { filter }: Query): Fragment {
  const selected = ['name', 'value', 'certname', 'environment'].map((label): Column => ({
    label,
    expression: { kind: 'field', field: fieldNamed(label) },
  }));
  return builder.subquery({ entity: 'facts', columns: selected, filter: filter && onWholeFacts(filter) });
}

/** Every value within those of `facts`. The path lacks its closing bracket. */
function walk(builder: Builder, facts: Fragment): Fragment {
  const { bytewise, quote, members } = builder.dialect;
  const { table, step, key, value } = members(sql`w.value`);
  return builder.define(
    (self) => sql`
      select c0 as name, c2 as certname, c3 as environment, ${bytewise(sql`'[' || ${quote(sql`c0`)}`)} as path,
        ${bytewise(sql`c0`)} as route, 0 as depth, ${bytewise(sql`c1`)} as value from ${facts}
      union all select w.name, w.certname, w.environment, ${bytewise(sql`w.path || ',' || ${step}`)},
        ${bytewise(sql`w.route || '#~' || ${key}`)}, w.depth + 1, ${bytewise(value)}
      from ${self} w cross join ${table} where ${isCollection(sql`w.value`)}`,
  );
}

export const factContents: SourceFor<'fact_contents'> = (builder, query) => {
  const whole = wholeFacts(builder, query);
  const named = conjunctsOf(query.filter).find((test) => test.kind === 'compare' && test.field.name === 'path');
  if (named?.kind === 'compare') {
    // One leaf can be had without a walk.
    const path = named.value as readonly (string | number)[];
    const value = path.slice(1).reduce(builder.dialect.member, sql`w.c1`);
    const fields = {
      ...columns('w', { name: 'c0', certname: 'c2', environment: 'c3' }),
      path: sql`cast(${toJson([headOf(path), ...path.slice(1)])} as text)`,
      route: sql`cast(${path.join('#~')} as text)`,
      value,
    };
    return { from: sql`${whole} w`, where: sql`not ${isCollection(value)}`, fields };
  }
  const fields = { ...sameNames('w', 'name', 'certname', 'environment', 'route', 'value'), path: sql`(w.path || ']')` };
  return { from: sql`${walk(builder, whole)} w`, where: sql`not ${isCollection(fields.value)}`, fields };
};

export const factPaths: SourceFor<'fact_paths'> = (builder, query) => {
  const distinct = sql`(select distinct c0, c1, 0 as c2, 0 as c3 from ${wholeFacts(builder, query)}) d`;
  const value = sql`w.value`;
  const type = sql`case when ${isOfType(value, 'string')} then 'string' when ${isOfType(value, 'boolean')} then 'boolean'
    when ${value} = 'null' then 'null' when ${value} like '%.%' then 'float' else 'integer' end`;
  const from = sql`(select distinct name, path || ']' as path, depth, ${type} as type
    from ${walk(builder, distinct)} w where not ${isCollection(value)}) p`;
  return { from, fields: sameNames('p', 'name', 'path', 'depth', 'type') };
};
