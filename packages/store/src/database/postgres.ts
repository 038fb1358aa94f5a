import { Kysely, PostgresDialect, sql as raw, type PostgresPoolClient } from 'kysely';
import pg from 'pg';
import type { Database } from './database.ts';
import { StoreFailure } from './failure.ts';
import type { Tables } from './schema.ts';

const CONNECT_TIMEOUT_MS = 10_000;
/** The database gives up first: pg's own time-out cancels nothing, and would leave the transaction open. */
const STATEMENT_TIMEOUT_MS = 110_000;
const QUERY_TIMEOUT_MS = 120_000;
/** Frees the rows that a server still holds locked when its machine vanishes. */
const IDLE_TRANSACTION_TIMEOUT_MS = 60_000;
/** Any number serves, as long as every server uses the same. */
const MIGRATION_LOCK = 0x62_75_6e_72;

/** The pool's own limit would also count the wait for a turn, and so fail requests that merely came in a burst. */
class ImpatientClient extends pg.Client {
  constructor(config?: pg.ClientConfig) {
    super({ ...config, connectionTimeoutMillis: CONNECT_TIMEOUT_MS });
  }
}

/** A connection that has failed is not used again: after a time-out it may still be busy, or in a transaction. */
async function borrow(pool: pg.Pool): Promise<PostgresPoolClient> {
  const client = await pool.connect().catch((error: unknown) => Promise.reject(new StoreFailure(error)));
  let failure: StoreFailure | undefined;
  async function query(text: string, parameters: unknown[]): Promise<pg.QueryResult> {
    // This also answers the rollback that follows, which closing the connection does instead.
    if (failure) throw failure;
    return client
      .query(text, parameters)
      .catch((error: unknown) => Promise.reject((failure = new StoreFailure(error))));
  }
  // Kysely's type also has an overload for cursors, which the store does not use.
  return {
    query: query as unknown as PostgresPoolClient['query'],
    release: () => client.release(failure !== undefined),
  };
}

export function openPostgres(url: string): Database {
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);
  const pool = new pg.Pool({
    connectionString: url,
    application_name: 'bunraku',
    Client: ImpatientClient,
    connectionTimeoutMillis: QUERY_TIMEOUT_MS,
    statement_timeout: STATEMENT_TIMEOUT_MS,
    query_timeout: QUERY_TIMEOUT_MS,
    idle_in_transaction_session_timeout: IDLE_TRANSACTION_TIMEOUT_MS,
    keepAlive: true,
    types,
  });
  // A lost connection fails the query that meets it, and the pool replaces it. Unheard, it would end the process.
  pool.on('error', () => {});
  pool.on('connect', (client) => client.on('error', () => {}));

  const dialect = new PostgresDialect({ pool: { connect: () => borrow(pool), end: () => pool.end() } });
  const sql = new Kysely<Tables>({ dialect });
  return {
    sql,
    // Byte order, as in SQLite, whatever the database's locale.
    columnTypes: { name: 'text collate "C"', bytes: 'bytea', clustered: '' },
    durably: (work) =>
      sql.transaction().execute(async (transaction) => {
        // A site may have switched this off for speed. Every other value waits for the disk.
        await raw`select set_config('synchronous_commit', 'on', true)
          where current_setting('synchronous_commit') = 'off'`.execute(transaction);
        return work(transaction);
      }),
    exclusively: (work) =>
      // Whatever the site's default, a server that has waited for the lock must see what the one before it did.
      sql
        .transaction()
        .setIsolationLevel('read committed')
        .execute(async (transaction) => {
          await raw`select pg_advisory_xact_lock(${MIGRATION_LOCK})`.execute(transaction);
          await work(transaction);
        }),
  };
}
