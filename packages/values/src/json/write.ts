import { problem } from '../diagnostics/diagnostic.ts';
import { Hash } from '../hash.ts';
import { rubyString } from '../stringify.ts';
import { bytesOf, holdsBytes, textOf } from '../text/bytes.ts';
import { formatFloat } from '../text/numbers.ts';
import { Float, isArray, type Value } from '../value.ts';

const NEEDS_ESCAPES = /["\\\0-\x1f\ud800-\udfff]/;

export function jsonString(text: string): string {
  // Most strings need no escapes, and finding that out is quicker than `JSON.stringify`.
  if (!NEEDS_ESCAPES.test(text)) return `"${text}"`;
  // As Ruby's JSON does, this takes a binary string for UTF-8.
  return JSON.stringify(holdsBytes(text) ? textOf(bytesOf(text)) : text);
}

export function jsonFloat({ value }: Float): string {
  if (Number.isFinite(value)) return formatFloat(value);
  throw problem('not-serializable', `${value} cannot be written as JSON`);
}

function write(value: Value, step: string, margin: string): string {
  if (typeof value === 'string') return jsonString(value);
  if (typeof value !== 'object' || value === null) return String(value);
  if (value instanceof Float) return jsonFloat(value);
  const inner = margin + step;
  if (isArray(value)) {
    return value.length === 0 ? '[]' : `[${value.map((item) => inner + write(item, step, inner)).join(',')}${margin}]`;
  }
  if (!(value instanceof Hash)) return jsonString(rubyString(value));
  let members = '';
  value.forEach((item, key) => {
    members += `${members && ','}${inner}${jsonString(rubyString(key))}:${step && ' '}${write(item, step, inner)}`;
  });
  return members === '' ? '{}' : `{${members}${margin}}`;
}

/** Plain JSON. As in Ruby, keys and values that JSON lacks become their text, so Sensitive is redacted. */
export function toJson(value: Value, { pretty = false } = {}): string {
  return pretty ? write(value, '  ', '\n') : write(value, '', '');
}
