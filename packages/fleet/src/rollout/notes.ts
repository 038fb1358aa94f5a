import { hash } from 'node:crypto';
import { REDACTED } from '@bunraku/preview/compare';

const MAX_TARGETS = 1000;

/** Notes are read at every step, so a list of many resources is a string of short digests. One that meets by chance is rare. */
export type Marks = string;

const markOf = (resource: string): string => hash('sha256', resource, 'base64url').slice(0, 4);
export const marksOf = (resources: readonly string[]): Marks => resources.map(markOf).join('');
export const isMarked = (marks: Marks, resource: string): boolean => marks.includes(markOf(resource));

/** What a node's last run of the old version did. */
export interface Baseline {
  readonly failing: readonly string[];
  readonly unreachable: readonly string[];
  readonly changing: readonly string[];
  readonly skipped: Marks;
  readonly isBroken: boolean;
}

export const NO_BASELINE: Baseline = { failing: [], unreachable: [], changing: [], skipped: '', isBroken: false };

/** What the driver remembers of a node between steps. */
export interface Notes {
  readonly kinds: readonly number[];
  /** The resources that the new version changes; null if they are too many or have secret titles, and so any may be one. */
  readonly targets: Marks | null;
  /** Those that none of its runs has applied. While there are any, it vouches for no kind of change. */
  untried: { readonly marks: Marks; readonly named: string } | null;
  readonly isCollector: boolean;
  /** How many nodes had new exports when it passed. */
  exportersSeen: number;
  /** The `tidy` resources among its targets that have removed something. */
  tidied: readonly string[];
  /** The last report that was read, and the last from before it was served the new version. */
  read: number | null;
  movedAfter: number | null;
  /** When it came into its present state, or last reported. */
  since: number;
  /** Orders that have ended in its present state. */
  orders: number;
  before: Baseline;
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

export const firstNotes = (kinds: readonly number[], targets: readonly string[] = [], isCollector = false): Notes => ({
  kinds,
  targets:
    targets.length > MAX_TARGETS || targets.some((target) => target.includes(REDACTED)) ? null : marksOf(targets),
  untried: null,
  isCollector,
  exportersSeen: 0,
  tidied: [],
  read: null,
  movedAfter: null,
  since: 0,
  orders: 0,
  before: NO_BASELINE,
  runs: 0,
  changingRuns: 0,
  misses: 0,
  trouble: null,
  outages: 0,
});

export const isTarget = ({ targets }: Notes, resource: string): boolean =>
  targets === null || isMarked(targets, resource);

export const hasTriedAll = ({ untried }: Notes): boolean => !untried?.marks;
