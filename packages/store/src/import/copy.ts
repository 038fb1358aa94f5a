import { problem } from '@bunraku/values';
import { sql as raw } from 'kysely';
import { insertAll, type Database, type Sql } from '../database/database.ts';
import { KEYS } from '../database/schema.ts';
import type { Progress } from '../progress.ts';

type Table = keyof typeof KEYS;
type Row = Record<string, unknown>;

const TABLES = Object.keys(KEYS) as Table[];
const ROWS_PER_BATCH = 1000;
/** The tables that hold bytes, which cannot travel as JSON, and how many of their rows are held at a time. */
const BYTES: Partial<Record<Table, { column: string; rows: number }>> = {
  bucket: { column: 'content', rows: 4 },
  unreadable_documents: { column: 'content', rows: 4 },
  report_bodies: { column: 'body', rows: 200 },
};

async function countRows(sql: Sql): Promise<number> {
  let total = 0;
  for (const table of TABLES) {
    total += (
      await sql
        .selectFrom(table)
        .select(raw<number>`count(*)`.as('rows'))
        .executeTakeFirstOrThrow()
    ).rows;
  }
  return total;
}

async function* batchesOf(sql: Sql, table: Table): AsyncGenerator<Row[]> {
  const key: readonly string[] = KEYS[table];
  const columns = raw.join(key.map((column) => raw.ref(column)));
  for (let last: Row | undefined; ;) {
    const after = last ? raw`(${columns}) > (${raw.join(key.map((column) => last![column]))})` : raw`true`;
    const query = raw<Row>`select * from ${raw.table(table)} where ${after} order by ${columns}
      limit ${BYTES[table]?.rows ?? ROWS_PER_BATCH}`;
    const { rows } = await query.execute(sql);
    if (!(last = rows.at(-1))) return;
    yield rows;
  }
}

async function copyTable(
  from: Sql,
  target: Database,
  to: Sql,
  table: Table,
  advance: (rows: number) => void,
): Promise<void> {
  const bytes = BYTES[table]?.column;
  let lastId: unknown;
  for await (const rows of batchesOf(from, table)) {
    if (bytes === undefined) await insertAll({ sql: to, lists: target.lists }, table, rows as never[]);
    else
      await to
        .insertInto(table)
        .values(rows.map((row) => ({ ...row, [bytes]: Buffer.from(row[bytes] as Uint8Array) })))
        .execute();
    lastId = rows.at(-1)!.id;
    advance(rows.length);
  }
  if (typeof lastId === 'number') await target.continueIds(to, table, lastId);
}

/** Copies the source as it is at one moment, in one transaction, and counts the rows. */
export function copyRows(source: Database, target: Database, replace: boolean, progress?: Progress): Promise<number> {
  return target.exclusively(async (to) => {
    if (!replace && (await countRows(to)) > 0) {
      throw problem('store-not-empty', 'The store that would receive the copy is not empty', {
        hint: 'Give --replace to discard all that it holds, its CA included.',
      });
    }
    return source.frozen(async (from) => {
      const total = await countRows(from);
      let done = 0;
      for (const table of TABLES.toReversed()) await to.deleteFrom(table).execute();
      for (const table of TABLES)
        await copyTable(from, target, to, table, (rows) => progress?.('rows', (done += rows), total));
      return total;
    });
  });
}
