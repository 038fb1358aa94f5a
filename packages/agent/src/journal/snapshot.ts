import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { digestOfFile, piecesOf } from '../system/digest.ts';
import { inspectPath } from '../system/pinned-path.ts';
import { LABEL, readXattrs, without, type Xattrs } from '../system/xattrs.ts';

/** Smaller contents go in the log itself, which saves two syncs. */
const MAX_INLINE_BYTES = 16 * 1024;
/** About what the log needs to describe one file. */
const ENTRY_BYTES = 256;

/** What is at a path. Names and targets are bytes, held as Latin-1, because they need not be UTF-8. */
export interface Snapshot {
  readonly kind: 'absent' | 'file' | 'directory' | 'link' | 'fifo' | 'special';
  readonly mode?: number;
  readonly uid?: number;
  readonly gid?: number;
  readonly mtime?: number;
  /** Undefined where they are not known. */
  readonly xattrs?: Xattrs | undefined;
  readonly digest?: string;
  /** Of a file whose content is kept, with the number of its names if it had several. */
  readonly inode?: number;
  readonly links?: number | undefined;
  readonly target?: string;
  /** The content: in base64, or as the name of a file in the journal's folder. */
  readonly inline?: string;
  readonly saved?: string;
  readonly children?: readonly (readonly [name: string, snapshot: Snapshot])[];
}

export const ABSENT: Snapshot = { kind: 'absent' };

export const childPath = (directory: Buffer, name: string): Buffer =>
  Buffer.concat([directory, Buffer.from(`/${name}`, 'latin1')]);

function kindOf(stat: fs.Stats): Snapshot['kind'] {
  if (stat.isFile()) return 'file';
  if (stat.isDirectory()) return 'directory';
  if (stat.isSymbolicLink()) return 'link';
  return stat.isFIFO() ? 'fifo' : 'special';
}

/** Enough to tell whether it has changed, but not to bring it back. */
export function fingerprint(file: string | Buffer, metadataOnly = false): Snapshot {
  const stat = inspectPath(file);
  if (!stat) return ABSENT;
  const kind = kindOf(stat);
  const { uid, gid, mtimeMs: mtime } = stat;
  const found = { kind, mode: stat.mode & 0o7777, uid, gid, mtime, xattrs: readXattrs(file) };
  if (kind === 'link') return { ...found, target: fs.readlinkSync(file, 'latin1') };
  return kind === 'file' && !metadataOnly ? { ...found, digest: digestOfFile(file) } : found;
}

const haveSameXattrs = ({ xattrs: a }: Snapshot, { xattrs: b }: Snapshot, ...ignored: string[]): boolean =>
  !a || !b || JSON.stringify(without(a, ...ignored)) === JSON.stringify(without(b, ...ignored));

/** Times and children are not compared. */
export const isSame = (a: Snapshot, b: Snapshot): boolean => isUnedited(a, b) && haveSameXattrs(a, b);

/** The same, but for the SELinux label, which the system changes by itself. */
export const isUnedited = (a: Snapshot, b: Snapshot): boolean =>
  a.kind === b.kind &&
  a.mode === b.mode &&
  a.uid === b.uid &&
  a.gid === b.gid &&
  a.digest === b.digest &&
  a.target === b.target &&
  haveSameXattrs(a, b, LABEL);

/** What a snapshot would add to the journal. The count stops once it is over `limit`. */
export function bytesToKeep(file: string | Buffer, tree: boolean, limit: number): number {
  const stat = inspectPath(file);
  if (stat?.isFile()) return stat.size > MAX_INLINE_BYTES ? stat.size : Math.ceil(stat.size / 3) * 4;
  let bytes = 0;
  for (const name of tree && stat?.isDirectory() ? fs.readdirSync(file, 'latin1') : []) {
    bytes += ENTRY_BYTES + bytesToKeep(childPath(Buffer.from(file), name), true, limit - bytes);
    if (bytes > limit) break;
  }
  return bytes;
}

/** Takes snapshots that can be restored, keeping their contents in one journal's folder. */
export class Keeper {
  /** Of the contents that lie beside the log. */
  bytes = 0;
  private confirmedBytes = 0;
  private count = 0;
  private readonly fresh: string[] = [];

  constructor(private readonly folder: string) {}

  keep(file: string | Buffer, tree: boolean): Snapshot {
    const found = fingerprint(file, true);
    if (found.kind === 'file') {
      const { ino, nlink } = fs.lstatSync(file);
      return { ...found, inode: ino, links: nlink > 1 ? nlink : undefined, ...this.keepContent(file) };
    }
    if (found.kind !== 'directory' || !tree) return found;
    const names = fs.readdirSync(file, 'latin1');
    return { ...found, children: names.map((name) => [name, this.keep(childPath(Buffer.from(file), name), true)]) };
  }

  get hasFresh(): boolean {
    return this.fresh.length > 0;
  }

  /** The log now refers to all that has been kept. */
  confirm(): void {
    this.fresh.length = 0;
    this.confirmedBytes = this.bytes;
  }

  /** Removes what has been kept since `confirm`. */
  abandon(): void {
    for (const file of this.fresh.splice(0)) fs.rmSync(file, { force: true });
    this.bytes = this.confirmedBytes;
  }

  private keepContent(file: string | Buffer): Pick<Snapshot, 'digest' | 'inline' | 'saved'> {
    const hash = createHash('sha256');
    let inline = Buffer.alloc(0);
    let copy: { readonly name: string; readonly descriptor: number } | undefined;
    try {
      for (const piece of piecesOf(file, { follow: false })) {
        hash.update(piece);
        if (!copy && inline.length + piece.length <= MAX_INLINE_BYTES) {
          inline = Buffer.concat([inline, piece]);
          continue;
        }
        if (!copy) {
          const name = `content-${++this.count}`;
          this.fresh.push(path.join(this.folder, name));
          copy = { name, descriptor: fs.openSync(path.join(this.folder, name), 'wx', 0o600) };
          fs.writeFileSync(copy.descriptor, inline);
        }
        fs.writeFileSync(copy.descriptor, piece);
      }
      if (copy) fs.fsyncSync(copy.descriptor);
      if (copy) this.bytes += fs.fstatSync(copy.descriptor).size;
    } finally {
      if (copy) fs.closeSync(copy.descriptor);
    }
    return { digest: hash.digest('hex'), ...(copy ? { saved: copy.name } : { inline: inline.toString('base64') }) };
  }
}
