import { DiagnosticError, parseJson, Source, toJson, type Value } from '@bunraku/values';
import { typeOf } from '../entities.ts';
import { keepWithin, refusal } from '../limits.ts';
import { parsePql, type Arrays } from '../pql/parse.ts';
import type { EventCounting, QueryRequest } from '../request.ts';
import type { Query, Question, Subject, Tally } from '../tree.ts';
import { readEntity, readField } from './field.ts';
import { joined, negation } from './logic.ts';
import { Reader } from './query.ts';
import { readTest } from './test.ts';
import { readTime } from './time.ts';

const SUBJECT_FIELDS: Readonly<Record<Subject, readonly string[]>> = {
  certname: ['certname'],
  containing_class: ['containing_class'],
  resource: ['resource_type', 'resource_title'],
};

function readJson(name: string, text: string): Value {
  try {
    return parseJson(new Source(name, text));
  } catch (error) {
    if (!(error instanceof DiagnosticError)) throw error;
    const { message, place } = error.diagnostic;
    throw refusal(message.replace('The text', `The ${name}`), { at: place });
  }
}

function readText({ query, entity }: QueryRequest): Arrays {
  if (query === undefined) return { root: null, places: new Map() };
  keepWithin('length', query.length, 'The length of the query');
  if (entity === undefined && !/^\s*\[/.test(query)) return parsePql(query);
  return { root: readJson('query', query), places: new Map() };
}

function pagingOf({ orderBy, limit, offset }: QueryRequest): [string, Value][] {
  const orders = orderBy?.map(({ field, descending }) => [field, descending ? 'desc' : 'asc']);
  return Object.entries({ order_by: orders, limit, offset }).flatMap(([name, value]): [string, Value][] =>
    value === undefined ? [] : [[name, value]],
  );
}

function readTallies(request: QueryRequest, counting: EventCounting, events: Query): Tally[] {
  const { aggregate, summarizeBy, countBy = 'resource', filter } = counting;
  if (countBy !== 'resource' && countBy !== 'certname') {
    throw refusal(`count_by is 'resource' or 'certname', not '${countBy}'`);
  }
  const subjects = aggregate ? [...new Set(summarizeBy.split(','))] : [summarizeBy];
  return subjects.map((name) => {
    if (!Object.hasOwn(SUBJECT_FIELDS, name)) {
      throw refusal(`summarize_by is 'certname', 'containing_class' or 'resource', not '${name}'`);
    }
    const subject = name as Subject;
    const clauses = filter === undefined ? [] : [readJson('counts_filter', filter)];
    const counts = new Reader(new Map()).query('event_counts', clauses, pagingOf(request));
    const foreign = counts.orderBy?.find(
      ({ expression: { field } }) => field?.type === 'text' && !SUBJECT_FIELDS[subject].includes(field.name),
    );
    if (foreign) throw refusal(`Counts by ${subject} cannot be ordered by '${foreign.expression.field!.name}'`);
    return { subject, countNodes: countBy === 'certname', events, counts };
  });
}

function restricted(query: Query, { where = {}, lastBetween }: QueryRequest, hideInactive: boolean): Query {
  const { entity } = query;
  const filter = joined('and', [
    ...Object.entries(where).map(([name, value]) => readTest('=', readField(entity, name), value)),
    query.filter,
    hideInactive && typeOf(entity, 'certname') ? negation({ kind: 'inactive' }) : undefined,
  ]);
  return { ...query, filter, lastBetween: lastBetween && [readTime(lastBetween[0]), readTime(lastBetween[1])] };
}

/** Throws `invalid-query` for whatever is wrong with it. */
export function readRequest(request: QueryRequest): Question {
  const { root, places } = readText(request);
  const { entity, counting } = request;
  const reader = new Reader(places, request.extras);
  const paging = counting ? [] : pagingOf(request);
  const asked =
    entity === undefined
      ? reader.from(root, paging)
      : reader.query(readEntity(entity), root === null ? [] : [root], paging);
  if (request.arraysOnly) return { kind: 'arrays', json: toJson(root) };
  const query = restricted(asked, request, !request.showInactive && !reader.namesNodeState);
  if (!counting) return { kind: query.entity === 'fact_names' ? 'values' : 'rows', query };
  const tallies = readTallies(request, counting, query);
  return counting.aggregate
    ? { kind: 'aggregate-event-counts', tallies }
    : { kind: 'event-counts', tally: tallies[0]! };
}
