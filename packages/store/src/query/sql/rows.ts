/** The rows of one source that pass a filter. */
import { depthOf, refusal, type Field, type Filter, type Query, type Step, type Test } from '@bunraku/query';
import { sql } from 'kysely';
import type { Dialect, Fragment, Scope } from '../dialects/dialect.ts';
import { identityOf, numberOf, type Typed } from '../dialects/json.ts';
import { allFacts, factsOf } from '../sources/facts.ts';
import { conjunctsOf, type Builder, type Source } from '../sources/source.ts';
import { allOf, anyOf, testOf } from './tests.ts';

export interface Statement extends Builder {
  /** Puts the tables that have been named before it. */
  complete(select: Fragment): Fragment;
}

export const isJson = ({ type }: Pick<Typed, 'type'>): boolean => type === 'value' || type === 'document';

export function typeOfColumn({ columns }: Query, index: number): Typed['type'] {
  const { expression } = columns[index]!;
  if (expression.kind !== 'aggregate') return expression.kind === 'field' ? expression.field.type : 'text';
  const { name, field } = expression;
  return (name === 'min' || name === 'max') && !isJson(field!) ? field!.type : 'number';
}

function follow({ member }: Dialect, start: Fragment, steps: readonly Step[]): Fragment {
  return steps.reduce((json, step) => {
    if (step.kind !== 'digits') return member(json, step.kind === 'key' ? step.key : step.index);
    return sql`coalesce(${member(json, step.key)}, ${member(json, Number(step.key))})`;
  }, start);
}

/** A test that needs nothing but an index or a comparison. */
const isPlain = (filter: Filter): boolean =>
  (filter.kind === 'compare' || filter.kind === 'among') && !isJson(filter.field);

export class Rows {
  readonly from: Fragment;
  readonly where: Fragment;
  readonly scope: Scope;
  private readonly dialect: Dialect;

  constructor(
    private readonly statement: Statement,
    private readonly source: Source,
    filter: Filter | undefined,
  ) {
    this.dialect = statement.dialect;
    this.from = source.from;
    const conjuncts = conjunctsOf(filter);
    const plain = conjuncts.filter(isPlain).map((each) => this.condition(each));
    if (source.where) plain.push(source.where);
    this.scope = (expression) => statement.complete(sql`select ${expression} from ${this.from} where ${allOf(plain)}`);
    this.where = allOf([...plain, ...conjuncts.filter((each) => !isPlain(each)).map((each) => this.condition(each))]);
  }

  valueOf(field: Field): Fragment {
    const fact = this.factOf(field);
    if (fact) return sql`(select ${fact.value} from ${fact.row})`;
    return follow(this.dialect, this.column(field.name), field.steps);
  }

  private column(name: string): Fragment {
    return (this.source.fields as Readonly<Record<string, Fragment>>)[name]!;
  }

  /** A dotted path into facts reads only the fact that it starts with. */
  private factOf({ name, type, steps }: Field): { name: string; row: Fragment; value: Fragment } | undefined {
    const [first, ...rest] = name === 'trusted' ? [{ kind: 'key', key: name } as const, ...steps] : steps;
    if (!this.source.factset || type !== 'document' || first?.kind !== 'key') return undefined;
    const row = sql`${factsOf(this.dialect, this.source.factset)} and f.name = ${first.key}`;
    return { name: first.key, row, value: follow(this.dialect, sql`v.value`, rest) };
  }

  private condition(filter: Filter): Fragment {
    switch (filter.kind) {
      case 'and':
      case 'or': {
        // SQLite's parser has a stack of 100, on which it keeps what comes before a bracket.
        const operands = filter.filters.toSorted((one, other) => depthOf(other) - depthOf(one));
        return (filter.kind === 'and' ? allOf : anyOf)(operands.map((each) => this.condition(each)));
      }
      case 'not':
        return sql`not (${this.condition(filter.filter)})`;
      case 'inactive':
        return sql`${this.column('certname')} in (select name from nodes where deactivated_at is not null)`;
      case 'in':
        return this.membership(filter.fields, filter.query);
      default:
        return this.test(filter);
    }
  }

  private test(test: Test): Fragment {
    const { dialect, scope, statement } = this;
    const fact = this.factOf(test.field);
    const everywhere: Scope = (expression) =>
      statement.complete(sql`select ${expression} from ${allFacts(dialect)} where f.name = ${fact!.name}`);
    const holds = fact
      ? sql`(select ${testOf({ dialect, value: fact.value, scope: everywhere }, test)} from ${fact.row})`
      : testOf({ dialect, value: this.valueOf(test.field), scope }, test);
    return test.kind === 'contains' ? sql`coalesce(${holds}, false)` : holds;
  }

  private membership(fields: readonly Field[], query: Query): Fragment {
    const { dialect, statement } = this;
    const table = statement.subquery(query);
    const inner: Scope = (expression) => statement.complete(sql`select ${expression} from ${table} q`);
    const pairs = fields.map((field, index): [Fragment, Fragment] => {
      const [own, other, type] = [this.valueOf(field), sql.raw(`q.c${index}`), typeOfColumn(query, index)];
      const scalar = (json: Fragment, like: Typed['type']): Fragment | undefined =>
        like === 'text' ? dialect.unquote(json) : like === 'number' ? numberOf(json) : undefined;
      if (isJson(field) && isJson({ type }))
        return [identityOf(dialect, own, this.scope), identityOf(dialect, other, inner)];
      if (field.type === type) return [own, other];
      if (isJson(field) && type === 'text') return [own, dialect.quote(other)];
      const [left, right] = [
        isJson(field) ? scalar(own, type) : own,
        isJson({ type }) ? scalar(other, field.type) : other,
      ];
      if (left && right && (isJson(field) || isJson({ type }))) return [left, right];
      throw refusal(
        `The field '${field.name}' cannot be compared with '${query.columns[index]!.label}', which is of another type`,
      );
    });
    return sql`(${sql.join(pairs.map(([own]) => own))}) in (select ${sql.join(pairs.map(([, other]) => other))} from ${table} q)`;
  }
}
