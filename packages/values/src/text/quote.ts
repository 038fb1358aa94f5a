import { bytesOf } from './bytes.ts';

const PUPPET_ESCAPES: Readonly<Record<string, string>> = { '\t': '\\t', '\n': '\\n', '\r': '\\r' };

const RUBY_ESCAPES: Readonly<Record<string, string>> = {
  ...PUPPET_ESCAPES,
  '\f': '\\f',
  '\v': '\\v',
  '\b': '\\b',
  '\x07': '\\a',
  '\x1b': '\\e',
};

const hexOf = (character: string): string => character.codePointAt(0)!.toString(16).toUpperCase();

export function doubleQuote(text: string): string {
  const escaped = text
    .replace(/["$\\]/g, '\\$&')
    .replace(/[\0-\x1f]/g, (control) => PUPPET_ESCAPES[control] ?? `\\u{${hexOf(control)}}`);
  return `"${escaped}"`;
}

/** A string as Puppet prints it in types and containers. Like Puppet, it leaves backslashes as they are. */
export function quote(text: string): string {
  if (/[\0-\x1f]/.test(text)) return doubleQuote(text);
  return `'${text.replace(/\\.|'/gs, (found) => (found === "'" ? "\\'" : found))}'`;
}

/** Ruby's `String#inspect`. */
export function inspectText(text: string): string {
  const escaped = text
    .replace(/["\\]|#(?=[{$@])/g, '\\$&')
    .replace(/(?!\x85)[\p{Cc}\p{Cn}\u2028\u2029]/gu, (hidden) => {
      const hex = hexOf(hidden);
      return RUBY_ESCAPES[hidden] ?? (hex.length > 4 ? `\\u{${hex}}` : `\\u${hex.padStart(4, '0')}`);
    })
    .replace(/[\udc00-\udcff]/gu, (byte) => `\\x${bytesOf(byte).toString('hex').toUpperCase()}`);
  return `"${escaped}"`;
}

/** Ruby's `inspect` of a binary string. */
export function inspectBytes(bytes: Buffer): string {
  const escaped = bytes
    .toString('latin1')
    .replace(/["\\]|#(?=[{$@])/g, '\\$&')
    .replace(/[^ -~]/g, (byte) => RUBY_ESCAPES[byte] ?? `\\x${hexOf(byte).padStart(2, '0')}`);
  return `"${escaped}"`;
}
