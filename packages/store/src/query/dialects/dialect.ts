import type { RawBuilder } from 'kysely';

export type Fragment = RawBuilder<unknown>;

/** A whole statement that selects `expression` from every row that it could be asked of. It may select more. */
export type Scope = (expression: Fragment) => Fragment;

/** A row of a statement that answers a question. */
export interface Row {
  readonly json: string;
  readonly body?: Uint8Array | ArrayBuffer | null;
}

/** What SQLite and PostgreSQL spell differently. JSON is text without spaces, and null gives null. */
export interface Dialect {
  /** An inner join, in the order written if the planner has no statistics to go by. */
  readonly join: Fragment;
  /** Ends a subquery whose columns are to be worked out once. */
  readonly fence: Fragment;
  readonly noLimit: Fragment;
  readonly bytewise: (text: Fragment) => Fragment;
  readonly oneOf: (scalar: Fragment, values: readonly (string | number)[]) => Fragment;
  /** As in `2024-02-29T09:00:00.000Z`. */
  readonly timeText: (milliseconds: Fragment) => Fragment;
  /** Null unless the text spells a number. */
  readonly numberIn: (text: Fragment) => Fragment;

  /** Gives the JSON `null` for null. */
  readonly quote: (text: Fragment) => Fragment;
  /** A string without its quotes, null for `null`, and otherwise the JSON. */
  readonly unquote: (json: Fragment) => Fragment;
  readonly member: (json: Fragment, step: string | number) => Fragment;
  readonly length: (array: Fragment) => Fragment;
  readonly hasElement: (array: Fragment, text: string) => Fragment;
  /** The members of an array or hash as a table, with each one's key as JSON and as text. */
  readonly members: (json: Fragment) => { table: Fragment; step: Fragment; key: Fragment; value: Fragment };

  readonly matches: (text: Fragment, pattern: string, scope: Scope) => Fragment;
  /** Matches a string without its quotes, and anything else as `jsonb` writes it. */
  readonly jsonMatches: (json: Fragment, pattern: string, scope: Scope) => Fragment;
  readonly elementMatches: (array: Fragment, pattern: string, scope: Scope) => Fragment;
  readonly formatTime: (milliseconds: Fragment, format: string, scope: Scope) => Fragment;
  /** These three follow `jsonb`, and are asked only of arrays and hashes. */
  readonly contains: (collection: Fragment, part: string, scope: Scope) => Fragment;
  readonly normalText: (collection: Fragment, scope: Scope) => Fragment;
  readonly sortKey: (collection: Fragment, scope: Scope) => Fragment;
}

/** A view of the store that does not change until it is ended. */
export interface Snapshot {
  readonly dialect: Dialect;
  /** In batches. */
  rows(statement: Fragment): AsyncIterable<Iterable<Row>> | Iterable<Iterable<Row>>;
  end(): Promise<void> | void;
}

export interface Connection {
  /** A database that can give up on a statement by itself does so after `seconds`. */
  snapshot(seconds: number): Promise<Snapshot> | Snapshot;
  close(): Promise<void> | void;
}
