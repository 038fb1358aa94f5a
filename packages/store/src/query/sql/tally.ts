/** `/event-counts` and `/aggregate-event-counts`. */
import type { Column, Subject, Tally } from '@bunraku/query';
import { sql } from 'kysely';
import type { Fragment } from '../dialects/dialect.ts';
import { NO_TEXT, rowOf, sameNames, type Source } from '../sources/source.ts';
import type { Selection, StatementBuilder } from './select.ts';

const STATUSES = { failures: 'failure', successes: 'success', noops: 'noop', skips: 'skipped' } as const;
const COUNT_TYPES = { failures: 'number', successes: 'number', noops: 'number', skips: 'number' } as const;
const COUNTS = sameNames('t', 'failures', 'successes', 'noops', 'skips');

/** From each key of a subject to the field of events that it has. */
const SUBJECTS: Readonly<Record<Subject, Readonly<Record<string, string>>>> = {
  certname: { title: 'certname' },
  containing_class: { title: 'containing_class' },
  resource: { type: 'resource_type', title: 'resource_title' },
};

const countOf = (condition: Fragment): Fragment => sql`count(case when ${condition} then 1 end)`;

function counted(statement: StatementBuilder, { subject, countNodes, events, counts }: Tally): Selection {
  const keys = Object.values(SUBJECTS[subject]);
  const columns = ['status', 'certname', ...keys].map((name): Column => ({
    label: name,
    expression: { kind: 'field', field: { name, type: 'text', steps: [] } },
  }));
  const table = statement.subquery({ ...events, columns, groupBy: undefined });
  const groups = keys.map((_key, index) => sql.raw(`c${index + 2}`));
  const selected = [
    ...keys.map((key, index) => sql`${groups[index]} as ${sql.raw(key)}`),
    ...Object.entries(STATUSES).map(
      ([name, status]) => sql`${countOf(sql`c0 = ${sql.lit(status)}`)} as ${sql.raw(name)}`,
    ),
  ];
  const source: Source<'event_counts'> = {
    from: sql`(select ${sql.join(selected)} from ${countNodes ? sql`(select distinct * from ${table})` : table} e
      group by ${sql.join(groups)}) t`,
    fields: {
      ...COUNTS,
      certname: NO_TEXT,
      containing_class: NO_TEXT,
      resource_type: NO_TEXT,
      resource_title: NO_TEXT,
      ...sameNames('t', ...keys),
    },
  };
  return statement.select(counts, source);
}

export function eventCounts(statement: StatementBuilder, tally: Tally): { row: Fragment } & Selection {
  const { dialect } = statement;
  const keys = Object.entries(SUBJECTS[tally.subject]);
  const subject = rowOf<string>(
    dialect,
    Object.fromEntries(keys.map(([key, field]) => [key, sql.raw(`t.${field}`)])),
    Object.fromEntries(keys.map(([key]) => [key, 'text'])),
  );
  const fields = { ...COUNTS, subject, subject_type: sql.lit(tally.subject) };
  const row = rowOf(dialect, fields, { subject_type: 'text', subject: 'value', ...COUNT_TYPES });
  return { ...counted(statement, tally), row };
}

/** How many subjects have any event of each status. */
export function aggregateEventCounts(statement: StatementBuilder, tallies: readonly Tally[]): Fragment {
  const selects = tallies.map((tally) => {
    const some = Object.entries(COUNTS).map(([name, count]) => [name, countOf(sql`${count} > 0`)]);
    const fields = {
      ...(Object.fromEntries(some) as typeof COUNTS),
      total: sql`count(*)`,
      summarize_by: sql.lit(tally.subject),
    };
    const row = rowOf(statement.dialect, fields, { summarize_by: 'text', ...COUNT_TYPES, total: 'number' });
    return sql`select ${row} as json ${counted(statement, tally).rows}`;
  });
  return sql.join(selects, sql` union all `);
}
