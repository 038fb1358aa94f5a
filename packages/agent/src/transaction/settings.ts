export interface JournalSettings {
  readonly statedir: string;
  /** How many runs' journals are kept. With 0, nothing is journaled. */
  readonly journalKeep: number;
  /** Of all journals together. */
  readonly journalMaxBytes: number;
}

export interface TransactionSettings extends JournalSettings {
  readonly noop: boolean;
  readonly tags: readonly string[];
  readonly skipTags: readonly string[];
  readonly ignoreSchedules: boolean;
  readonly preprocessDeferred: boolean;
  readonly dependencyRequirement: 'none_failed' | 'in_sync';
  readonly rollbackOnFailure: boolean;
  /** Marks the changes that repair drift. As in Puppet, `agent` does and `apply` does not. */
  readonly trackCorrections: boolean;
  /** Leaves alone what a rollback has put on hold. Only the agent does. */
  readonly obeysHolds: boolean;
  readonly evaltrace: boolean;
  /** Logs the stack of each error that a provider throws. */
  readonly trace: boolean;
  /** Where to write the graphs, if they are wanted. */
  readonly graphdir: string | undefined;
}
