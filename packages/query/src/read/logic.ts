/** Builds filters flat, since tools write long lists as deep nests. Undefined is a condition that says nothing. */
import type { Value } from '@bunraku/values';
import type { Field, Filter } from '../tree.ts';

export function negation(filter: Filter | undefined): Filter | undefined {
  return filter?.kind === 'not' ? filter.filter : filter && { kind: 'not', filter };
}

/** Gathers `a = 1 or a = 2` as `a in [1, 2]`. */
function gathered(alternatives: readonly Filter[]): Filter[] {
  const lists = new Map<string, { kind: 'among'; field: Field; values: Value[] }>();
  const others: Filter[] = [];
  for (const filter of alternatives) {
    const listed = filter.kind === 'among' || (filter.kind === 'compare' && filter.operator === '=');
    if (!listed || filter.field.type === 'list' || filter.field.type === 'document') {
      others.push(filter);
      continue;
    }
    const list = lists.get(filter.field.name) ?? { kind: 'among', field: filter.field, values: [] };
    lists.set(filter.field.name, list);
    for (const value of filter.kind === 'among' ? filter.values : [filter.value]) list.values.push(value);
  }
  return [...lists.values(), ...others];
}

export function joined(kind: 'and' | 'or', operands: readonly (Filter | undefined)[]): Filter | undefined {
  const flat = operands.flatMap((filter) => (filter?.kind === kind ? filter.filters : (filter ?? [])));
  if (flat.length === 0) return operands.find((filter) => filter !== undefined);
  const filters = kind === 'or' ? gathered(flat) : flat;
  return filters.length === 1 ? filters[0] : { kind, filters };
}

const childrenOf = (filter: Filter): readonly Filter[] =>
  'filters' in filter ? filter.filters : filter.kind === 'not' ? [filter.filter] : [];

export const depthOf = (filter: Filter): number =>
  childrenOf(filter).reduce((deepest, child) => Math.max(deepest, depthOf(child) + 1), 0);

export const leavesOf = (filter: Filter): Filter[] =>
  'filters' in filter || filter.kind === 'not' ? childrenOf(filter).flatMap(leavesOf) : [filter];
