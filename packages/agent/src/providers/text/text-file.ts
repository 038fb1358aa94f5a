// Reading and rewriting a file of which only a part is managed.
import fs from 'node:fs';
import { bytesOf, problem, textOf } from '@bunraku/values';
import { resolveTrusted } from '../../system/pinned-path.ts';
import type { Undo } from '../provider.ts';

const MAX_EDITED_FILE_BYTES = 256 * 2 ** 20;

export type TextEncoding = 'utf8' | 'latin1';

/** Undefined when there is no such file. */
export function readTextFile(file: string, encoding: TextEncoding = 'utf8'): string | undefined {
  const real = resolveTrusted(file);
  const stat = fs.statSync(real, { throwIfNoEntry: false });
  if (!stat) return undefined;
  if (!stat.isFile()) throw problem('not-a-file', `${file} is not a regular file`);
  if (stat.size > MAX_EDITED_FILE_BYTES) {
    throw problem('file-too-large', `${file} is larger than ${MAX_EDITED_FILE_BYTES} bytes, too large to edit`);
  }
  const bytes = fs.readFileSync(real);
  return encoding === 'latin1' ? bytes.toString('latin1') : textOf(bytes);
}

function overwrite(descriptor: number, bytes: Buffer): void {
  for (let done = 0; done < bytes.length;) done += fs.writeSync(descriptor, bytes, done, bytes.length - done, done);
  fs.ftruncateSync(descriptor, bytes.length);
}

interface WriteOptions {
  readonly encoding?: TextEncoding;
  /** For a new file, before the umask. */
  readonly mode?: number;
}

/**
 * Writes in place. A renamed copy would lose the file's ACL, label and hard links, and cannot replace a bind mount
 * such as a container's /etc/hosts. A write that fails, as on a full disk, puts the old bytes back.
 */
export function writeTextFile(file: string, text: string, { encoding, mode = 0o666 }: WriteOptions = {}): void {
  const real = resolveTrusted(file);
  const { O_RDWR, O_CREAT, O_NOFOLLOW } = fs.constants;
  const descriptor = fs.openSync(real, O_RDWR | O_CREAT | O_NOFOLLOW, mode);
  try {
    const [opened, named] = [fs.fstatSync(descriptor), fs.lstatSync(resolveTrusted(file))];
    if (opened.ino !== named.ino || opened.dev !== named.dev) {
      throw problem('file-moved', `${file} was replaced while it was being opened`);
    }
    const old = fs.readFileSync(descriptor);
    try {
      overwrite(descriptor, encoding === 'latin1' ? Buffer.from(text, 'latin1') : bytesOf(text));
    } catch (error) {
      overwrite(descriptor, old);
      throw error;
    }
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

/** The journal must keep the file that is written, not a link to it. */
export const undoOfEdit = (file: string): Undo => ({ kind: 'path', path: resolveTrusted(file) });

/** Text that changes whenever one of the files does. */
export function stampOf(...files: string[]): string {
  const stats = files.map((file) => fs.statSync(file, { bigint: true, throwIfNoEntry: false }));
  return stats.map((stat) => stat && `${stat.ino}:${stat.size}:${stat.mtimeNs}:${stat.ctimeNs}`).join();
}
