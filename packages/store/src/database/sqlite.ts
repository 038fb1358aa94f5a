import fs from 'node:fs';
import path from 'node:path';
import { CompiledQuery, Kysely, sql as raw, SqliteAdapter, SqliteIntrospector, SqliteQueryCompiler } from 'kysely';
import Libsql from 'libsql';
import type { Database, Lists } from './database.ts';
import { StoreFailure } from './failure.ts';
import { KnownRows } from './known-rows.ts';
import { probeWriting } from './probe.ts';
import type { Tables } from './schema.ts';
import { SqliteDriver } from './sqlite-driver.ts';
import { SQLITE_SEARCHING } from './search.ts';

const LOCK_PATIENCE_MS = 15_000;
/** Without a limit, the journal stays as large as the largest transaction made it. */
const KEPT_JOURNAL_BYTES = 16 * 2 ** 20;
/** A page that many runs write goes back to the file once for each checkpoint, which also waits for the disk. */
const PAGES_PER_CHECKPOINT = 4000;
const WRITER_CACHE_KIB = 8192;
const ROWS_ANALYZED_PER_INDEX = 2000;
/** Statistics of a smaller store would have SQLite scan tables that may soon be large. */
const MIN_ANALYZED_NODES = 100;

/** Rows in one statement. Bound values cost half as much as JSON, but each count of them is prepared apart. */
const INSERT_SIZES = [32, 8, 1];

function connect(file: string, pragmas: readonly string[]): Libsql.Database {
  const connection = new Libsql(file);
  connection.exec(`pragma busy_timeout = ${LOCK_PATIENCE_MS}`);
  for (const pragma of pragmas) connection.exec(`pragma ${pragma}`);
  return connection;
}

const lists: Lists = {
  isAmong: (column, values) => raw`${raw.ref(column)} in (select value from json_each(${JSON.stringify(values)}))`,
  gather: (columns) => raw.raw(`json_group_array(json_array(${columns.join(', ')}))`),
  insert(table, columns, rows, ending) {
    const inserts: CompiledQuery[] = [];
    const tuple = `(${columns.map(() => '?').join()})`;
    let at = 0;
    for (const size of INSERT_SIZES) {
      if (at + size > rows.length) continue;
      const text = `insert into ${table} (${columns.join()}) values ${`${tuple},`.repeat(size - 1)}${tuple} ${ending}`;
      for (; at + size <= rows.length; at += size) {
        const cells: unknown[] = [];
        for (const row of rows.slice(at, at + size) as Record<string, unknown>[]) {
          for (const column of columns) cells.push(row[column] ?? null);
        }
        inserts.push(CompiledQuery.raw(text, cells));
      }
    }
    return inserts;
  },
};

export function openSqlite(file: string, patienceMs = LOCK_PATIENCE_MS): Database {
  fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o755 });
  // It will hold the CA's key. SQLite gives its journal files the same mode. An existing file is never opened
  // here, because closing it would drop the locks that this process holds on it.
  if (!fs.existsSync(file)) fs.closeSync(fs.openSync(file, 'a', 0o600));
  const { ino } = fs.statSync(file);
  const writer = connect(file, [
    'journal_mode = wal',
    'foreign_keys = on',
    `journal_size_limit = ${KEPT_JOURNAL_BYTES}`,
    `wal_autocheckpoint = ${PAGES_PER_CHECKPOINT}`,
    `cache_size = -${WRITER_CACHE_KIB}`,
    `analysis_limit = ${ROWS_ANALYZED_PER_INDEX}`,
    'busy_timeout = 0',
  ]);
  const reader = connect(file, ['query_only = on']);
  const driver = new SqliteDriver(reader, writer, patienceMs);
  const sql = new Kysely<Tables>({
    dialect: {
      createDriver: () => driver,
      createAdapter: () => new SqliteAdapter(),
      createQueryCompiler: () => new SqliteQueryCompiler(),
      createIntrospector: (database) => new SqliteIntrospector(database),
    },
  });
  const alone: Database['sharing'] = (work) => sql.transaction().execute(work);
  const known = new KnownRows();
  let knownVersion: number | undefined;
  return {
    sql,
    lists,
    searching: SQLITE_SEARCHING,
    columnTypes: {
      name: 'text',
      bytes: 'blob',
      key: 'integer primary key',
      id: 'integer primary key autoincrement',
      clustered: 'without rowid',
      boundedIndexes: false,
    },
    sharing: alone,
    // Shared rows are retired only in such a transaction, or by another connection.
    exclusively: (work) =>
      alone((transaction) => {
        known.forget();
        return work(transaction);
      }),
    async knownRows(transaction) {
      const { rows } = await raw<{ data_version: number }>`select data_version from pragma_data_version`.execute(
        transaction,
      );
      if (rows[0]!.data_version !== knownVersion) known.forget();
      knownVersion = rows[0]!.data_version;
      return known;
    },
    durably: (work) => sql.transaction().setIsolationLevel('serializable').execute(work),
    async frozen(work) {
      reader.exec('begin');
      try {
        return await work(sql);
      } finally {
        reader.exec('rollback');
      }
    },
    // SQLite does so by itself.
    continueIds: async () => {},
    async check() {
      // SQLite would go on reading and writing a file that has no name any more.
      if (fs.statSync(file, { throwIfNoEntry: false })?.ino !== ino) {
        throw new StoreFailure(`${file} has been removed or replaced`);
      }
      if (driver.failing) await probeWriting(sql);
      await sql.selectFrom('schema_version').select('version').execute();
    },
    async analyze() {
      const { nodes } = await sql
        .selectFrom('nodes')
        .select(raw<number>`count(*)`.as('nodes'))
        .executeTakeFirstOrThrow();
      if (nodes >= MIN_ANALYZED_NODES) await raw`analyze`.execute(sql);
    },
  };
}
