import type { Kysely } from 'kysely';
import type { Tables } from './schema.ts';

export type Sql = Kysely<Tables>;

/** What differs between SQLite and PostgreSQL. */
export interface Database {
  readonly sql: Sql;
  readonly columnTypes: { readonly name: string; readonly bytes: string; readonly clustered: string };
  /** A transaction that is on disk when it resolves. Others survive a killed process, but perhaps not a power cut. */
  durably<Result>(work: (transaction: Sql) => Promise<Result>): Promise<Result>;
  /** A transaction in which no other process changes the schema. */
  exclusively(work: (transaction: Sql) => Promise<void>): Promise<void>;
}

const ROWS_PER_INSERT = 2000;

/** Both databases limit the parameters of one statement. */
export function* batches<Row>(rows: readonly Row[]): Generator<Row[]> {
  for (let start = 0; start < rows.length; start += ROWS_PER_INSERT) yield rows.slice(start, start + ROWS_PER_INSERT);
}
