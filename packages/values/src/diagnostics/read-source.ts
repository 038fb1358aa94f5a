import { isUtf8 } from 'node:buffer';
import fs from 'node:fs';
import { messageOf, problem } from './diagnostic.ts';
import { Source } from './source.ts';

const MAX_SOURCE_BYTES = 64 * 2 ** 20;
const CHUNK_BYTES = 2 ** 16;

/** A pipe or a device has no size to ask for. */
function readStream(path: string, maxBytes: number): Buffer | undefined {
  const descriptor = fs.openSync(path, 'r');
  try {
    const [chunk, chunks] = [Buffer.allocUnsafe(CHUNK_BYTES), [] as Buffer[]];
    for (let size = 0; size <= maxBytes; size += chunks.at(-1)!.length) {
      const length = fs.readSync(descriptor, chunk);
      if (length === 0) return Buffer.concat(chunks);
      chunks.push(Buffer.from(chunk.subarray(0, length)));
    }
    return undefined;
  } finally {
    fs.closeSync(descriptor);
  }
}

export function readBytes(path: string, maxBytes: number = MAX_SOURCE_BYTES): Buffer {
  let bytes: Buffer | undefined;
  try {
    const stat = fs.statSync(path);
    if (stat.size <= maxBytes) bytes = stat.isFile() ? fs.readFileSync(path) : readStream(path, maxBytes);
  } catch (error) {
    throw problem('unreadable-file', `Cannot read ${path}: ${messageOf(error)}`);
  }
  if (bytes) return bytes;
  throw problem('file-too-large', `${path} is larger than the limit of ${maxBytes / 2 ** 20} MiB`);
}

/** Reads a user's text file. A byte-order mark is dropped; line endings stay as they are. */
export function readSource(path: string): Source {
  const bytes = readBytes(path);
  const source = new Source(path, new TextDecoder().decode(bytes));
  if (isUtf8(bytes)) return source;
  const offset = source.text.indexOf('\ufffd');
  const at = { file: path, line: source.lineAt(offset), column: source.columnAt(offset) };
  throw problem('not-utf8', 'The file is not UTF-8 text', { at, hint: 'Save it as UTF-8.' });
}
