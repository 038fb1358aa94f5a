/** Ruby's `Kernel#format`. */
import { problem, type DiagnosticError } from '../diagnostics/diagnostic.ts';
import { Hash } from '../hash.ts';
import { MAX_FIELD_WIDTH } from '../limits.ts';
import { inspect, rubyString } from '../stringify.ts';
import { codePointLength } from '../text/characters.ts';
import { exponentForm, fixedForm, generalForm, hexadecimalForm } from '../text/float-digits.ts';
import { parseRubyFloat, parseRubyInteger } from '../text/numbers.ts';
import { TimeValue } from '../time/time-value.ts';
import { typeNameOf } from '../types/data-type.ts';
import { Float, isInteger, type Value } from '../value.ts';

export interface Directive {
  readonly flags: string;
  readonly width: number | undefined;
  readonly precision: number | undefined;
  readonly conversion: string;
}

const RADIXES: Readonly<Record<string, number>> = { d: 10, i: 10, u: 10, o: 8, x: 16, X: 16, b: 2, B: 2 };

const invalid = (reason: string): DiagnosticError => problem('invalid-format', reason);

function notANumber(value: Value, kind: string): DiagnosticError {
  return invalid(`Cannot format ${typeof value === 'string' ? `'${value}'` : typeNameOf(value)} as ${kind}`);
}

function integerOf(value: Value): bigint {
  if (isInteger(value)) return BigInt(value);
  if (value instanceof Float && Number.isFinite(value.value)) return BigInt(Math.trunc(value.value));
  if (value instanceof TimeValue) return value.wholeSeconds;
  const parsed = typeof value === 'string' ? parseRubyInteger(value) : undefined;
  if (parsed === undefined) throw notANumber(value, 'an integer');
  return parsed;
}

function floatOf(value: Value): number {
  if (isInteger(value)) return Number(value);
  if (value instanceof Float) return value.value;
  if (value instanceof TimeValue) return value.seconds;
  const parsed = typeof value === 'string' ? parseRubyFloat(value) : undefined;
  if (parsed === undefined) throw notANumber(value, 'a float');
  return parsed;
}

function justify(text: string, { flags, width = 0 }: Directive): string {
  const padding = ' '.repeat(Math.max(0, width - codePointLength(text)));
  return flags.includes('-') ? text + padding : padding + text;
}

/** Applies a directive's precision and width to text, as `%s` does. */
function formatText(text: string, directive: Directive): string {
  const { precision } = directive;
  return justify(precision === undefined ? text : [...text].slice(0, precision).join(''), directive);
}

const signOf = (isNegative: boolean, flags: string): string =>
  isNegative ? '-' : flags.includes('+') ? '+' : flags.includes(' ') ? ' ' : '';

const fillsWithZeros = ({ flags }: Directive): boolean => flags.includes('0') && !flags.includes('-');

function formatInteger(value: bigint, directive: Directive): string {
  const { flags, width = 0, precision, conversion } = directive;
  const radix = RADIXES[conversion]!;
  // Without a sign flag, Ruby shows a negative number in two's complement, behind dots that stand for endless digits.
  const isComplement = value < 0n && radix !== 10 && !/[+ ]/.test(flags);
  const filler = isComplement ? (radix - 1).toString(radix) : '0';
  let digits = (value < 0n ? -value : value).toString(radix);
  if (isComplement) {
    const complement = (BigInt(radix) ** BigInt(digits.length + 1) + value).toString(radix);
    digits = complement.replace(new RegExp(`^${filler}*`), filler);
  }
  const isMarked = flags.includes('#') && radix !== 10;
  if (value === 0n && precision === 0 && !(isMarked && radix === 8)) digits = '';
  let mark = isMarked && value !== 0n ? (radix === 8 ? '0' : `0${conversion}`) : '';
  if (radix === 8 && (isComplement || (precision ?? 0) > digits.length)) mark = '';
  const lead = isComplement ? `${mark}..` : signOf(value < 0n, flags) + mark;
  const count =
    precision === undefined
      ? fillsWithZeros(directive)
        ? width - lead.length
        : 0
      : precision - (isComplement ? 2 : 0);
  digits = digits.padStart(count, filler);
  return justify(lead + (conversion === 'X' ? digits.toUpperCase() : digits), directive);
}

function floatDigits(size: number | bigint, { flags, precision, conversion }: Directive): string {
  const isAlternative = flags.includes('#');
  switch (conversion.toLowerCase()) {
    case 'f':
      return fixedForm(size, precision ?? 6, isAlternative);
    case 'e':
      return exponentForm(Number(size), precision ?? 6, isAlternative);
    case 'g':
      return generalForm(Number(size), precision ?? 6, isAlternative);
    default:
      return hexadecimalForm(Number(size), precision, isAlternative);
  }
}

function formatReal(value: Value, directive: Directive): string {
  const { flags, width = 0, conversion } = directive;
  const number = floatOf(value);
  const sign = signOf(number < 0 || Object.is(number, -0), flags);
  if (!Number.isFinite(number)) return justify(sign + (Number.isNaN(number) ? 'NaN' : 'Inf'), directive);
  const size = isInteger(value) ? BigInt(value) * (number < 0 ? -1n : 1n) : Math.abs(number);
  const lead = sign + (/a/i.test(conversion) ? '0x' : '');
  const text = lead + floatDigits(size, directive).padStart(fillsWithZeros(directive) ? width - lead.length : 0, '0');
  return justify(/[EGA]/.test(conversion) ? text.toUpperCase() : text, directive);
}

export function characterOf(value: Value): string {
  if (typeof value === 'string' && codePointLength(value) === 1) return value;
  const code = isInteger(value) || value instanceof Float ? integerOf(value) : -1n;
  if (code < 0n || code > 0x10ffffn) throw invalid('%c needs one character, or the number of one');
  return String.fromCodePoint(Number(code));
}

export function applyDirective(value: Value, directive: Directive): string {
  const { conversion, width = 0, precision = 0 } = directive;
  if (Math.max(width, precision) > MAX_FIELD_WIDTH) {
    throw invalid(`A format's width and precision are limited to ${MAX_FIELD_WIDTH}`);
  }
  if (conversion === 's') return formatText(rubyString(value), directive);
  if (conversion === 'p') return formatText(inspect(value), directive);
  if (conversion === 'c') return justify(characterOf(value), directive);
  if (conversion in RADIXES) return formatInteger(integerOf(value), directive);
  if ('feEgGaA'.includes(conversion)) return formatReal(value, directive);
  throw invalid(`Malformed format string: there is no conversion %${conversion}`);
}

/** Hands out arguments in turn, by number or by name; one format keeps to one of the three. */
class Arguments {
  private style: string | undefined;
  private taken = 0;

  constructor(private readonly values: readonly Value[]) {}

  next(): Value {
    return this.at(++this.taken, 'unnumbered');
  }

  at(position: number, style = 'numbered'): Value {
    if ((this.style ??= style) !== style) throw invalid(`A format cannot mix ${this.style} and ${style} arguments`);
    const value = this.values[position - 1];
    if (value === undefined) throw invalid('Too few arguments for the format');
    return value;
  }

  named(name: string): Value {
    const hash = this.at(1, 'named');
    if (!(hash instanceof Hash) || this.values.length > 1) throw invalid('A format with names takes one Hash');
    const value = hash.get(name);
    if (value === undefined) throw invalid(`The format names the key '${name}', which was not found`);
    return value;
  }

  count(text: string): number {
    if (!text.startsWith('*')) return Number(text);
    const value = text === '*' ? this.next() : this.at(parseInt(text.slice(1), 10));
    if (!isInteger(value) && !(value instanceof Float)) throw notANumber(value, 'a width');
    return Number(integerOf(value));
  }
}

const DIRECTIVE = /%((?:[-+ #\d$*.]|<[^>]*>)*)(\{[^}]*\}|[^]|$)/g;
const MODIFIER = /([-+ #0])|(\d+)\$|<([^>]*)>|(\.)?(\*(?:\d+\$)?|\d*)/gy;

function expand(modifiers: string, conversion: string, args: Arguments): string {
  let flags = '';
  let width: number | undefined;
  let precision: number | undefined;
  let value: Value | undefined;
  let hasPrecision = false;
  let read = 0;
  for (const [text, flag, position, name, dot, count = ''] of modifiers.matchAll(MODIFIER)) {
    if (text === '') break;
    read += text.length;
    if (position !== undefined || name !== undefined) {
      value = name === undefined ? args.at(Number(position)) : args.named(name);
    } else if (hasPrecision || (width !== undefined && !dot)) {
      throw invalid(`Malformed format string: in %${modifiers}, flags, width and precision must come in that order`);
    } else if (flag) {
      flags += flag;
    } else {
      const number = args.count(count);
      hasPrecision = dot !== undefined;
      if (hasPrecision) precision = number < 0 ? undefined : number;
      else [width, flags] = [Math.abs(number), number < 0 ? `${flags}-` : flags];
    }
  }
  if (read < modifiers.length) throw invalid(`Malformed format string: %${modifiers}`);
  if (conversion.length > 1) [value, conversion] = [args.named(conversion.slice(1, -1)), 's'];
  return applyDirective(value === undefined ? args.next() : value, { flags, width, precision, conversion });
}

/** `%<name>s` and `%{name}` read the string keys of a single Hash argument. */
export function sprintf(format: string, values: readonly Value[]): string {
  const args = new Arguments(values);
  return format.replace(DIRECTIVE, (directive, modifiers: string, conversion: string) => {
    if (conversion === '') throw invalid('The format ends in an incomplete %; write %% for a percent sign');
    if (directive === '%%') return '%';
    return directive === '%\n' || directive === '%\0' ? directive : expand(modifiers, conversion, args);
  });
}
