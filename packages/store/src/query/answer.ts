/** From a request to the rows of its answer, each as JSON. */
import { readRequest, type Query, type QueryRequest, type Question } from '@bunraku/query';
import { sql } from 'kysely';
import type { StoreLocation } from '../location.ts';
import { logsOf, metricsOf, unpackBody } from '../reports/body.ts';
import type { Connection, Dialect, Fragment, Row } from './dialects/dialect.ts';
import { jsonOf, objectOf } from './dialects/json.ts';
import { REPORT_BODY } from './sources/reports.ts';
import { StatementBuilder, type Selection } from './sql/select.ts';
import { aggregateEventCounts, eventCounts } from './sql/tally.ts';

export interface Heading {
  /** The keys of each row, where the query chooses them. */
  readonly labels?: readonly string[] | undefined;
  readonly total?: number | undefined;
}

interface Plan extends Heading {
  readonly select: Fragment;
  readonly count?: Fragment;
  readonly finish?: (row: Row) => string;
}

const FROM_BODY = new Map([
  ['logs', logsOf],
  ['metrics', metricsOf],
]);

/** The SQL leaves these columns for last, and gives the report's hash as the end of the row in their place. */
function withBody(query: Query, statement: StatementBuilder, row: Fragment, selection: Selection): Plan {
  const wanted = query.columns.filter(({ expression }) => FROM_BODY.has(expression.field?.name ?? ''));
  const select = sql`select ${row} || r.hash as json, ${REPORT_BODY} as body ${selection.rows} ${selection.paging}`;
  return {
    select: statement.complete(select),
    finish({ json, body }) {
      const report = unpackBody(new Uint8Array(body!));
      const end = json.lastIndexOf('}');
      const members = wanted.map(({ label, expression }) => {
        const { name } = expression.field!;
        const data = FROM_BODY.get(name)!(report);
        return `"${label}":{"data":${data},"href":"/pdb/query/v4/reports/${json.slice(end + 1)}/${name}"}`;
      });
      return `${json.slice(0, end)}${end > 1 ? ',' : ''}${members.join()}}`;
    },
  };
}

function planOf(question: Exclude<Question, { kind: 'arrays' }>, dialect: Dialect): Plan {
  const statement = new StatementBuilder(dialect);
  const planFor = (row: Fragment, { rows, paging, columns }: Selection, grouped = false): Plan => ({
    select: statement.complete(sql`select ${row} as json ${rows} ${paging}`),
    count: statement.complete(
      sql`select cast(count(*) as text) as json from (select ${grouped ? columns[0]!.value : sql`1`} ${rows}) counted`,
    ),
  });
  if (question.kind === 'aggregate-event-counts') {
    return { select: statement.complete(aggregateEventCounts(statement, question.tallies)) };
  }
  if (question.kind === 'event-counts') {
    const selection = eventCounts(statement, question.tally);
    return planFor(selection.row, selection);
  }
  const { query } = question;
  const selection = statement.select(query);
  const grouped = query.groupBy !== undefined;
  if (question.kind === 'values') return planFor(jsonOf(dialect, selection.columns[0]!), selection, grouped);
  const members = query.columns.flatMap(({ label, expression }, index) =>
    FROM_BODY.has(expression.field?.name ?? '') ? [] : [[label, selection.columns[index]!] as const],
  );
  const row = objectOf(dialect, members);
  const plan = { ...planFor(row, selection, grouped), labels: query.columns.map(({ label }) => label) };
  return members.length === query.columns.length ? plan : { ...plan, ...withBody(query, statement, row, selection) };
}

export async function connectTo(location: StoreLocation): Promise<Connection> {
  if (location.kind === 'postgres') return (await import('./dialects/postgres.ts')).connectPostgres(location.url);
  return (await import('./dialects/sqlite.ts')).connectSqlite(location.file);
}

const BATCH_CHARACTERS = 2 ** 20;

/** Gives the heading, then the rows in batches, all from one snapshot. The last batch is returned. */
export async function* answer(
  connection: Connection,
  request: QueryRequest,
  seconds: number,
): AsyncGenerator<Heading | string[], string[]> {
  const question = readRequest(request);
  if (question.kind === 'arrays') return [question.json.slice(1, -1)];
  const snapshot = await connection.snapshot(seconds);
  try {
    const { select, count, labels, finish = ({ json }) => json } = planOf(question, snapshot.dialect);
    let total: number | undefined;
    if (request.total && count) {
      for await (const rows of snapshot.rows(count)) for (const { json } of rows) total = Number(json);
    }
    yield { labels, total };
    let [batch, characters]: [string[], number] = [[], 0];
    for await (const rows of snapshot.rows(select)) {
      for (const row of rows) {
        batch.push(finish(row));
        characters += batch.at(-1)!.length;
        if (characters < BATCH_CHARACTERS) continue;
        yield batch;
        [batch, characters] = [[], 0];
      }
    }
    return batch;
  } finally {
    await snapshot.end();
  }
}
