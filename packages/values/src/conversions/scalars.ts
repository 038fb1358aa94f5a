/** `new` for numbers, Boolean, String and Regexp. */
import { problem } from '../diagnostics/diagnostic.ts';
import { Regexp } from '../rich/regexp.ts';
import { parseNumber, parseRubyFloat, parseRubyInteger } from '../text/numbers.ts';
import { TimeValue, truncate } from '../time/time-value.ts';
import { T } from '../types/builders.ts';
import type { DataType } from '../types/data-type.ts';
import { EnumType } from '../types/strings.ts';
import { Float, integer, isNumeric, toDouble, type Numeric } from '../value.ts';
import { cannotConvert, orNamed, positional, type Constructor } from './constructor.ts';
import { formatValue } from './string.ts';

type Convertible = Numeric | boolean | string | TimeValue;

const DECIMAL_INTEGER = '\\d+';
const DECIMAL_FLOAT = '(?:0|[1-9]\\d*)(?:\\.\\d+)?(?:[eE]-?\\d+)?|0[0-7]+';

function convertible(decimal: string): DataType<Convertible> {
  const text = T.pattern(`\\A[+-]?\\s*(?:${decimal}|0[xX]\\h+|0[bB][01]+)\\z`);
  return T.variant(T.numeric, T.boolean, text, T.timespan, T.timestamp);
}

/** Puppet allows space after a sign. */
const compact = (text: string): string => text.replace(/\s+/, '');

function absolute(value: Numeric, wanted = false): Numeric {
  if (!wanted) return value;
  return value instanceof Float ? new Float(Math.abs(value.value)) : value < 0 ? -value : value;
}

function toInteger(from: Convertible, radix: number | undefined): bigint {
  if (from instanceof Float) return truncate(from.value);
  if (from instanceof TimeValue) return from.wholeSeconds;
  const value = typeof from === 'string' ? parseRubyInteger(compact(from), radix) : BigInt(from);
  if (value === undefined) throw cannotConvert(from, radix ? `Integer with radix ${radix}` : 'Integer');
  return value;
}

function toFloat(from: Convertible): number {
  if (from instanceof TimeValue) return from.seconds;
  if (typeof from !== 'string') return typeof from === 'boolean' ? Number(from) : toDouble(from);
  const value = /^0b/i.test(from) ? Number(from) : parseRubyFloat(compact(from));
  if (value === undefined) throw cannotConvert(from, 'Float');
  return value;
}

function toNumeric(from: Convertible): Numeric {
  if (from instanceof TimeValue) return new Float(from.seconds);
  if (typeof from !== 'string') return typeof from === 'boolean' ? Number(from) : from;
  const value = /^0b/i.test(from) ? integer(BigInt(from)) : parseNumber(from);
  if (value === undefined) throw cannotConvert(from, 'Numeric');
  return value;
}

export const integerConstructors = (): Constructor[] =>
  orNamed(
    ['from', 'radix', 'abs'],
    positional([convertible(DECIMAL_INTEGER)], [T.variant(T.default, T.integer), T.boolean], (from, radix, abs) => {
      const base = isNumeric(radix) ? Number(radix) : undefined;
      if (base !== undefined && ![2, 8, 10, 16].includes(base)) {
        throw problem('invalid-conversion', `Illegal radix: ${base}, expected 2, 8, 10, 16, or default`);
      }
      return absolute(integer(toInteger(from, base)), abs);
    }),
  );

export const floatConstructors = (): Constructor[] =>
  orNamed(
    ['from', 'abs'],
    positional([convertible(DECIMAL_FLOAT)], [T.boolean], (from, abs) => absolute(new Float(toFloat(from)), abs)),
  );

export const numericConstructors = (): Constructor[] =>
  orNamed(
    ['from', 'abs'],
    positional([convertible(DECIMAL_FLOAT)], [T.boolean], (from, abs) => absolute(toNumeric(from), abs)),
  );

export function booleanConstructors(): Constructor[] {
  const word: DataType<string> = new EnumType(['true', 'yes', 'y', 'false', 'no', 'n'], true);
  return [
    positional([T.variant(T.numeric, T.boolean, word)], [], (from) => {
      if (typeof from === 'string') return /^[ty]/i.test(from);
      return typeof from === 'boolean' ? from : toDouble(from) !== 0;
    }),
  ];
}

export function stringConstructors(): Constructor[] {
  const containerFormat = T.struct({
    format: T.string,
    'separator?': T.string,
    'separator2?': T.string,
    'string_formats?': T.hash(T.type, T.string),
  });
  const formats = T.variant(T.default, T.nonEmptyString, T.hash(T.type, T.variant(T.string, containerFormat)));
  return [positional([T.any], [formats], (from, format) => formatValue(from, format))];
}

export const regexpConstructors = (): Constructor[] => [
  positional([T.string], [T.boolean], (source, escape) => Regexp.of(escape ? Regexp.escape(source) : source)),
];
