export interface EventCounting {
  /** One row for each way to summarize, which are then separated by commas. */
  readonly aggregate: boolean;
  readonly summarizeBy: string;
  readonly countBy?: string | undefined;
  /** JSON */
  readonly filter?: string | undefined;
}

/** A query and all that comes with it, unchecked, as plain data. */
export interface QueryRequest {
  /** PQL, or the JSON of the array form. With an `entity` it is only ever a filter or an `extract`, in JSON. */
  readonly query?: string | undefined;
  readonly entity?: string | undefined;
  /** Fields that must have these values. */
  readonly where?: Readonly<Record<string, string>> | undefined;
  /** Otherwise the rows of inactive nodes are left out, unless the query names `node_state`. */
  readonly showInactive?: boolean | undefined;
  /** These three win over the query's own. */
  readonly orderBy?: readonly { readonly field: string; readonly descending: boolean }[] | undefined;
  readonly limit?: number | undefined;
  readonly offset?: number | undefined;
  /** Also count the rows that there are without `limit` and `offset`. */
  readonly total?: boolean | undefined;
  /** Fields that are given only when asked for. One that the entity lacks is passed over. */
  readonly extras?: readonly string[] | undefined;
  readonly lastBetween?: readonly [start: string, end: string] | undefined;
  readonly counting?: EventCounting | undefined;
  /** Answer with the query itself, as arrays. */
  readonly arraysOnly?: boolean | undefined;
}
