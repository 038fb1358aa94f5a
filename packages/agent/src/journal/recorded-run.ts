import { bootId, folderOfRun, readLog, runNumbers } from './format.ts';
import type { Begun, Finished, Header, Junction } from './format.ts';
import { ABSENT } from './snapshot.ts';

export interface RecordedChange extends Begun {
  /** Undefined if the run died during the change. */
  finished?: Finished | undefined;
  undone?: boolean;
}

/** A journal as read back. */
export interface RecordedRun {
  readonly run: number;
  readonly folder: string;
  readonly header: Header;
  readonly changes: readonly RecordedChange[];
  readonly junctions: ReadonlyMap<number, Junction>;
  readonly state: 'applied' | 'killed' | 'partly rolled back' | 'rolled back';
  readonly logLength: number;
}

/** Undefined if the run has no journal, or died before its first change. */
export function readRun(statedir: string, run: number): RecordedRun | undefined {
  const folder = folderOfRun(statedir, run);
  const { entries, length } = readLog(folder);
  const header = entries[0] as Header | undefined;
  const changes = new Map<number, RecordedChange>();
  const junctions = new Map<number, Junction>();
  const seen = new Set(entries.map(({ entry }) => entry));
  for (const entry of entries) {
    if (entry.entry === 'begun') changes.set(entry.id, entry);
    else if (entry.entry === 'finished') changes.get(entry.id)!.finished = entry;
    else if (entry.entry === 'junction') junctions.set(entry.id, entry);
  }
  if (!header || changes.size === 0) return undefined;

  if (!seen.has('closed') && header.boot !== bootId()) {
    // The machine went down, so the last paths foreseen may have been created without a trace in the log.
    const known = new Set([...changes.values()].flatMap(({ undo }) => undo.map((it) => it.kind === 'path' && it.path)));
    const { paths = [], time = 0 } = entries.findLast((entry) => entry.entry === 'foreseen') ?? {};
    for (const path of paths.filter((each) => !known.has(each))) {
      const id = changes.size + 1;
      const undo = [{ kind: 'path', path, before: ABSENT } as const];
      changes.set(id, { entry: 'begun', id, time, type: 'file', title: path, undo, notifies: [] });
    }
  }
  for (const entry of entries)
    if (entry.entry === 'undone' && changes.has(entry.id)) changes.get(entry.id)!.undone = true;

  const untouched = seen.has('closed') ? 'applied' : 'killed';
  const state = seen.has('rolled-back') ? 'rolled back' : seen.has('undone') ? 'partly rolled back' : untouched;
  return { run, folder, header, changes: [...changes.values()], junctions, state, logLength: length };
}

/** The runs that changed something, from the newest. */
export function* recordedRuns(statedir: string): Generator<RecordedRun> {
  for (const run of runNumbers(statedir).reverse()) {
    const recorded = readRun(statedir, run);
    if (recorded) yield recorded;
  }
}
