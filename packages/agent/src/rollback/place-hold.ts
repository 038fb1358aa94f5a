import { readHolds, writeHolds, type HeldWish } from '../journal/holds.ts';
import type { Wish } from '../journal/format.ts';
import { recordedRuns, type RecordedRun } from '../journal/recorded-run.ts';

/** A wish that was another in each of so many runs in a row is taken to change by itself. */
const RESTLESS_RUNS = 3;

const wishesOf = ({ changes }: RecordedRun): Map<string, Wish> =>
  new Map(changes.flatMap(({ wish }) => (wish ? [[wish.ref, wish]] : [])));

/** Keeps the agent from making the run's changes again. False if its journal does not say what was asked. */
export function placeHold(statedir: string, recorded: RecordedRun): boolean {
  const own = wishesOf(recorded);
  if (own.size === 0) return false;
  // From the newest, which tells best what the catalog asks now.
  const history: Map<string, Wish>[] = [];
  for (const each of recordedRuns(statedir)) {
    if (each.run < recorded.run && history.length >= RESTLESS_RUNS) break;
    history.push(wishesOf(each));
  }
  const wishes = [...own.keys()].map((ref): HeldWish => {
    const recent = history.slice(0, RESTLESS_RUNS).flatMap((run) => run.get(ref) ?? []);
    const restless = new Set(recent.map((wish) => JSON.stringify(wish))).size === RESTLESS_RUNS;
    return { ...history.find((run) => run.has(ref))!.get(ref)!, restless };
  });
  const others = readHolds(statedir).filter(({ run }) => run !== recorded.run);
  writeHolds(statedir, [...others, { run: recorded.run, since: new Date().toISOString(), wishes }]);
  return true;
}
