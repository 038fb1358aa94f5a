import type { CompiledQuery, Insertable, Kysely, RawBuilder } from 'kysely';
import type { KnownRows } from './known-rows.ts';
import type { Tables } from './schema.ts';
import type { Searching } from './search.ts';

export type Sql = Kysely<Tables>;

export interface ColumnTypes {
  /** Text that is ordered by its bytes. */
  readonly name: string;
  readonly bytes: string;
  /** A primary key that is a number. */
  readonly key: string;
  /** The same, counted up by the database and never given twice. */
  readonly id: string;
  /** Follows a table that is best kept in the order of its primary key. */
  readonly clustered: string;
  /** Whether an ordinary index refuses long text. */
  readonly boundedIndexes: boolean;
}

/** Lists of any length, in a few statements that are each prepared once. */
export interface Lists {
  isAmong(column: string, values: readonly (string | number)[]): RawBuilder<boolean>;
  /** Inserts these columns of the rows. `ending` is SQL. */
  insert(table: string, columns: readonly string[], rows: readonly object[], ending: string): CompiledQuery[];
  /** An aggregate: these columns of all rows, as JSON text of arrays. It costs half as much as fetching the rows. */
  gather(columns: readonly string[]): RawBuilder<string | null>;
}

/** A database, or a transaction in it. */
export interface Session {
  readonly sql: Sql;
  readonly lists: Lists;
  /** Only for a transaction that looks rows up before it adds any, since those could yet be rolled back. */
  readonly known?: KnownRows | undefined;
}

type Transaction = <Result>(work: (transaction: Sql) => Promise<Result>) => Promise<Result>;

/** What differs between SQLite and PostgreSQL. */
export interface Database extends Session {
  readonly columnTypes: ColumnTypes;
  readonly searching: Searching;
  /** A transaction that survives a killed process, but perhaps not a power cut. It may take shared rows into use. */
  readonly sharing: Transaction;
  /** A transaction that is on disk when it resolves. */
  readonly durably: Transaction;
  /** A transaction beside which no other runs exclusively or shares rows. */
  readonly exclusively: Transaction;
  /** A transaction that only reads, and sees the database of one moment. */
  readonly frozen: Transaction;
  /** For a `sharing` transaction. Only a database that can tell whether others have written to it has this. */
  knownRows?(transaction: Sql): Promise<KnownRows>;
  /** After rows were inserted with IDs of their own, makes the table count on from the last. */
  continueIds(transaction: Sql, table: string, last: number): Promise<void>;
  /** Throws unless what is written now would be kept. */
  check(): Promise<void>;
  /** Brings the query planner's statistics up to date. */
  analyze(): Promise<unknown>;
}

const ROWS_PER_INSERT = 2000;

/** Both databases limit the size of one statement. */
export function* batches<Row>(rows: readonly Row[], size = ROWS_PER_INSERT): Generator<Row[]> {
  for (let start = 0; start < rows.length; start += size) yield rows.slice(start, start + size);
}

/** Inserts rows that all have the same columns, none of bytes, with text that is `storable`. */
export async function insertAll<Table extends keyof Tables, Returned = never>(
  { sql, lists }: Session,
  table: Table,
  rows: readonly Insertable<Tables[Table]>[],
  ending = '',
): Promise<Returned[]> {
  const returned: Returned[] = [];
  for (const batch of batches(rows)) {
    for (const insert of lists.insert(table, Object.keys(batch[0]!), batch, ending)) {
      returned.push(...(await sql.executeQuery<Returned>(insert)).rows);
    }
  }
  return returned;
}
