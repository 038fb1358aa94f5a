import { setTimeout as sleep } from 'node:timers/promises';
import type { CompiledQuery, DatabaseConnection, Driver, QueryResult } from 'kysely';
import type Libsql from 'libsql';
import { StoreFailure } from './failure.ts';

const MAX_CACHED_STATEMENTS = 200;
const MAX_LOCK_POLL_MS = 50;
const READS = /^\s*(?:select|with|explain)\b/;

function explained<Result>(work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw new StoreFailure(error);
  }
}

/** A connection with its prepared statements. */
class Handle {
  private readonly statements = new Map<string, { prepared: Libsql.Statement; givesRows: boolean }>();

  constructor(readonly connection: Libsql.Database) {}

  run<Row>({ sql, parameters }: CompiledQuery): QueryResult<Row> {
    return explained(() => {
      let statement = this.statements.get(sql);
      if (!statement) {
        const prepared = this.connection.prepare(sql);
        if (this.statements.size >= MAX_CACHED_STATEMENTS) this.statements.clear();
        this.statements.set(sql, (statement = { prepared, givesRows: prepared.columns().length > 0 }));
      }
      if (statement.givesRows) return { rows: statement.prepared.all(parameters) as Row[] };
      return { rows: [], numAffectedRows: BigInt(statement.prepared.run(parameters).changes) };
    });
  }
}

/**
 * Writes take turns on one connection, and wait for another process's lock without holding up the thread.
 * Reads have a connection of their own, and so wait for nothing.
 */
export class SqliteDriver implements Driver {
  /** Whether the last write failed, and none has succeeded since. */
  failing = false;
  private readonly reader: Handle;
  private readonly writer: Handle;
  private lastTurn: Promise<unknown> = Promise.resolve();
  private turn: { holder: DatabaseConnection; end(): void } | undefined;

  constructor(
    reader: Libsql.Database,
    writer: Libsql.Database,
    private readonly patienceMs: number,
  ) {
    this.reader = new Handle(reader);
    this.writer = new Handle(writer);
  }

  async init(): Promise<void> {}

  async acquireConnection(): Promise<DatabaseConnection> {
    const holder: DatabaseConnection = {
      executeQuery: (query) => this.execute(holder, query),
      streamQuery() {
        throw new Error('The store does not stream');
      },
    };
    return holder;
  }

  /** A serializable transaction is one that waits for the disk: SQLite has no other use for the level. */
  async beginTransaction(holder: DatabaseConnection, { isolationLevel }: { isolationLevel?: string }): Promise<void> {
    const deadline = performance.now() + this.patienceMs;
    const before = this.lastTurn;
    let end!: () => void;
    this.lastTurn = new Promise<void>((resolve) => (end = resolve));
    await before;
    try {
      await this.lock(isolationLevel === 'serializable', deadline);
    } catch (error) {
      this.failing = true;
      end();
      throw new StoreFailure(error);
    }
    this.turn = { holder, end };
  }

  async commitTransaction(): Promise<void> {
    this.write(() => explained(() => this.writer.connection.exec('commit')));
    this.failing = false;
    this.endTurn();
  }

  async rollbackTransaction(): Promise<void> {
    try {
      // SQLite has already rolled back after some errors, a full disk among them.
      if (this.writer.connection.inTransaction) explained(() => this.writer.connection.exec('rollback'));
    } finally {
      this.endTurn();
    }
  }

  async releaseConnection(): Promise<void> {}

  async destroy(): Promise<void> {
    await this.lastTurn;
    this.reader.connection.close();
    this.writer.connection.close();
  }

  private async execute<Row>(holder: DatabaseConnection, query: CompiledQuery): Promise<QueryResult<Row>> {
    if (this.turn?.holder === holder) return this.write(() => this.writer.run(query));
    if (READS.test(query.sql)) return this.reader.run(query);
    await this.beginTransaction(holder, {});
    try {
      const result = this.write(() => this.writer.run<Row>(query));
      await this.commitTransaction();
      return result;
    } catch (error) {
      await this.rollbackTransaction();
      throw error;
    }
  }

  /**
   * libsql leaves a prepared statement running when it gives up on the write lock, and until that statement is run
   * again no other write commits, though each reports success. So the lock is only ever taken through `exec`.
   */
  private async lock(durable: boolean, deadline: number): Promise<void> {
    for (let delay = 1; ; delay = Math.min(delay * 2, MAX_LOCK_POLL_MS)) {
      try {
        this.writer.connection.exec(`pragma synchronous = ${durable ? 'full' : 'normal'}; begin immediate`);
        return;
      } catch (error) {
        const isBusy = (error as { code?: string }).code?.startsWith('SQLITE_BUSY');
        if (!isBusy || performance.now() > deadline) throw error;
      }
      await sleep(delay);
    }
  }

  private write<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      this.failing = true;
      throw error;
    }
  }

  private endTurn(): void {
    this.turn?.end();
    this.turn = undefined;
  }
}
