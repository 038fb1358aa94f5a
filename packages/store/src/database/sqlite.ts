import fs from 'node:fs';
import path from 'node:path';
import { Kysely, SqliteDialect, type SqliteStatement } from 'kysely';
import Libsql from 'libsql';
import type { Database } from './database.ts';
import { StoreFailure } from './failure.ts';
import type { Tables } from './schema.ts';

const BUSY_TIMEOUT_MS = 15_000;
/** Without a limit, the journal stays as large as the largest transaction made it. */
const KEPT_JOURNAL_BYTES = 16 * 2 ** 20;
const MAX_CACHED_STATEMENTS = 200;

function connect(file: string): Libsql.Database {
  fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o755 });
  // It will hold the CA's key. SQLite gives its journal files the same mode. An existing file is never opened
  // here, because closing it would drop the locks that this process holds on it.
  if (!fs.existsSync(file)) fs.closeSync(fs.openSync(file, 'a', 0o600));
  const connection = new Libsql(file);
  connection.exec(`pragma busy_timeout = ${BUSY_TIMEOUT_MS}`);
  connection.exec('pragma journal_mode = wal; pragma synchronous = normal; pragma foreign_keys = on');
  connection.exec(`pragma journal_size_limit = ${KEPT_JOURNAL_BYTES}`);
  return connection;
}

function explained<Result>(work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw new StoreFailure(error);
  }
}

/**
 * libsql leaves a prepared statement running when it gives up on the write lock, and until that statement is run
 * again no other write commits, though each reports success. So the lock is only ever taken through `exec`.
 */
function statementFor(connection: Libsql.Database, text: string): SqliteStatement {
  // A transaction that began as a reader fails at once, without waiting, if another process writes first.
  const begin = (): unknown => connection.exec('begin immediate');
  // SQLite has already rolled back after some errors, a full disk among them.
  const rollBack = (): unknown => connection.inTransaction && connection.exec('rollback');
  const writes = /^(?:insert|update|delete)\b/.test(text);

  function holdingLock<Result>(work: () => Result): Result {
    if (!writes || connection.inTransaction) return work();
    begin();
    try {
      const result = work();
      connection.exec('commit');
      return result;
    } finally {
      rollBack();
    }
  }

  const prepared = explained(() => connection.prepare(text));
  return {
    reader: prepared.columns().length > 0,
    all: (parameters) => explained(() => holdingLock(() => prepared.all(parameters))),
    run: (parameters) =>
      explained(() => {
        if (text === 'begin') begin();
        else if (text === 'rollback') rollBack();
        else return holdingLock(() => prepared.run(parameters));
        return { changes: 0, lastInsertRowid: 0 };
      }),
    iterate: (parameters) => prepared.iterate(parameters),
  };
}

export function openSqlite(file: string): Database {
  const connection = connect(file);
  const statements = new Map<string, SqliteStatement>();

  function prepare(text: string): SqliteStatement {
    let statement = statements.get(text);
    if (statement) return statement;
    statement = statementFor(connection, text);
    if (statements.size >= MAX_CACHED_STATEMENTS) statements.clear();
    statements.set(text, statement);
    return statement;
  }

  const sql = new Kysely<Tables>({
    dialect: new SqliteDialect({ database: { prepare, close: () => connection.close() } }),
  });
  return {
    sql,
    columnTypes: { name: 'text', bytes: 'blob', clustered: 'without rowid' },
    durably: (work) =>
      sql.connection().execute(async (held) => {
        connection.exec('pragma synchronous = full');
        try {
          return await held.transaction().execute(work);
        } finally {
          connection.exec('pragma synchronous = normal');
        }
      }),
    exclusively: (work) => sql.transaction().execute(work),
  };
}
