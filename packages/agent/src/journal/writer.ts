import fs from 'node:fs';
import path from 'node:path';
import type { Catalog } from '@bunraku/catalog';
import type { RelationshipGraph, Step } from '@bunraku/catalog/graph';
import { messageOf } from '@bunraku/values';
import type { Undo } from '../providers/provider.ts';
import { inspectPath } from '../system/pinned-path.ts';
import type { Inventory } from '../transaction/inventory.ts';
import type { RunResource } from '../transaction/run-resource.ts';
import type { JournalSettings } from '../transaction/settings.ts';
import { bootId, encodeAttributes, folderOfRun, FORMAT, journalsFolder, LogFile, RESERVE_FILE } from './format.ts';
import { runNumbers, syncDirectory } from './format.ts';
import type { Begun, Entry, Junction, PathUndo, StoredResource, StoredUndo } from './format.ts';
import { fingerprint, isSame, Keeper, type Snapshot } from './snapshot.ts';

const MAX_FORESEEN = 512;
const RESERVE_BYTES = 64 * 1024;

/** A change whose undo record is on disk. */
export type Recorded = Begun;

interface OpenJournal {
  readonly run: number;
  readonly folder: string;
  readonly log: LogFile;
  readonly keeper: Keeper;
}

function stored({ type, title, sensitive }: RunResource): StoredResource {
  return { type, title, sensitive: sensitive.size > 0 ? [...sensitive] : undefined };
}

/** A change that succeeded has left the content that it announced, which need not be read back. */
function leftAt({ path: file, metadataOnly, becomes }: PathUndo, failed: boolean): Snapshot {
  if (failed || becomes === undefined) return fingerprint(file, metadataOnly);
  const found = fingerprint(file, true);
  return found.kind === 'file' ? { ...found, digest: becomes } : found;
}

/** Writes one run's journal. Nothing is created until the first change. */
export class JournalWriter {
  private journal: OpenJournal | undefined;
  private closed = false;
  private begun = 0;
  /** How many of the changes begun are known to have left everything as it was. */
  private fruitless = 0;
  private foreseen = new Set<string>();
  private readonly junctions = new Set<Step>();
  private ranks: ReadonlyMap<Step, number> | undefined;

  constructor(
    private readonly settings: JournalSettings,
    private readonly catalog: Catalog,
    private readonly graph: RelationshipGraph,
    private readonly inventory: Inventory,
  ) {}

  /**
   * Makes the undo durable, or throws, and then the change must not be made. `upcoming` lists the paths that the next
   * resources would create.
   */
  begin(
    step: Step,
    resource: RunResource,
    undo: readonly Undo[],
    upcoming?: () => Iterable<string | undefined>,
  ): Recorded | undefined {
    if (undo.length === 0 || this.settings.journalKeep === 0) return undefined;
    const { log, keeper, folder } = (this.journal ??= this.open());
    const reached = this.newJunctions(step);
    try {
      const records = undo.map((record) => this.store(record, keeper));
      const time = Date.now();
      const begun: Begun = {
        entry: 'begun',
        id: this.begun + 1,
        time,
        ...stored(resource),
        undo: records,
        notifies: this.notifiedBy(step).map(({ id }) => id),
      };
      const entries: Entry[] = [...reached.map((junction) => this.describe(junction)), begun];
      const [first] = records;
      const creates = records.length === 1 && first?.kind === 'path' && first.before.kind === 'absent';
      const isForeseen = creates && this.foreseen.has(first.path);
      const covered = isForeseen && reached.every(({ role }) => role !== 'resource');
      const paths = creates && !isForeseen && upcoming ? absentAmong(upcoming()) : [];
      if (paths.length > 0) entries.push({ entry: 'foreseen', time, paths });
      if (keeper.hasFresh) syncDirectory(folder);
      log.append(entries, { sync: !covered });
      keeper.takeFresh();
      if (paths.length > 0) this.foreseen = new Set(paths);
      for (const junction of reached) this.junctions.add(junction);
      this.begun++;
      return begun;
    } catch (error) {
      for (const file of keeper.takeFresh()) fs.rmSync(file, { force: true });
      throw error;
    }
  }

  /** Notes what the change left, by which a rollback tells whether it has been edited since. */
  finish({ id, undo }: Recorded, failed: boolean): void {
    try {
      const after = undo.map((record) => (record.kind === 'path' ? leftAt(record, failed) : null));
      const unchanged = (record: StoredUndo, at: number): boolean =>
        record.kind === 'path' && !record.before.children && isSame(record.before, after[at]!);
      if (undo.every(unchanged)) this.fruitless++;
      this.journal!.log.note({ entry: 'finished', id, failed, after });
    } catch (error) {
      this.inventory.log({ level: 'debug', message: `Could not journal the result of a change: ${messageOf(error)}` });
    }
  }

  /** Notes the parameters that a subscriber has now that its Deferred values are resolved. */
  update(step: Step): void {
    if (this.junctions.has(step)) this.journal!.log.note(this.describe(step));
  }

  /** Returns the run's number if it changed anything, and then removes the journals that are too old. */
  close(): number | undefined {
    const { journal, settings } = this;
    if (!journal || this.closed) return undefined;
    this.closed = true;
    journal.log.note({ entry: 'closed' }, { sync: true });
    journal.log.close();
    const changed = this.fruitless < this.begun;
    const obsolete = changed ? runNumbers(settings.statedir).slice(0, -settings.journalKeep) : [journal.run];
    for (const run of obsolete) fs.rmSync(folderOfRun(settings.statedir, run), { recursive: true, force: true });
    return changed ? journal.run : undefined;
  }

  private open(): OpenJournal {
    const { statedir } = this.settings;
    fs.mkdirSync(statedir, { recursive: true });
    fs.mkdirSync(journalsFolder(statedir), { recursive: true, mode: 0o700 });
    const run = (runNumbers(statedir).at(-1) ?? 0) + 1;
    const folder = folderOfRun(statedir, run);
    fs.mkdirSync(folder, { mode: 0o700 });
    let log: LogFile | undefined;
    try {
      fs.writeFileSync(path.join(folder, RESERVE_FILE), Buffer.alloc(RESERVE_BYTES), { mode: 0o600 });
      log = new LogFile(folder);
      const { environment, version } = this.catalog;
      const { libraries } = this.inventory.host;
      const started = new Date().toISOString();
      log.append([{ entry: 'header', format: FORMAT, started, boot: bootId(), environment, version, libraries }]);
      for (const directory of [folder, journalsFolder(statedir), statedir]) syncDirectory(directory);
      return { run, folder, log, keeper: new Keeper(folder) };
    } catch (error) {
      log?.close();
      fs.rmSync(folder, { recursive: true, force: true });
      throw error;
    }
  }

  private store(undo: Undo, keeper: Keeper): StoredUndo {
    if (undo.kind === 'irreversible') return undo;
    if (undo.kind === 'resource') {
      return { ...undo, before: encodeAttributes(undo.before), after: encodeAttributes(undo.after) };
    }
    const { metadataOnly, becomes } = undo;
    const before = metadataOnly ? fingerprint(undo.path, true) : keeper.keep(undo.path, undo.tree ?? false);
    return { kind: 'path', path: undo.path, before, metadataOnly, becomes };
  }

  /** The steps that take up an event from `step`. */
  private notifiedBy(step: Step): Step[] {
    return step.outgoing.flatMap(({ to, notifies }) => {
      if (!notifies) return [];
      const resource = this.inventory.resourceOf(to.resource);
      return !resource || (resource.refreshable && !resource.noop) ? to : [];
    });
  }

  private newJunctions(step: Step): Step[] {
    const reached = new Set([step]);
    for (const from of reached) for (const to of this.notifiedBy(from)) if (!this.junctions.has(to)) reached.add(to);
    return [...reached].slice(1);
  }

  private describe(step: Step): Junction {
    this.ranks ??= new Map(this.graph.order.map((each, rank) => [each, rank]));
    const resource = this.inventory.resourceOf(step.resource);
    return {
      entry: 'junction',
      id: step.id,
      rank: this.ranks.get(step)!,
      notifies: this.notifiedBy(step).map(({ id }) => id),
      resource: resource && { ...stored(resource), parameters: encodeAttributes(resource.parameters) },
    };
  }
}

function absentAmong(paths: Iterable<string | undefined>): string[] {
  const absent: string[] = [];
  let seen = 0;
  for (const file of paths) {
    if (++seen > MAX_FORESEEN) break;
    try {
      if (file !== undefined && !inspectPath(file)) absent.push(file);
    } catch {
      // That resource will meet the error, and report it, at its own turn.
    }
  }
  return absent;
}
