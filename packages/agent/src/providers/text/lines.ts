const BYTE_ORDER_MARK = '\ufeff';

/** A file's lines, each with its own ending, so that joining them gives the file back. */
export function splitLines(text: string): string[] {
  const body = text.startsWith(BYTE_ORDER_MARK) ? text.slice(1) : text;
  return body.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

export const withoutEnding = (line: string): string => line.replace(/\r?\n$/, '');

export const terminated = (line: string): string => (line.endsWith('\n') ? line : `${line}\n`);

/** Edited lines as a file again, with the byte-order mark of the `original` if it had one. */
export const joinLines = (lines: readonly string[], original: string): string =>
  (original.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '') + lines.join('');
