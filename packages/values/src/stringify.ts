/** The ways in which a value becomes text without a format. */
import { Hash } from './hash.ts';
import { withinStringLimit } from './limits.ts';
import { Regexp } from './rich/regexp.ts';
import { Sensitive } from './rich/sensitive.ts';
import { formatFloat } from './text/numbers.ts';
import { inspectText } from './text/quote.ts';
import { DEFAULT, Float, isArray, type Value } from './value.ts';

/** What string interpolation shows. */
export function stringify(value: Value): string {
  if (typeof value === 'string') return value;
  if (typeof value !== 'object') return String(value);
  if (value === null) return '';
  if (isArray(value)) return withinStringLimit(`[${value.map(stringify).join(', ')}]`);
  if (value instanceof Hash) {
    return withinStringLimit(
      `{${Array.from(value, ([key, item]) => `${stringify(key)} => ${stringify(item)}`).join(', ')}}`,
    );
  }
  return value instanceof Float ? formatFloat(value.value) : value.toString();
}

/** Ruby's `to_s`, which shows through in `join`, `sprintf` and the logging functions. */
export function rubyString(value: Value): string {
  if (typeof value === 'string') return value;
  if (isArray(value) || value instanceof Hash) return inspect(value);
  return value instanceof Regexp ? value.toEmbeddable() : stringify(value);
}

/** Ruby's `inspect`, as of Ruby 3.3. */
export function inspect(value: Value): string {
  if (typeof value === 'string') return inspectText(value);
  if (value === null) return 'nil';
  if (isArray(value)) return withinStringLimit(`[${value.map(inspect).join(', ')}]`);
  if (value instanceof Hash) {
    return withinStringLimit(`{${Array.from(value, ([key, item]) => `${inspect(key)}=>${inspect(item)}`).join(', ')}}`);
  }
  if (value instanceof Sensitive) return `#<${value.toString()}>`;
  return value === DEFAULT ? ':default' : stringify(value);
}
