/**
 * Puppet's strings are Ruby's, and may hold bytes that are not text. Such a byte is carried as a lone surrogate, which
 * no text contains, so it survives interpolation and every function on strings. There are two ranges of them, because
 * Ruby treats a binary string and UTF-8 with stray bytes differently.
 */
import { isUtf8 } from 'node:buffer';

const STRAY_BASE = 0xdc00 - 0x80;
const BINARY_BASE = 0xdc00;
const BYTES = /([\udc00-\udcff]+)/u;
const NOT_BINARY = /[^\0-\x7f\udc80-\udcff]/u;
const SEQUENCE_OR_BYTE = /[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}|[\x80-\xff]/g;

const carried = (latin1: string, base: number): string =>
  latin1.replace(/[\x80-\xff]/g, (byte) => String.fromCharCode(base + byte.charCodeAt(0)));

/** Reads UTF-8, and keeps the bytes that are not. */
export function textOf(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  return bytes.toString('latin1').replace(SEQUENCE_OR_BYTE, (found) => {
    const sequence = Buffer.from(found, 'latin1');
    return isUtf8(sequence) ? sequence.toString() : carried(found, STRAY_BASE);
  });
}

/** Ruby's binary string: each byte is one character, even where some would make UTF-8. */
export const binaryStringOf = (bytes: Buffer): string => carried(bytes.toString('latin1'), BINARY_BASE);

export const holdsBytes = (text: string): boolean => !text.isWellFormed() && BYTES.test(text);

export const isBinaryString = (text: string): boolean => holdsBytes(text) && !NOT_BINARY.test(text);

/** The reverse of `textOf` and `binaryStringOf`. */
export function bytesOf(text: string): Buffer {
  if (text.isWellFormed()) return Buffer.from(text);
  const pieces = text.split(BYTES);
  return Buffer.concat(
    pieces.map((piece, index) =>
      index % 2 === 0 ? Buffer.from(piece) : Buffer.from(piece, 'latin1').map((byte) => byte | 0x80),
    ),
  );
}
