import fs from 'node:fs';
import path from 'node:path';
import { Kysely, SqliteDialect, type SqliteStatement } from 'kysely';
import Libsql from 'libsql';
import type { Database } from './database.ts';
import type { Tables } from './schema.ts';

const BUSY_TIMEOUT_MS = 15_000;
const MAX_CACHED_STATEMENTS = 200;

function connect(file: string): Libsql.Database {
  fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o755 });
  // It will hold the CA's key. SQLite gives its journal files the same mode. An existing file is never opened
  // here, because closing it would drop the locks that this process holds on it.
  if (!fs.existsSync(file)) fs.closeSync(fs.openSync(file, 'a', 0o600));
  const connection = new Libsql(file);
  connection.exec(`pragma busy_timeout = ${BUSY_TIMEOUT_MS}`);
  connection.exec('pragma journal_mode = wal; pragma synchronous = normal; pragma foreign_keys = on');
  return connection;
}

export function openSqlite(file: string): Database {
  const connection = connect(file);
  const statements = new Map<string, SqliteStatement>();

  function prepare(text: string): SqliteStatement {
    let statement = statements.get(text);
    if (statement) return statement;
    // A transaction that began as a reader fails at once, without waiting, if another process writes first.
    const prepared = connection.prepare(text === 'begin' ? 'begin immediate' : text);
    statement = {
      reader: prepared.columns().length > 0,
      all: (parameters) => prepared.all(parameters),
      // SQLite has already rolled back after some errors, a full disk among them.
      run: (parameters) =>
        text === 'rollback' && !connection.inTransaction
          ? { changes: 0, lastInsertRowid: 0 }
          : prepared.run(parameters),
      iterate: (parameters) => prepared.iterate(parameters),
    };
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
