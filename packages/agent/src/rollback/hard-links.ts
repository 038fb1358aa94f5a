// Finds the other names of a file that a run took one name from, so that it comes back as a link and not as a copy.
import fs from 'node:fs';
import path from 'node:path';
import type { RecordedRun } from '../journal/recorded-run.ts';
import { childPath, fingerprint, type Snapshot } from '../journal/snapshot.ts';
import { inspectPath } from '../system/pinned-path.ts';

/** An inode's number alone may have been given to another file. */
const identityOf = ({ inode, mtime, digest }: Snapshot): string => `${inode} ${mtime} ${digest}`;

function* filesBelow(directory: Buffer, device: number, searched: Set<number>): Generator<[Buffer, fs.Stats]> {
  let names: string[];
  try {
    names = fs.readdirSync(directory, 'latin1');
  } catch {
    return;
  }
  for (const name of names) {
    const file = childPath(directory, name);
    const stat = inspectPath(file);
    if (stat?.dev !== device) continue;
    if (stat.isFile()) yield [file, stat];
    else if (stat.isDirectory() && !searched.has(stat.ino)) yield* filesBelow(file, device, searched);
  }
}

/** All files of the directory's file system, the nearest first. */
function* filesAround(start: string): Generator<[Buffer, fs.Stats]> {
  const device = fs.statSync(start).dev;
  const searched = new Set<number>();
  for (let directory = fs.realpathSync(start); ; directory = path.dirname(directory)) {
    const { dev, ino } = fs.statSync(directory);
    if (dev !== device || searched.has(ino)) return;
    yield* filesBelow(Buffer.from(directory), device, searched);
    searched.add(ino);
  }
}

export class HardLinks {
  /** For each file that had several names: how many, and those of them that the run took. */
  private readonly files = new Map<string, { links: number; readonly taken: Set<string> }>();
  private readonly inodes = new Set<number | undefined>();
  private readonly restored = new Map<string, Buffer>();
  /** One walk of each file system serves all searches. */
  private readonly searches = new Map<number, { walk: Iterator<[Buffer, fs.Stats]>; found: Map<number, Buffer> }>();

  constructor({ changes }: RecordedRun) {
    const note = (name: string, snapshot: Snapshot): void => {
      for (const [child, below] of snapshot.children ?? []) note(`${name}/${child}`, below);
      // The first to be taken had all its links, and each one after it had one fewer.
      if (snapshot.links !== undefined && !this.files.has(identityOf(snapshot))) {
        this.files.set(identityOf(snapshot), { links: snapshot.links, taken: new Set() });
        this.inodes.add(snapshot.inode);
      }
      this.files.get(identityOf(snapshot))?.taken.add(name);
    };
    for (const record of changes.flatMap(({ undo }) => undo)) {
      if (record.kind === 'path' && !record.metadataOnly) note(record.path, record.before);
    }
  }

  /** Whether names that the run left alone belonged to it. */
  hadOtherNames(snapshot: Snapshot): boolean {
    const file = this.files.get(identityOf(snapshot));
    return file !== undefined && file.taken.size < file.links;
  }

  /** A name under which the file is there unchanged. `directory` is where it belongs. */
  find(snapshot: Snapshot, directory: string): Buffer | undefined {
    const found = this.restored.get(identityOf(snapshot)) ?? this.search(snapshot, directory);
    if (!found) return undefined;
    const { digest, uid } = fingerprint(found);
    return digest === snapshot.digest && uid === snapshot.uid ? found : undefined;
  }

  noteRestored(snapshot: Snapshot, file: Buffer): void {
    if (this.files.has(identityOf(snapshot))) this.restored.set(identityOf(snapshot), file);
  }

  private search(snapshot: Snapshot, directory: string): Buffer | undefined {
    if (!this.hadOtherNames(snapshot)) return undefined;
    const device = fs.statSync(directory).dev;
    if (!this.searches.has(device)) this.searches.set(device, { walk: filesAround(directory), found: new Map() });
    const { walk, found } = this.searches.get(device)!;
    while (!found.has(snapshot.inode!)) {
      const next = walk.next();
      if (next.done) return undefined;
      const [file, { ino }] = next.value;
      if (this.inodes.has(ino)) found.set(ino, file);
    }
    return found.get(snapshot.inode!);
  }
}
