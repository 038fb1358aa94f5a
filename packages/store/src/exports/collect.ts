import type { Expression, ExpressionBuilder, SelectQueryBuilder, SqlBool } from 'kysely';
import type { Sql } from '../database/database.ts';
import type { Tables } from '../database/schema.ts';
import type { FoundRecord, TermFilter, TermQuery } from './records.ts';

/** How far counting goes when choosing the rarer side of an `and`. */
const MAX_ESTIMATE = 500;

interface Lead {
  readonly terms: readonly string[];
  readonly size: number;
}

async function estimate(sql: Sql, terms: readonly string[]): Promise<number> {
  const sample = sql.selectFrom('export_terms').select('term').where('term', 'in', terms).limit(MAX_ESTIMATE);
  const counted = sql.selectFrom(sample.as('sample')).select((eb) => eb.fn.countAll<number>().as('size'));
  return (await counted.executeTakeFirstOrThrow()).size;
}

/**
 * Terms of which every match has at least one; undefined if there are none, as for a lone `!=`. Digests tell a
 * query planner nothing, so the rarer side of an `and` is found by looking.
 */
async function findLead(sql: Sql, filter: TermFilter, weigh: boolean): Promise<Lead | undefined> {
  if ('anyOf' in filter) {
    if (filter.operator === '!=' || filter.anyOf.length === 0) return undefined;
    return { terms: filter.anyOf, size: weigh ? await estimate(sql, filter.anyOf) : 0 };
  }
  const left = await findLead(sql, filter.left, weigh || filter.operator === 'and');
  const right = await findLead(sql, filter.right, weigh || filter.operator === 'and');
  if (filter.operator === 'and') return !left || (right && right.size < left.size) ? right : left;
  return left && right && { terms: [...left.terms, ...right.terms], size: left.size + right.size };
}

function condition(eb: ExpressionBuilder<Tables, 'exports'>, filter: TermFilter): Expression<SqlBool> {
  if ('left' in filter) return eb[filter.operator]([condition(eb, filter.left), condition(eb, filter.right)]);
  if (filter.anyOf.length === 0) return eb.lit(filter.operator === '!=');
  // A count, because PostgreSQL may turn EXISTS into a pass over every export that has the term.
  const matches = eb
    .selectFrom('export_terms as held')
    .select((inner) => inner.fn.countAll<number>().as('matches'))
    .whereRef('held.export_id', '=', 'exports.id')
    .where('held.term', 'in', filter.anyOf);
  return eb(matches, filter.operator === '==' ? '>' : '=', 0);
}

/** The statement that finds a collector's exports. It reads only those that have the query's rarest term. */
export async function collectStatement(
  sql: Sql,
  { type, filter, collector }: TermQuery,
): Promise<{ statement: SelectQueryBuilder<Tables, 'exports', FoundRecord> }> {
  const lead = filter && (await findLead(sql, filter, false));
  const others = sql.selectFrom('exports').select(['node as exporter', 'resource']).where('node', '!=', collector);
  const candidates = lead
    ? others.where('id', 'in', sql.selectFrom('export_terms').select('export_id').where('term', 'in', lead.terms))
    : others.where('type', '=', type);
  const exact = filter && filter.operator !== '==' ? candidates.where((eb) => condition(eb, filter)) : candidates;
  const none = filter?.operator === '==' && filter.anyOf.length === 0;
  // Wrapped, because a kysely builder refuses to be the value of a promise.
  return { statement: (none ? exact.limit(0) : exact).orderBy('node').orderBy('position') };
}
