// Reading and rewriting a file of which only a part is managed.
import fs from 'node:fs';
import { bytesOf, problem, textOf } from '@bunraku/values';
import { atPathSync, inspectPath, resolveTrusted } from '../../system/pinned-path.ts';
import { StagedFile, stagingPathOf } from '../../system/replace-file.ts';
import { rewriteFile } from '../../system/rewrite-file.ts';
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

interface WriteOptions {
  readonly encoding?: TextEncoding;
  /** For a new file, before the umask. */
  readonly mode?: number;
}

/** A file that exists keeps its inode, and with it its ACL, label, hard links and bind mounts. */
export function writeTextFile(file: string, text: string, { encoding, mode = 0o666 }: WriteOptions = {}): void {
  const bytes = encoding === 'latin1' ? Buffer.from(text, 'latin1') : bytesOf(text);
  atPathSync(resolveTrusted(file), (pinned) => {
    if (inspectPath(pinned)) return rewriteFile(Buffer.from(pinned), bytes);
    const staged = new StagedFile(pinned, stagingPathOf(pinned), mode);
    try {
      staged.write(bytes);
      staged.commit();
    } finally {
      staged.discard();
    }
  });
}

/** The journal must keep the file that is written, not a link to it. */
export const undoOfEdit = (file: string): Undo => ({ kind: 'path', path: resolveTrusted(file) });

/** Text that changes whenever one of the files does. */
export function stampOf(...files: string[]): string {
  const stats = files.map((file) => fs.statSync(file, { bigint: true, throwIfNoEntry: false }));
  return stats.map((stat) => stat && `${stat.ino}:${stat.size}:${stat.mtimeNs}:${stat.ctimeNs}`).join();
}
