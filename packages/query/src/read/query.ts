import { DiagnosticError, isArray, type Span, type Value } from '@bunraku/values';
import { usualFields, type EntityName } from '../entities.ts';
import { keepWithin, refusal } from '../limits.ts';
import type { Column, Expression, Filter, Order, Query } from '../tree.ts';
import { readColumns, readKey } from './columns.ts';
import { readEntity, readField, shown } from './field.ts';
import { readFilter } from './filter.ts';
import { depthOf, joined, leavesOf } from './logic.ts';
import { readTest } from './test.ts';

type Clause = readonly [string, ...Value[]];

const isClause = (value: Value | undefined, ...operators: string[]): value is Clause =>
  isArray(value) && operators.includes(value[0] as string);

function readCount([name, count, ...rest]: Clause, least: number): number {
  if (typeof count === 'number' && count >= least && rest.length === 0) return count;
  throw refusal(`'${name}' needs an integer of at least ${least}, not ${shown(count)}`);
}

function readOrders(entity: EntityName, columns: readonly Column[], terms: Value | undefined): Order[] {
  if (!isArray(terms)) throw refusal(`'order_by' needs a list of fields, not ${shown(terms)}`);
  keepWithin('columns', terms.length, 'The number of fields to order by');
  return terms.map((term) => {
    const [key = null, direction = 'asc'] = isArray(term) && term[0] !== 'function' ? term : [term];
    if (typeof direction !== 'string' || !/^(?:asc|desc)$/i.test(direction)) {
      throw refusal(`An order is "asc" or "desc", not ${shown(direction)}`);
    }
    return { expression: readKey(entity, columns, key), descending: direction.toLowerCase() === 'desc' };
  });
}

/** Whatever is returned or ordered by must have one value for each group. */
function grouped(query: Query): Query {
  const used = [...query.columns, ...(query.orderBy ?? [])].map(({ expression }) => expression);
  const groupBy = query.groupBy ?? (used.some(({ kind }) => kind === 'aggregate') ? [] : undefined);
  if (!groupBy) return query;
  if (groupBy.some(({ kind }) => kind === 'aggregate')) throw refusal('Rows cannot be grouped by an aggregate');
  const keys = new Set(groupBy.map((expression) => JSON.stringify(expression)));
  const loose = used.find((expression) => expression.kind !== 'aggregate' && !keys.has(JSON.stringify(expression)));
  if (loose) throw refusal(`The field '${loose.field!.name}' must be in 'group by', or inside an aggregate`);
  return { ...query, groupBy };
}

/** Reads the array form, whether it came as JSON or from PQL, and checks it. One reader serves one request. */
export class Reader {
  namesNodeState = false;
  private conditions = 0;
  private nesting = 0;

  constructor(
    private readonly places: ReadonlyMap<Value, Span>,
    private readonly extras: readonly string[] = [],
  ) {}

  /** Gives an error the place of `clause`, unless it has one. */
  within<Result>(clause: Value | undefined, read: () => Result): Result {
    try {
      return read();
    } catch (error) {
      const span = this.places.get(clause ?? null);
      throw span && error instanceof DiagnosticError ? error.locate(span) : error;
    }
  }

  /** `["from", entity, …]`. The `overrides` are paging clauses that win over its own. */
  from(clause: Value, overrides: readonly Clause[] = []): Query {
    if (!isClause(clause, 'from')) throw refusal(`The query must be PQL, or of the form ["from", entity, …]`);
    const entity = this.within(clause, () => readEntity(clause[1]));
    return this.query(entity, clause.slice(2), overrides);
  }

  /** Also takes `["extract", fields, ["select_entity", …]]`. */
  subquery(clause: Value): Query {
    keepWithin('subqueries', ++this.nesting, 'The depth of subqueries');
    const [, fields = null, select, ...groups] = isClause(clause, 'extract') ? clause : [];
    const [name, ...parts] = isArray(select) ? select : [];
    let query: Query;
    if (typeof name === 'string' && name.startsWith('select_')) {
      const paging = parts.filter((part) => isClause(part, 'limit', 'offset', 'order_by'));
      const extract = ['extract', fields, ...parts.filter((part) => !paging.includes(part as Clause)), ...groups];
      query = this.query(readEntity(name.slice('select_'.length)), [extract, ...paging]);
    } else if (isClause(clause, 'from')) {
      query = this.from(clause);
    } else {
      throw refusal(`${shown(clause)} is not a subquery: expected "from", or "extract" with "select_" and an entity`);
    }
    this.nesting--;
    return query;
  }

  query(entity: EntityName, clauses: readonly Value[], overrides: readonly Clause[] = []): Query {
    const paging = clauses.filter((clause) => isClause(clause, 'limit', 'offset', 'order_by'));
    const [body, extra] = clauses.filter((clause) => !paging.includes(clause as Clause));
    if (extra !== undefined) throw refusal(`A query has one filter, but ${shown(extra)} is a second`);
    const { columns, filter, groupBy } = this.body(entity, body);
    const read = <Result>(name: string, reading: (clause: Clause) => Result): Result | undefined => {
      const [own, again] = paging.filter(([operator]) => operator === name);
      const clause = overrides.find(([operator]) => operator === name) ?? own;
      return this.within(again ?? clause, () => {
        if (again) throw refusal(`A query may have only one '${name}'`);
        return clause && reading(clause);
      });
    };
    const orderBy = read('order_by', ([, terms]) => readOrders(entity, columns, terms));
    const limit = read('limit', (clause) => readCount(clause, 1));
    const offset = read('offset', (clause) => readCount(clause, 0));
    return grouped({ entity, columns, filter, groupBy, orderBy, limit, offset });
  }

  private body(entity: EntityName, body: Value | undefined): Pick<Query, 'columns' | 'filter' | 'groupBy'> {
    if (!isClause(body, 'extract')) {
      return { columns: readColumns(entity, usualFields(entity, this.extras)), filter: this.filter(entity, body) };
    }
    const [, fields = null, ...rest] = body;
    const names = isArray(fields) ? fields : [fields];
    const columns = this.within(fields, () =>
      readColumns(entity, names.length > 0 ? names : usualFields(entity, this.extras)),
    );
    const groups = isClause(rest.at(-1), 'group_by') ? (rest.pop() as Clause) : undefined;
    if (rest.length > 1) throw refusal(`'extract' takes fields, a filter and 'group_by', but not ${shown(rest[1])}`);
    const groupBy = this.within(groups, (): Expression[] | undefined => {
      keepWithin('columns', groups?.length ?? 0, 'The number of fields to group by');
      return groups?.slice(1).map((key) => readKey(entity, columns, key));
    });
    return { columns, filter: this.filter(entity, rest[0] ?? undefined), groupBy };
  }

  private filter(entity: EntityName, clause: Value | undefined): Filter | undefined {
    const filter = clause === undefined ? undefined : readFilter(this, entity, clause);
    const leaves = filter ? leavesOf(filter) : [];
    keepWithin('depth', filter ? depthOf(filter) : 0, 'The depth of the query');
    keepWithin('conditions', (this.conditions += leaves.length), 'The number of conditions');
    if (entity !== 'reports' || leaves.some((leaf) => 'field' in leaf && leaf.field.name === 'type')) return filter;
    // The reports of plans show only where a query names `type`.
    return joined('and', [filter, readTest('=', readField(entity, 'type'), 'agent')]);
  }
}
