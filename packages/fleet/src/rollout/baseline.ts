/** What a node fails at or changes anyway, which is not held against the new version. */
import type { Evidence } from './evidence.ts';
import { marksOf, NO_BASELINE, type Notes } from './notes.ts';

/** A resource that could reach nothing before either has a fault of its own. */
export const metOutage = ({ before }: Notes, run: Evidence): boolean =>
  run.lostServer || run.unreachable.some((resource) => !before.unreachable.includes(resource));

export function noteBefore(notes: Notes, run: Evidence): void {
  if (run.isNoop) return;
  const isDoubtful = metOutage(notes, run);
  if (!run.isWhole) {
    if (!isDoubtful) notes.before = { ...notes.before, isBroken: true };
    return;
  }
  // An outage may have hidden what the run before it showed.
  const earlier = isDoubtful ? notes.before : NO_BASELINE;
  const failing = run.failures.map(({ resource }) => resource);
  notes.before = {
    failing: [...new Set([...earlier.failing, ...failing])],
    changing: [...new Set([...earlier.changing, ...run.changed])],
    unreachable: run.unreachable,
    skipped: marksOf(run.skipped),
    isBroken: false,
  };
}
