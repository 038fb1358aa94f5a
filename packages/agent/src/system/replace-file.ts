import fs from 'node:fs';
import { writeXattrs, type Xattrs } from './xattrs.ts';

const MAX_STEM_BYTES = 200;

export interface Access {
  readonly mode?: number | undefined;
  readonly uid?: number | undefined;
  readonly gid?: number | undefined;
  readonly xattrs?: Xattrs | undefined;
}

/** A hidden name for another version of `file`. It is fixed, so what a killed run leaves is found again. */
export function besideFile(file: Buffer, version: 'new' | 'old'): Buffer {
  const start = file.lastIndexOf('/') + 1;
  const name = file.subarray(start);
  const stem = name.length > MAX_STEM_BYTES ? Buffer.from(name.toString('utf8', 0, MAX_STEM_BYTES)) : name;
  return Buffer.concat([file.subarray(0, start), Buffer.from('.'), stem, Buffer.from(`.bunraku-${version}`)]);
}

/** Where the next version of `file` is prepared. */
export const stagingPathOf = (file: string): string => besideFile(Buffer.from(file), 'new').toString();

export function syncDirectory(directory: fs.PathLike): void {
  const descriptor = fs.openSync(directory, 'r');
  try {
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

/** A new version of a file. Nobody sees it under the file's name before `commit`. */
export class StagedFile {
  private descriptor: number | undefined;

  constructor(
    private readonly destination: string | Buffer,
    readonly path: string | Buffer = besideFile(Buffer.from(destination), 'new'),
    /** Before the umask. */
    mode = 0o600,
  ) {
    try {
      // Exclusive creation never follows a link that someone has put at this name.
      this.descriptor = fs.openSync(this.path, 'wx', mode);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
      fs.unlinkSync(this.path);
      this.descriptor = fs.openSync(this.path, 'wx', mode);
    }
  }

  write(data: string | Uint8Array): void {
    fs.writeFileSync(this.descriptor!, data);
  }

  setAccess({ mode, uid, gid, xattrs }: Access): void {
    // Changing the owner clears the set-id bits and capabilities, and an ACL changes the mode, hence this order.
    if (uid !== undefined || gid !== undefined) fs.fchownSync(this.descriptor!, uid ?? -1, gid ?? -1);
    if (xattrs) writeXattrs(this.path, xattrs);
    if (mode !== undefined) fs.fchmodSync(this.descriptor!, mode);
  }

  /** Without `durable`, a power cut soon afterwards may leave the file empty. */
  commit({ durable = true, destination = this.destination } = {}): void {
    if (durable) fs.fsyncSync(this.descriptor!);
    fs.renameSync(this.path, destination);
    fs.closeSync(this.descriptor!);
    this.descriptor = undefined;
  }

  /** Does nothing after `commit`, so it belongs in a `finally`. */
  discard(): void {
    if (this.descriptor === undefined) return;
    fs.closeSync(this.descriptor);
    this.descriptor = undefined;
    fs.rmSync(this.path, { force: true });
  }
}

/**
 * Gives `file` new content all at once. What `access` leaves out is kept from the old file; a new one gets 0644.
 * A link at `file` is replaced, never followed.
 */
export function replaceFile(
  file: string,
  content: string | Uint8Array | Iterable<string>,
  access: Access & { readonly durable?: boolean } = {},
): void {
  const found = fs.lstatSync(file, { throwIfNoEntry: false });
  const old = found?.isFile() ? found : undefined;
  const staged = new StagedFile(file);
  try {
    for (const piece of typeof content === 'string' || content instanceof Uint8Array ? [content] : content) {
      staged.write(piece);
    }
    staged.setAccess({
      mode: access.mode ?? (old ? old.mode & 0o7777 : 0o644),
      uid: access.uid ?? old?.uid,
      gid: access.gid ?? old?.gid,
    });
    staged.commit(access);
  } finally {
    staged.discard();
  }
}
