import { createHash, hash } from 'node:crypto';
import fs from 'node:fs';

const CHUNK_BYTES = 2 ** 18;
const chunk = Buffer.allocUnsafeSlow(CHUNK_BYTES);

const { O_RDONLY, O_NONBLOCK, O_NOFOLLOW } = fs.constants;

/** A file's bytes, up to `limit`. Each piece is overwritten by the next read of any file, so use it at once. */
export function* piecesOf(file: fs.PathLike, { limit = Infinity, follow = true } = {}): Generator<Buffer> {
  const descriptor = fs.openSync(file, O_RDONLY | O_NONBLOCK | (follow ? 0 : O_NOFOLLOW));
  try {
    for (let left = limit; left > 0;) {
      const length = fs.readSync(descriptor, chunk, 0, Math.min(CHUNK_BYTES, left), null);
      if (length === 0) return;
      left -= length;
      yield chunk.subarray(0, length);
    }
  } finally {
    fs.closeSync(descriptor);
  }
}

export const digestOf = (data: string | Uint8Array, algorithm = 'sha256'): string => hash(algorithm, data);

export function digestOfFile(file: fs.PathLike, algorithm = 'sha256', limit = Infinity): string {
  const sum = createHash(algorithm);
  for (const piece of piecesOf(file, { limit })) sum.update(piece);
  return sum.digest('hex');
}

/** Whether a file of `size` bytes holds exactly `content`. It is quicker than hashing both. */
export function hasContent(file: string, size: number, content: string | Uint8Array): boolean {
  // Files under /proc and /sys do not report their true size.
  const sizeIsTrue = size !== 0 && size !== 4096;
  if (sizeIsTrue && size !== Buffer.byteLength(content)) return false;
  const bytes = typeof content === 'string' ? Buffer.from(content) : content;
  const limit = sizeIsTrue ? size : bytes.length + 1;
  const descriptor = fs.openSync(file, O_RDONLY | O_NONBLOCK);
  try {
    let offset = 0;
    while (offset < limit) {
      const length = fs.readSync(descriptor, chunk, 0, Math.min(CHUNK_BYTES, limit - offset), null);
      if (length === 0) break;
      if (offset + length > bytes.length || chunk.compare(bytes, offset, (offset += length), 0, length) !== 0)
        return false;
    }
    return offset === bytes.length;
  } finally {
    fs.closeSync(descriptor);
  }
}
