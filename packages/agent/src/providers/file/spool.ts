// A new file must be on the disk before it gets its name, or a power cut leaves it empty. A sync for each would make a
// first run many times slower, so the files that come next are written ahead to a hidden folder and synced together.
import fs from 'node:fs';
import path from 'node:path';
import { runChecked } from '../../system/command.ts';
import { atPath, inspectPath, removeTree } from '../../system/pinned-path.ts';
import { StagedFile, syncDirectory, type Access } from '../../system/replace-file.ts';
import { readXattrs } from '../../system/xattrs.ts';
import type { ProviderContext } from '../provider.ts';
import { isWholeDigest } from './checksum.ts';
import { fill, inlineContent, type NewContent } from './content.ts';
import { firstSource } from './goal.ts';
import type { FileSpec } from './spec.ts';

const SPOOL_NAME = '.bunraku-spool';
/** Fewer files are as quickly synced one by one. */
const MIN_FILES = 16;
const MAX_LOOK_AHEAD = 512;
/** The disk works on one part while the next is written, or the one before is put in place. */
const FILES_PER_SYNC = 256;
/** The run logs nothing and hears no stop meanwhile. */
const MAX_WRITING_MS = 2000;
const SET_GID = 0o2000;

/** A link to the folder, by which it is found after a crash. */
const markerOf = (vardir: string): string => path.join(vardir, 'spool');

export async function removeSpool(vardir: string): Promise<void> {
  if (!inspectPath(markerOf(vardir))?.isSymbolicLink()) return;
  const folder = path.join(fs.readlinkSync(markerOf(vardir)), SPOOL_NAME);
  if (inspectPath(folder)?.isDirectory()) await atPath(folder, removeTree);
  fs.unlinkSync(markerOf(vardir));
}

/** All that a new file takes from its directory, or from the nearest one that exists yet. */
function heritageOf(directory: string): string {
  const stat = inspectPath(directory, true);
  if (!stat) return heritageOf(path.dirname(directory));
  return JSON.stringify([stat.dev, stat.mode & SET_GID && stat.gid, readXattrs(`${directory}/.`)]);
}

const isHttp = (source: string): boolean => /^http/i.test(source);

function isNewFile(spec: FileSpec): boolean {
  const { ensure, content, found, sources } = spec;
  if (ensure !== undefined && ensure !== 'file' && ensure !== 'present') return false;
  if (spec.validation !== undefined || spec.stagingLocation !== undefined || sources.some(isHttp)) return false;
  return (
    (ensure !== undefined || content !== undefined || found !== undefined || sources.length > 0) &&
    !inspectPath(spec.path)
  );
}

const syncFileSystem = (directory: string): Promise<boolean> =>
  runChecked(['sync', '-f', '--', directory]).then(
    () => true,
    () => false,
  );

interface WrittenAhead {
  readonly staged: StagedFile;
  /** That of a source. */
  readonly checksum: string | undefined;
  isOnDisk?: Promise<boolean>;
}

export class Spool {
  private readonly ready = new Map<FileSpec, WrittenAhead>();
  private readonly syncs: Promise<boolean>[] = [];
  private readonly considered = new WeakSet<FileSpec>();
  private folder: { readonly descriptor: number; readonly heritage: string } | undefined;
  private lastDelivery: { readonly directory: string; readonly change: number } | undefined;

  constructor(private readonly context: ProviderContext) {}

  /** Whatever goes wrong here is met again, and reported, at each file's own turn. */
  async writeAhead(current: FileSpec, upcoming: Iterable<FileSpec>): Promise<void> {
    try {
      if (this.considered.has(current) || !isNewFile(current)) return;
      await this.clear();
      const directory = path.dirname(current.path);
      const heritage = heritageOf(directory);
      const specs = this.choose(current, upcoming, heritage);
      if (specs.length < MIN_FILES) return;
      const descriptor = await this.makeFolder(directory);
      this.folder = { descriptor, heritage };
      const deadline = performance.now() + MAX_WRITING_MS;
      for (const [at, spec] of specs.entries()) {
        if (performance.now() < deadline) await this.stage(spec, `/proc/self/fd/${descriptor}/${at}`);
        else this.considered.delete(spec);
        if ((at + 1) % FILES_PER_SYNC === 0) this.beginSync(directory);
      }
      this.beginSync(directory);
    } catch {
      await this.clear();
    }
  }

  /** Gives the file that was written ahead its name. False if there is none, or it is no longer the right one. */
  async deliver(spec: FileSpec, pinned: string, content: NewContent | undefined, access: Access): Promise<boolean> {
    const found = this.ready.get(spec);
    if (!found) return false;
    try {
      const directory = path.dirname(spec.path);
      const isRight = found.checksum === content?.checksum && (await found.isOnDisk);
      if (!isRight || !this.suits(directory, path.dirname(pinned))) return false;
      found.staged.setAccess(access);
      found.staged.commit({ durable: false, destination: pinned });
      this.lastDelivery = { directory, change: this.context.allChanges() };
      return true;
    } catch {
      return false;
    } finally {
      found.staged.discard();
      this.ready.delete(spec);
      if (this.ready.size === 0) await this.clear();
    }
  }

  async clear(): Promise<void> {
    if (!this.folder) return;
    for (const { staged } of this.ready.values()) staged.discard();
    this.ready.clear();
    fs.closeSync(this.folder.descriptor);
    this.folder = this.lastDelivery = undefined;
    await Promise.all(this.syncs.splice(0));
    await removeSpool(this.context.vardir);
  }

  /** A delivery leaves the directory as it was, so one that follows another needs no new look. */
  private suits(directory: string, pinned: string): boolean {
    const { lastDelivery: last } = this;
    if (last?.directory === directory && last.change === this.context.allChanges() - 1) return true;
    return heritageOf(pinned) === this.folder!.heritage;
  }

  private beginSync(directory: string): void {
    const unsynced = [...this.ready.values()].filter(({ isOnDisk }) => !isOnDisk);
    if (unsynced.length === 0) return;
    this.syncs.push(syncFileSystem(directory));
    // A failure to write is reported once, and an earlier sync may have been the one to hear of it.
    const isOnDisk = Promise.all(this.syncs).then((results) => results.every(Boolean));
    for (const file of unsynced) file.isOnDisk = isOnDisk;
  }

  private choose(current: FileSpec, upcoming: Iterable<FileSpec>, heritage: string): FileSpec[] {
    const alike = new Set<string>();
    const chosen = [current];
    let seen = 0;
    for (const spec of upcoming) {
      // These may list or remove the directory that holds the folder.
      if (++seen === MAX_LOOK_AHEAD || spec.recursion || (spec.force && current.path.startsWith(`${spec.path}/`)))
        break;
      if (isNewFile(spec)) {
        const directory = path.dirname(spec.path);
        if (!alike.has(directory) && heritageOf(directory) !== heritage) break;
        alike.add(directory);
        chosen.push(spec);
      }
      this.considered.add(spec);
    }
    return chosen;
  }

  private async makeFolder(directory: string): Promise<number> {
    const { vardir } = this.context;
    await removeSpool(vardir);
    fs.symlinkSync(directory, markerOf(vardir));
    syncDirectory(vardir);
    return atPath(path.join(directory, SPOOL_NAME), (pinned) => {
      fs.mkdirSync(pinned, 0o700);
      const descriptor = fs.openSync(pinned, fs.constants.O_DIRECTORY | fs.constants.O_NOFOLLOW);
      const { uid, mode } = fs.fstatSync(descriptor);
      if (uid === process.geteuid!() && (mode & 0o77) === 0) return descriptor;
      fs.closeSync(descriptor);
      throw new Error('The folder was replaced');
    });
  }

  private async stage(spec: FileSpec, file: string): Promise<void> {
    let content = inlineContent(spec);
    if (spec.found || spec.sources.length > 0) {
      const source = await firstSource(spec, this.context).catch(() => undefined);
      if (source?.type !== 'file') return;
      // Unlike a local file, a module's is not one that the run itself changes.
      if (spec.sources.every((name) => name.startsWith('puppet:'))) spec.found = source;
      else if (!isWholeDigest(spec.checksumType)) return;
      content = { pieces: () => source.content(), checksum: spec.knownChecksum ?? (await source.checksum()) };
    }
    const staged = new StagedFile(file, file);
    this.ready.set(spec, { staged, checksum: content?.checksum });
    if (content) await fill(staged, content);
  }
}
