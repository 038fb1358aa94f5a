import type { Expression, Query } from '@bunraku/query';
import { sql } from 'kysely';
import type { Dialect, Fragment, Scope } from '../dialects/dialect.ts';
import { identityOf, sortKeysOf, type Typed } from '../dialects/json.ts';
import { SOURCES } from '../sources/index.ts';
import type { Source } from '../sources/source.ts';
import { isJson, Rows, typeOfColumn, type Statement } from './rows.ts';

/** A query whose columns are yet to be put into a statement. */
export interface Selection {
  readonly columns: readonly Typed[];
  /** From `from` to `group by`. */
  readonly rows: Fragment;
  /** From `order by` to `offset`. */
  readonly paging: Fragment;
}

interface Level {
  readonly rows: Fragment;
  readonly scope: Scope;
  valueOf(expression: Expression): Fragment;
}

function ungrouped(dialect: Dialect, rows: Rows): Level {
  return {
    rows: sql`from ${rows.from} where ${rows.where}`,
    scope: rows.scope,
    valueOf(expression) {
      const value = rows.valueOf(expression.field!);
      return expression.kind === 'to_string' ? dialect.formatTime(value, expression.format, rows.scope) : value;
    },
  };
}

/** What is grouped or aggregated is worked out in a subquery, where PostgreSQL can tell that two uses of it are the same. */
function grouped(statement: Statement, inner: Level, query: Query, groupBy: readonly Expression[]): Level {
  const { dialect } = statement;
  const inputOf = (expression: Expression): Expression | undefined =>
    expression.kind === 'aggregate' ? expression.field && { kind: 'field', field: expression.field } : expression;
  const used = [...groupBy, ...[...query.columns, ...(query.orderBy ?? [])].map(({ expression }) => expression)];
  const inputs = new Map(used.flatMap((each) => inputOf(each) ?? []).map((input) => [JSON.stringify(input), input]));
  const names = [...inputs.keys()];
  const columnOf = (expression: Expression): Fragment =>
    sql.raw(`g.c${names.indexOf(JSON.stringify(inputOf(expression)))}`);
  const selected = [
    sql`1 as one`,
    ...[...inputs.values()].map((input, index) => sql`${inner.valueOf(input)} as ${sql.raw(`c${index}`)}`),
  ];
  const fence = [...inputs.values()].some(({ field }) => isJson(field!)) ? dialect.fence : sql``;
  const from = sql`from (select ${sql.join(selected)} ${inner.rows} ${fence}) g`;
  const scope: Scope = (expression) => statement.complete(sql`select ${expression} ${from}`);
  const keys = groupBy.map((key) => (isJson(key.field!) ? identityOf(dialect, columnOf(key), scope) : columnOf(key)));

  function valueOf(expression: Expression): Fragment {
    if (!expression.field) return sql`count(*)`;
    const [column, json] = [columnOf(expression), isJson(expression.field)];
    if (expression.kind !== 'aggregate') return json ? sql`min(${column})` : column;
    if (expression.name === 'count') return sql`count(${json ? sql`nullif(${column}, 'null')` : column})`;
    return sql`${sql.raw(expression.name)}(${json ? dialect.numberIn(dialect.unquote(column)) : column})`;
  }

  const rows = keys.length === 0 ? from : sql`${from} group by ${sql.join(keys)}`;
  if (!query.orderBy?.length) return { rows, scope, valueOf };
  // An order is worked out from the groups, so they in turn become a table.
  const outputs = used.map((expression) => JSON.stringify(expression));
  const groups = statement.define(
    () =>
      sql`select ${sql.join(used.map((expression, index) => sql`${valueOf(expression)} as ${sql.raw(`c${index}`)}`))} ${rows}`,
  );
  return {
    rows: sql`from ${groups} o`,
    scope: (expression) => statement.complete(sql`select ${expression} from ${groups} o`),
    valueOf: (expression) => sql.raw(`o.c${outputs.indexOf(JSON.stringify(expression))}`),
  };
}

/** Null is greater than all else, as in PostgreSQL. */
function pagingOf(dialect: Dialect, level: Level, { orderBy = [], limit, offset }: Query): Fragment {
  const terms = orderBy.flatMap(({ expression, descending }) => {
    const value = level.valueOf(expression);
    const { kind, field } = expression;
    const textual = kind === 'to_string' || (kind === 'field' && ['text', 'path', 'list'].includes(field.type));
    const keys =
      kind === 'field' && isJson(field)
        ? sortKeysOf(dialect, value, level.scope)
        : [textual ? dialect.bytewise(value) : value];
    return keys.map((key) => sql`${key} ${descending ? sql`desc nulls first` : sql`asc nulls last`}`);
  });
  const order = terms.length === 0 ? sql`` : sql`order by ${sql.join(terms)}`;
  return limit === undefined && !offset ? order : sql`${order} limit ${limit ?? dialect.noLimit} offset ${offset ?? 0}`;
}

/** Builds one statement. Subqueries become named tables, so that however deep they go the SQL stays flat. */
export class StatementBuilder implements Statement {
  private readonly tables: Fragment[] = [];
  private names = 0;

  constructor(readonly dialect: Dialect) {}

  define(body: (self: Fragment) => Fragment): Fragment {
    const name = sql.raw(`q${++this.names}`);
    this.tables.push(sql`${name} as (${body(name)})`);
    return name;
  }

  complete(select: Fragment): Fragment {
    return this.tables.length === 0 ? select : sql`with recursive ${sql.join(this.tables)} ${select}`;
  }

  subquery(query: Query): Fragment {
    const { columns, rows, paging } = this.select(query);
    const named = columns.map(({ value }, index) => sql`${value} as ${sql.raw(`c${index}`)}`);
    return this.define(() => sql`select ${sql.join(named)} ${rows} ${paging}`);
  }

  select(query: Query, source: Source = SOURCES[query.entity as keyof typeof SOURCES](this, query)): Selection {
    const plain = ungrouped(this.dialect, new Rows(this, source, query.filter));
    const level = query.groupBy ? grouped(this, plain, query, query.groupBy) : plain;
    return {
      columns: query.columns.map(({ expression }, index) => ({
        type: typeOfColumn(query, index),
        value: level.valueOf(expression),
      })),
      rows: level.rows,
      paging: pagingOf(this.dialect, level, query),
    };
  }
}
