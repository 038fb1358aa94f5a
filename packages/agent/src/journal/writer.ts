import fs from 'node:fs';
import path from 'node:path';
import type { Catalog } from '@bunraku/catalog';
import type { RelationshipGraph, Step } from '@bunraku/catalog/graph';
import { messageOf } from '@bunraku/values';
import type { Creation } from '../providers/capabilities.ts';
import type { Undo } from '../providers/provider.ts';
import { inspectPath } from '../system/pinned-path.ts';
import { syncDirectory } from '../system/replace-file.ts';
import type { Inventory } from '../transaction/inventory.ts';
import type { RunResource } from '../transaction/run-resource.ts';
import type { JournalSettings } from '../transaction/settings.ts';
import { Budget } from './budget.ts';
import { Dependents } from './dependents.ts';
import { bootId, encodeAttributes, folderOfRun, FORMAT, journalsFolder, LogFile, RESERVE_FILE } from './format.ts';
import { runNumbers, storedResource } from './format.ts';
import type { Begun, Entry, PathUndo, RepeatedUndo, StoredUndo, Wish } from './format.ts';
import { wishOf } from './holds.ts';
import { ABSENT, bytesToKeep, fingerprint, isSame, Keeper, type Snapshot } from './snapshot.ts';

const MAX_FORESEEN = 512;
const RESERVE_BYTES = 64 * 1024;
const TOO_BIG = 'what it replaced or removed is larger than journal_max_size allows';

/** A change whose undo record is on disk. */
export type Recorded = Begun;

interface OpenJournal {
  readonly run: number;
  readonly folder: string;
  readonly log: LogFile;
  readonly keeper: Keeper;
  readonly budget: Budget;
}

const bytesOf = ({ log, keeper }: OpenJournal): number => RESERVE_BYTES + log.length + keeper.bytes;

/** A change that succeeded has left the content that it announced, which need not be read back. */
function leftAt(undo: PathUndo | RepeatedUndo, failed: boolean): Snapshot {
  const { path: file, becomes } = undo;
  if (failed || becomes === undefined) return fingerprint(file, undo.kind === 'path' && undo.metadataOnly);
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
  /** The files whose old content the journal has, each as the run last left it. */
  private readonly kept = new Map<string, Snapshot>();
  private readonly wishes = new Map<RunResource, Wish>();
  private readonly dependents: Dependents;

  constructor(
    private readonly settings: JournalSettings,
    private readonly catalog: Catalog,
    graph: RelationshipGraph,
    private readonly inventory: Inventory,
    private readonly transactionUuid: string | undefined,
  ) {
    this.dependents = new Dependents(graph, inventory);
  }

  /**
   * Makes the undo durable, or throws, and then the change must not be made. `upcoming` lists what the next resources
   * would create. An incidental change, such as a refresh, follows from others, so a rollback does not hold its resource.
   */
  async begin(
    step: Step,
    resource: RunResource,
    undo: readonly Undo[],
    { upcoming, isIncidental }: { upcoming?: () => Iterable<Creation | undefined>; isIncidental?: boolean } = {},
  ): Promise<Recorded | undefined> {
    if (undo.length === 0 || resource.unjournaled || this.settings.journalKeep === 0) return undefined;
    const wish = isIncidental ? undefined : await this.wishOf(resource.origin);
    const dependents = await this.dependents.of(step);
    const journal = (this.journal ??= this.open());
    const { log, keeper, folder } = journal;
    try {
      const records = undo.map((record) => this.store(record, resource, journal));
      const time = Date.now();
      const notifies = this.dependents.notifiedBy(step).map(({ id }) => id);
      const id = this.begun + 1;
      const begun: Begun = { entry: 'begun', id, time, ...storedResource(resource), undo: records, notifies, wish };
      const entries: Entry[] = [...dependents.entries, begun];
      const [first] = records;
      const creates = records.length === 1 && first?.kind === 'path' && first.before.kind === 'absent';
      const isForeseen = creates && this.foreseen.has(first.path);
      const covered = isForeseen && dependents.entries.every((it) => it.entry === 'junction' && !it.resource);
      const next = creates && !isForeseen && upcoming ? absentAmong(upcoming()) : [];
      const paths = next.map((it) => it.path);
      if (next.length > 0)
        entries.push({ entry: 'foreseen', time, paths, becomes: next.map((it) => it.becomes ?? null) });
      if (keeper.hasFresh) syncDirectory(folder);
      log.append(entries, { sync: !covered });
      keeper.confirm();
      if (next.length > 0) this.foreseen = new Set(paths);
      dependents.written();
      this.begun++;
      return begun;
    } catch (error) {
      keeper.abandon();
      throw error;
    }
  }

  /** Notes what the change left, by which a rollback tells whether it has been edited since. */
  finish({ id, undo }: Recorded, failed: boolean): void {
    try {
      const after = undo.map((record) => ('path' in record ? leftAt(record, failed) : null));
      const unchanged = (record: StoredUndo, at: number): boolean =>
        record.kind === 'path' && !record.before.children && isSame(record.before, after[at]!);
      if (undo.every(unchanged)) this.fruitless++;
      this.journal!.log.append([{ entry: 'finished', id, failed, after }]);
      for (const [at, record] of undo.entries()) {
        if (!('path' in record)) continue;
        const hasContent = record.kind === 'repeated' || (record.before.kind === 'file' && !record.metadataOnly);
        if (hasContent && after[at]!.kind === 'file') this.kept.set(record.path, after[at]!);
        else this.kept.delete(record.path);
      }
    } catch (error) {
      this.inventory.log({ level: 'debug', message: `Could not journal the result of a change: ${messageOf(error)}` });
    }
  }

  /** Notes the parameters that a subscriber has now that its Deferred values are resolved. */
  update(step: Step): void {
    const junction = this.dependents.describeAgain(step);
    if (junction) this.journal!.log.note(junction);
  }

  /** Returns the run's number if it changed anything, and then removes the journals that are too old. */
  close(): number | undefined {
    const { journal } = this;
    if (!journal || this.closed) return undefined;
    this.closed = true;
    journal.log.note({ entry: 'closed' }, { sync: true });
    journal.log.close();
    const changed = this.fruitless < this.begun;
    if (changed) journal.budget.settle(bytesOf(journal));
    else fs.rmSync(journal.folder, { recursive: true, force: true });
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
      const { environment, version, uuid } = this.catalog;
      const { libraries } = this.inventory.host;
      const names = { transaction: this.transactionUuid, catalog: uuid ?? undefined };
      const started = new Date().toISOString();
      log.append([
        { entry: 'header', format: FORMAT, started, boot: bootId(), ...names, environment, version, libraries },
      ]);
      for (const directory of [folder, journalsFolder(statedir), statedir]) syncDirectory(directory);
      return { run, folder, log, keeper: new Keeper(folder), budget: new Budget(this.settings, run) };
    } catch (error) {
      log?.close();
      fs.rmSync(folder, { recursive: true, force: true });
      throw error;
    }
  }

  private async wishOf(origin: RunResource): Promise<Wish> {
    if (!this.wishes.has(origin)) this.wishes.set(origin, await wishOf(origin));
    return this.wishes.get(origin)!;
  }

  private store(undo: Undo, resource: RunResource, journal: OpenJournal): StoredUndo {
    if (undo.kind === 'irreversible') return undo;
    if (undo.kind === 'resource') {
      return { ...undo, before: encodeAttributes(undo.before), after: encodeAttributes(undo.after) };
    }
    const { path: file, metadataOnly, becomes, tree = false } = undo;
    if (metadataOnly) return { kind: 'path', path: file, before: fingerprint(file, true), metadataOnly };
    const left = this.kept.get(file);
    if (left && isSame(left, fingerprint(file))) return { kind: 'repeated', path: file, becomes };
    if (!inspectPath(file)) return { kind: 'path', path: file, before: ABSENT, becomes };
    const room = this.settings.journalMaxBytes - bytesOf(journal);
    const needed = bytesToKeep(file, tree, room);
    if (needed > Math.max(room, 0)) {
      resource.log('warning', `This change has no undo: ${TOO_BIG}`);
      return { kind: 'irreversible', reason: TOO_BIG };
    }
    if (needed > 0) journal.budget.makeRoom(bytesOf(journal) + needed);
    return { kind: 'path', path: file, before: journal.keeper.keep(file, tree), becomes };
  }
}

function absentAmong(creations: Iterable<Creation | undefined>): Creation[] {
  const absent: Creation[] = [];
  let seen = 0;
  for (const creation of creations) {
    if (++seen > MAX_FORESEEN) break;
    try {
      if (creation && !inspectPath(creation.path)) absent.push(creation);
    } catch {
      // That resource will meet the error, and report it, at its own turn.
    }
  }
  return absent;
}
