/** What the driver remembers of a node between steps. */
export interface Notes {
  readonly kinds: readonly number[];
  /** The last report that was read, and the last from before it was served the new version. */
  read: number;
  movedAfter: number | null;
  /** When it came into its present state, or last reported. */
  since: number;
  /** Orders that have ended in its present state. */
  orders: number;
  /** What its last run of the old version did. */
  before: { failing: readonly string[]; changing: readonly string[]; isBroken: boolean };
  /** Whole runs of the new version. */
  runs: number;
  /** Runs of the new version, whole or not, that changed something. */
  changingRuns: number;
  /** Runs that gave no verdict although the server answered, and what was wrong with the last run that gave none. */
  misses: number;
  trouble: string | null;
  /** Runs that fetched the new version, and then could not reach a server. */
  outages: number;
}

export const firstNotes = (kinds: readonly number[]): Notes => ({
  kinds,
  read: 0,
  movedAfter: null,
  since: 0,
  orders: 0,
  before: { failing: [], changing: [], isBroken: false },
  runs: 0,
  changingRuns: 0,
  misses: 0,
  trouble: null,
  outages: 0,
});
