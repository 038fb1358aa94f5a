const NAMED: Readonly<Record<string, string>> = { '\r': '\\r', '\n': '\\n' };

/** Spells out what a terminal would obey or hide: a stray carriage return, an escape, a byte-order mark. */
export const visible = (text: string): string =>
  text.replaceAll(/[^\t\P{Cc}]|\p{Cf}/gu, (found) => NAMED[found] ?? `\\u{${found.codePointAt(0)!.toString(16)}}`);
