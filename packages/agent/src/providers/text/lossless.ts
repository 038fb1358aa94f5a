// Configuration files are mostly UTF-8, but one Latin-1 comment must survive an edit of another line.
// A stray byte is therefore carried as a lone surrogate, which no valid text contains.
import { isUtf8 } from 'node:buffer';

const ESCAPE_BASE = 0xdc00;
const ESCAPED_BYTE = /([\udc80-\udcff])/u;

export function decodeLosslessly(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString('utf8');
  return bytes.toString('latin1').replace(/[\x80-\xff]+/g, (run) => {
    const runBytes = Buffer.from(run, 'latin1');
    if (isUtf8(runBytes)) return runBytes.toString('utf8');
    return Array.from(runBytes, (byte) => String.fromCharCode(ESCAPE_BASE + byte)).join('');
  });
}

export function encodeLosslessly(text: string): Buffer {
  if (text.isWellFormed()) return Buffer.from(text);
  const parts = text.split(ESCAPED_BYTE);
  return Buffer.concat(
    parts.map((part, index) => (index % 2 === 0 ? Buffer.from(part) : Buffer.of(part.charCodeAt(0) - ESCAPE_BASE))),
  );
}
