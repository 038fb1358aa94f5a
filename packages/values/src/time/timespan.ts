import { problem } from '../diagnostics/diagnostic.ts';
import { MAX_FIELD_WIDTH } from '../limits.ts';
import { SECOND, TimeValue } from './time-value.ts';

const DEFAULT_FORMATS = [
  '%D-%H:%M:%S.%-N',
  '%H:%M:%S.%-N',
  '%M:%S.%-N',
  '%S.%-N',
  '%D-%H:%M:%S',
  '%H:%M:%S',
  '%D-%H:%M',
  '%S',
];

/** From the largest. `wrap` is how many make the next unit. */
const UNITS = [
  { letter: 'D', size: 86_400n * SECOND, wrap: 0n, digits: 1 },
  { letter: 'H', size: 3600n * SECOND, wrap: 24n, digits: 2 },
  { letter: 'M', size: 60n * SECOND, wrap: 60n, digits: 2 },
  { letter: 'S', size: SECOND, wrap: 60n, digits: 2 },
  { letter: 'L', size: 1_000_000n, wrap: 1000n, digits: 3 },
  { letter: 'N', size: 1n, wrap: SECOND, digits: 9 },
];

interface Field {
  readonly unit: (typeof UNITS)[number];
  /** `0`, `_` for spaces, or `-` for none. */
  readonly padding: string;
  readonly width: number | undefined;
  /** The largest unit in a format takes all that does not fit the others. */
  isTotal: boolean;
}

const isFraction = ({ unit }: Field): boolean => unit.size < SECOND;

function readFormat(format: string): (Field | string)[] {
  const parts = Array.from(format.matchAll(/%([-_0]?)(\d*)([^]?)|[^%]+/g), ([text, padding, width, letter]) => {
    if (letter === undefined || letter === '%') return letter ?? text;
    const unit = UNITS.find((candidate) => candidate.letter === letter);
    if (!unit || Number(width) > MAX_FIELD_WIDTH) {
      throw problem('invalid-format', `Bad format specifier '${text}' in '${format}' for a Timespan`);
    }
    return { unit, padding: padding || '0', width: width ? Number(width) : undefined, isTotal: false };
  });
  const fields = parts.filter((part) => typeof part !== 'string');
  const [largest] = fields.sort((left, right) => Number(right.unit.size - left.unit.size));
  if (largest) largest.isTotal = true;
  return parts;
}

function formatField(field: Field, nanoseconds: bigint): string {
  const { unit, padding, width = unit.digits, isTotal } = field;
  const dropped = unit.letter === 'N' && width < 9 ? 10n ** BigInt(9 - width) : 1n;
  const count = nanoseconds / unit.size;
  const digits = String((isTotal || unit.wrap === 0n ? count : count % unit.wrap) / dropped);
  if (!isFraction(field)) return padding === '-' ? digits : digits.padStart(width, padding === '0' ? '0' : ' ');
  // Puppet prints a fraction as a plain number, losing its leading zeros: 1.05 s shows as 1.5.
  const shown = isTotal || padding === '0' ? digits : digits.replace(/(?<=.)0+$/, '');
  return padding === '-' ? shown : shown.padEnd(width);
}

function fieldPattern({ unit, padding, width, isTotal }: Field): string {
  const digit = padding === '_' ? '[\\d\\s]' : '\\d';
  if (width !== undefined) return `(${digit}{${padding === '-' ? '1,' : ''}${width}})`;
  if (isTotal) return padding === '_' ? '\\s*(\\d+)' : '(\\d+)';
  return `(${digit}{1,${unit.digits}})`;
}

function parseWith(text: string, format: string): bigint | undefined {
  const parts = readFormat(format);
  const patterns = parts.map((part) => (typeof part === 'string' ? part.replace(/\W/g, '\\$&') : fieldPattern(part)));
  const match = new RegExp(`^-?${patterns.join('')}$`).exec(text);
  if (!match) return undefined;
  let total = 0n;
  for (const [index, field] of parts.filter((part) => typeof part !== 'string').entries()) {
    const digits = match[index + 1]!.trimStart();
    if (!/^\d+$/.test(digits) || (isFraction(field) && field.isTotal)) return undefined;
    total += isFraction(field) ? BigInt(digits.padEnd(9, '0')) : BigInt(digits) * field.unit.size;
  }
  return text.startsWith('-') ? -total : total;
}

export class Timespan extends TimeValue {
  /** Tries each format in turn. */
  static parse(text: string, formats: readonly string[] = DEFAULT_FORMATS): Timespan {
    for (const format of formats) {
      const nanoseconds = parseWith(text, format);
      if (nanoseconds !== undefined) return new Timespan(nanoseconds);
    }
    throw problem(
      'invalid-conversion',
      `Unable to parse '${text}' as a Timespan in the format ${formats.join(' or ')}`,
    );
  }

  get typeName(): 'Timespan' {
    return 'Timespan';
  }

  negate(): Timespan {
    return new Timespan(-this.nanoseconds);
  }

  format(format: string): string {
    const isNegative = this.nanoseconds < 0n;
    const size = isNegative ? -this.nanoseconds : this.nanoseconds;
    const parts = readFormat(format).map((part) => (typeof part === 'string' ? part : formatField(part, size)));
    return (isNegative ? '-' : '') + parts.join('');
  }

  toString(): string {
    return this.format(DEFAULT_FORMATS[0]!);
  }

  /** Like `toString`, but with the fraction's leading zeros, so that it reads back as the same span. */
  toExactString(): string {
    const fraction = this.format('%S.%N').split('.')[1]!.trim().padStart(9, '0');
    return this.format('%D-%H:%M:%S.') + fraction.replace(/(?<=.)0+$/, '');
  }
}
