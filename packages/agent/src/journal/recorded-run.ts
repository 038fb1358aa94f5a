import os from 'node:os';
import { upgradeEntry } from './format-1.ts';
import { bootId, folderOfRun, readLog, runNumbers } from './format.ts';
import type { Begun, Entry, Finished, Header, Junction, PathUndo, RepeatedUndo, RolledBack } from './format.ts';
import type { Standing, StoredUndo } from './format.ts';
import { ABSENT } from './snapshot.ts';

export interface RecordedChange extends Begun {
  /** Changes that followed one another at one path share one `before`. */
  readonly undo: readonly Exclude<StoredUndo, RepeatedUndo>[];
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
  readonly standing: readonly Standing[];
  readonly state: 'applied' | 'killed' | 'partly rolled back' | 'rolled back';
  readonly rolledBack: RolledBack | undefined;
  /** If the machine went down during the run: when it came up again, at the latest. */
  readonly restartedAt: number | undefined;
  readonly logLength: number;
}

function changesIn(entries: readonly Entry[]): Map<number, RecordedChange> {
  const changes = new Map<number, RecordedChange>();
  const latest = new Map<string, PathUndo>();
  const resolve = (record: StoredUndo): Exclude<StoredUndo, RepeatedUndo> => {
    if (record.kind === 'repeated') return { ...latest.get(record.path)!, becomes: record.becomes };
    if (record.kind === 'path' && !record.metadataOnly) latest.set(record.path, record);
    return record;
  };
  for (const entry of entries) {
    if (entry.entry === 'begun') changes.set(entry.id, { ...entry, undo: entry.undo.map(resolve) });
    else if (entry.entry === 'finished') changes.get(entry.id)!.finished = entry;
  }
  return changes;
}

/** After a power cut, the last paths foreseen may have been created without a trace in the log. */
function addForeseen(changes: Map<number, RecordedChange>, entries: readonly Entry[]): void {
  const known = new Set([...changes.values()].flatMap(({ undo }) => undo.map((it) => it.kind === 'path' && it.path)));
  const { paths = [], becomes = [], time = 0 } = entries.findLast((entry) => entry.entry === 'foreseen') ?? {};
  for (const [at, path] of paths.entries()) {
    if (known.has(path)) continue;
    const id = changes.size + 1;
    const undo = [{ kind: 'path', path, before: ABSENT, becomes: becomes[at] ?? undefined } as const];
    changes.set(id, { entry: 'begun', id, time, type: 'file', title: path, undo, notifies: [] });
  }
}

/** Undefined if the run has no journal, or died before its first change. */
export function readRun(statedir: string, run: number): RecordedRun | undefined {
  const folder = folderOfRun(statedir, run);
  const { entries: stored, length } = readLog(folder);
  const header = stored[0] as Header | undefined;
  const entries = header?.format === 1 ? stored.map(upgradeEntry) : stored;
  const changes = changesIn(entries);
  if (!header || changes.size === 0) return undefined;

  const seen = new Set(entries.map(({ entry }) => entry));
  const wasCut = !seen.has('closed') && header.boot !== bootId();
  if (wasCut) addForeseen(changes, entries);
  for (const entry of entries)
    if (entry.entry === 'undone' && changes.has(entry.id)) changes.get(entry.id)!.undone = true;

  const untouched = seen.has('closed') ? 'applied' : 'killed';
  return {
    run,
    folder,
    header,
    changes: [...changes.values()],
    junctions: new Map(entries.filter((entry) => entry.entry === 'junction').map((entry) => [entry.id, entry])),
    standing: entries.filter((entry) => entry.entry === 'standing'),
    state: seen.has('rolled-back') ? 'rolled back' : seen.has('undone') ? 'partly rolled back' : untouched,
    rolledBack: entries.find((entry) => entry.entry === 'rolled-back'),
    restartedAt: wasCut ? Date.now() - os.uptime() * 1000 : undefined,
    logLength: length,
  };
}

/** The runs that changed something, from the newest. */
export function* recordedRuns(statedir: string): Generator<RecordedRun> {
  for (const run of runNumbers(statedir).reverse()) {
    const recorded = readRun(statedir, run);
    if (recorded) yield recorded;
  }
}
