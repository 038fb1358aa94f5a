import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { digestOfFile, piecesOf } from '../system/digest.ts';
import { inspectPath } from '../system/pinned-path.ts';

/** Smaller contents go in the log itself, which saves two syncs. */
const MAX_INLINE_BYTES = 16 * 1024;

/** What is at a path. Names and targets are bytes, held as Latin-1, because they need not be UTF-8. */
export interface Snapshot {
  readonly kind: 'absent' | 'file' | 'directory' | 'link' | 'fifo' | 'special';
  readonly mode?: number;
  readonly uid?: number;
  readonly gid?: number;
  readonly mtime?: number;
  readonly digest?: string;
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
  const found = { kind, mode: stat.mode & 0o7777, uid: stat.uid, gid: stat.gid, mtime: stat.mtimeMs };
  if (kind === 'link') return { ...found, target: fs.readlinkSync(file, 'latin1') };
  return kind === 'file' && !metadataOnly ? { ...found, digest: digestOfFile(file) } : found;
}

/** Times and children are not compared. */
export const isSame = (a: Snapshot, b: Snapshot): boolean =>
  a.kind === b.kind &&
  a.mode === b.mode &&
  a.uid === b.uid &&
  a.gid === b.gid &&
  a.digest === b.digest &&
  a.target === b.target;

/** Takes snapshots that can be restored, keeping their contents in one journal's folder. */
export class Keeper {
  private count = 0;
  private readonly fresh: string[] = [];

  constructor(private readonly folder: string) {}

  keep(file: string | Buffer, tree: boolean): Snapshot {
    const found = fingerprint(file, true);
    if (found.kind === 'file') return { ...found, ...this.keepContent(file) };
    if (found.kind !== 'directory' || !tree) return found;
    const names = fs.readdirSync(file, 'latin1');
    return { ...found, children: names.map((name) => [name, this.keep(childPath(Buffer.from(file), name), true)]) };
  }

  get hasFresh(): boolean {
    return this.fresh.length > 0;
  }

  /** The files written since the last call. */
  takeFresh(): string[] {
    return this.fresh.splice(0);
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
    } finally {
      if (copy) fs.closeSync(copy.descriptor);
    }
    return { digest: hash.digest('hex'), ...(copy ? { saved: copy.name } : { inline: inline.toString('base64') }) };
  }
}
