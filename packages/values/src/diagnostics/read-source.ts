import fs from 'node:fs';
import { messageOf, problem } from './diagnostic.ts';
import { Source } from './source.ts';

const MAX_SOURCE_BYTES = 64 * 2 ** 20;

/** Reads a user's text file. A byte-order mark is dropped unless `keepMark`; line endings stay as they are. */
export function readSource(path: string, { keepMark = false } = {}): Source {
  let bytes: Buffer | undefined;
  try {
    if (fs.statSync(path).size <= MAX_SOURCE_BYTES) bytes = fs.readFileSync(path);
  } catch (error) {
    throw problem('unreadable-file', `Cannot read ${path}: ${messageOf(error)}`);
  }
  if (!bytes) throw problem('file-too-large', `${path} is larger than the limit of ${MAX_SOURCE_BYTES / 2 ** 20} MiB`);
  try {
    return new Source(path, new TextDecoder('utf-8', { fatal: true, ignoreBOM: keepMark }).decode(bytes));
  } catch {
    throw problem('not-utf8', 'The file is not UTF-8 text', { at: { file: path }, hint: 'Save it as UTF-8.' });
  }
}
