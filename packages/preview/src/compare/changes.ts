/** What differs between two catalogs, as plain data that holds no secret. */

export interface ValueChange {
  /** A parameter, a key inside one (`settings['port']`), or the file that a `source` names. */
  readonly name: string;
  /** In Puppet's notation. Absent on the side that lacks it, and where there is a patch or a secret. */
  readonly before?: string | undefined;
  readonly after?: string | undefined;
  /** The hunks of a unified diff, for text of several lines. */
  readonly patch?: readonly string[] | undefined;
  /** The value is Sensitive, or `show_diff` is off. */
  readonly hidden?: boolean | undefined;
}

export interface ResourceChange {
  readonly subject: 'resource';
  readonly action: 'added' | 'removed' | 'changed';
  readonly resource: string;
  /** It is meant for other nodes. */
  readonly exported: boolean;
  readonly file?: string | undefined;
  readonly line?: number | undefined;
  readonly values: readonly ValueChange[];
}

export interface RelationshipChange {
  readonly subject: 'relationship';
  readonly action: 'added' | 'removed';
  readonly source: string;
  readonly relation: 'before' | 'notifies' | 'contains';
  readonly target: string;
}

/** A refresh that follows if the node matches the older catalog. */
export interface Refresh {
  readonly subject: 'refresh';
  readonly resource: string;
  /** The first resource whose change or refresh reaches it. */
  readonly cause: string;
}

/** A dependency cycle in the newer catalog alone, for which an agent would apply none of it. */
export interface Cycle {
  readonly subject: 'cycle';
  /** The first is also the last. */
  readonly path: readonly string[];
}

export type Change = ResourceChange | RelationshipChange | Refresh | Cycle;
