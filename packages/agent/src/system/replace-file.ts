import fs from 'node:fs';
import path from 'node:path';

const MAX_STEM_BYTES = 200;

export interface Access {
  readonly mode?: number | undefined;
  readonly uid?: number | undefined;
  readonly gid?: number | undefined;
}

/** Where the next version of `file` is prepared. The name is fixed, so what a killed run leaves is found again. */
export function stagingPathOf(file: string): string {
  const name = path.basename(file);
  const stem = name.length * 3 > MAX_STEM_BYTES ? Buffer.from(name).subarray(0, MAX_STEM_BYTES).toString() : name;
  return `${file.slice(0, file.length - name.length)}.${stem}.bunraku-new`;
}

/** A new version of a file. Nobody else can read it, or see it under the file's name, before `commit`. */
export class StagedFile {
  private descriptor: number | undefined;

  constructor(
    private readonly destination: string | Buffer,
    readonly path: string | Buffer = stagingPathOf(destination.toString()),
  ) {
    try {
      // Exclusive creation never follows a link that someone has put at this name.
      this.descriptor = fs.openSync(this.path, 'wx', 0o600);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
      fs.unlinkSync(this.path);
      this.descriptor = fs.openSync(this.path, 'wx', 0o600);
    }
  }

  write(data: string | Uint8Array): void {
    fs.writeFileSync(this.descriptor!, data);
  }

  setAccess({ mode, uid, gid }: Access): void {
    // Changing the owner clears the set-id bits, so the mode comes second.
    if (uid !== undefined || gid !== undefined) fs.fchownSync(this.descriptor!, uid ?? -1, gid ?? -1);
    if (mode !== undefined) fs.fchmodSync(this.descriptor!, mode);
  }

  /** Without `durable`, a power cut soon afterwards may leave the file empty. */
  commit({ durable = true } = {}): void {
    if (durable) fs.fsyncSync(this.descriptor!);
    fs.renameSync(this.path, this.destination);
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
