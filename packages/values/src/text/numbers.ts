import { Float, integer, type Numeric } from '../value.ts';

/** Ruby's `Float#to_s`: the shortest digits that read back the same, with an exponent outside 1e-4 to 1e16. */
export function formatFloat(value: number): string {
  if (!Number.isFinite(value)) return String(value);
  if (value === 0) return Object.is(value, -0) ? '-0.0' : '0.0';
  const size = Math.abs(value);
  if (Number.isInteger(value) && size < 1e15) return `${value}.0`;
  if (!Number.isInteger(value) && size >= 1e-4) return String(value);
  const [, digits, sign, exponent] = /^(.*)e([+-])(\d+)$/.exec(value.toExponential())!;
  return `${digits!.includes('.') ? digits : `${digits}.0`}e${sign}${exponent!.padStart(2, '0')}`;
}

const NUMBER = /^\s*([-+]?)\s*(?:(0[xX][\da-fA-F]+)|(\d+)((?:\.\d+)?(?:[eE]-?\d+)?))\s*$/;

/** The number that Puppet reads in a string used for arithmetic: decimal, `0x1F`, `017` or a float. */
export function parseNumber(text: string): Numeric | undefined {
  const match = NUMBER.exec(text);
  if (!match) return undefined;
  const [, sign, hexadecimal, digits = '', fraction] = match;
  if (fraction) {
    const value = Number(`${sign}${digits}${fraction}`);
    return Number.isFinite(value) ? new Float(value) : undefined;
  }
  const isOctal = digits.length > 1 && digits.startsWith('0');
  if (isOctal && /[89]/.test(digits)) return undefined;
  const size = BigInt(hexadecimal ?? (isOctal ? `0o${digits}` : digits));
  return integer(sign === '-' ? -size : size);
}

const RADIX_MARKS: Readonly<Record<number, string>> = { 2: '0b', 8: '0o', 10: '0d', 16: '0x' };
const RADIX_DIGITS: Readonly<Record<number, RegExp>> = { 2: /^[01]+$/, 8: /^[0-7]+$/, 10: /^\d+$/, 16: /^[\da-f]+$/ };

/** Ruby's `Integer(text, radix)`, for the radixes 2, 8, 10 and 16. Without one, a prefix decides. */
export function parseRubyInteger(text: string, radix?: number): bigint | undefined {
  const match = /^\s*([-+]?)([\da-z]+(?:_[\da-z]+)*)\s*$/.exec(text.toLowerCase());
  if (!match) return undefined;
  const body = match[2]!.replaceAll('_', '');
  radix ??= [2, 10, 16].find((base) => body.startsWith(RADIX_MARKS[base]!)) ?? (body.startsWith('0') ? 8 : 10);
  const mark = RADIX_MARKS[radix]!;
  const digits = body.startsWith(mark) ? body.slice(2) : body;
  if (!RADIX_DIGITS[radix]!.test(digits)) return undefined;
  const size = BigInt(radix === 10 ? digits : mark + digits);
  return match[1] === '-' ? -size : size;
}

/** Ruby's `Float(text)`. */
export function parseRubyFloat(text: string): number | undefined {
  const body = text.trim().replace(/(?<=\d)_(?=\d)/g, '');
  if (/^[-+]?(?:\d+|\d*\.\d+)(?:e[-+]?\d+)?$/i.test(body)) return Number(body);
  return /^[-+]?0x[\da-f]+$/i.test(body) ? Number(parseRubyInteger(body)) : undefined;
}

/** Division that rounds down, as Ruby's does. */
export function floorDivide(dividend: bigint, divisor: bigint): bigint {
  const quotient = dividend / divisor;
  return dividend % divisor !== 0n && dividend < 0n !== divisor < 0n ? quotient - 1n : quotient;
}
