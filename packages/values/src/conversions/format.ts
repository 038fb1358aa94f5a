/** One `%…` format of `String.new`, applied to a value that is not a container. */
import { isUtf8 } from 'node:buffer';
import { problem, type DiagnosticError } from '../diagnostics/diagnostic.ts';
import { Binary } from '../rich/binary.ts';
import { Regexp } from '../rich/regexp.ts';
import { SemVerRange } from '../rich/semver-range.ts';
import { Uri } from '../rich/uri.ts';
import { bytesOf, holdsBytes, isBinaryString } from '../text/bytes.ts';
import { capitalizeSegments, capitalizeWord } from '../text/characters.ts';
import { formatFloat } from '../text/numbers.ts';
import { doubleQuote, inspectBytes, inspectText, quote } from '../text/quote.ts';
import { DataType, printLiteral, typeNameOf } from '../types/data-type.ts';
import { DEFAULT, Float, isInteger, type Value } from '../value.ts';
import { applyDirective, characterOf, type Directive } from './sprintf.ts';

const INTEGER_FORMS = 'dxXobB';
const FLOAT_FORMS = 'eEfgGaA';

export function parseFormat(format: string): Directive {
  const [, flags = '', width, precision, conversion] =
    /^%([\s[+#0{<(|-]*)([1-9]\d*)?(?:\.(\d+))?([a-zA-Z])$/.exec(format) ?? [];
  const invalid = (reason: string): DiagnosticError => problem('invalid-format', `The format '${format}' ${reason}`);
  if (!conversion) throw invalid("is not of the form '%<flags><width>.<precision><letter>'");
  if (new Set(flags).size < flags.length) throw invalid('repeats a flag');
  if (flags.replace(/[^[{<(|]/g, '').length > 1) throw invalid('has more than one of the delimiters [ { ( < |');
  const [shownWidth, shownPrecision] = [width, precision].map((count) => (count ? Number(count) : undefined));
  return { flags, width: shownWidth, precision: shownPrecision, conversion };
}

export const illegalFormat = (value: Value, { conversion }: Directive, allowed: string): DiagnosticError =>
  problem(
    'invalid-format',
    `Illegal format '${conversion}' for a value of type ${typeNameOf(value)}: expected one of the letters '${allowed}'`,
  );

/** By letter, the text to pad to the format's width. `alt` is the `#` flag. */
type Forms = Readonly<Record<string, () => string>>;

/** Puppet quotes by code point, which reads a binary string as Latin-1. */
function asCharacters(text: string): string {
  if (!holdsBytes(text)) return text;
  if (isBinaryString(text)) return bytesOf(text).toString('latin1');
  throw problem('invalid-bytes', 'A string with bytes that are not UTF-8 cannot be quoted');
}

function stringForms(text: string, alt: boolean): Forms {
  const changed = (result: string): string => (alt ? quote(result) : result);
  return {
    s: () => text,
    p: () => (alt ? doubleQuote : quote)(asCharacters(text)),
    c: () => changed(capitalizeWord(text)),
    C: () => changed(capitalizeSegments(text)),
    u: () => changed(text.toUpperCase()),
    d: () => changed(text.toLowerCase()),
    t: () => changed(text.replace(/^[\0\t-\r ]+|[\0\t-\r ]+$/g, '')),
  };
}

function binaryForms(binary: Binary, alt: boolean): Forms {
  const shown = (text: string): string => (alt ? inspectText(text) : text);
  const decoded = (): string => {
    if (isUtf8(binary.bytes)) return binary.bytes.toString();
    throw problem('invalid-conversion', 'The Binary is not UTF-8 text, so it cannot be converted to a String with %s');
  };
  return {
    s: () => (alt ? inspectBytes(binary.bytes) : decoded()),
    p: () => `Binary("${binary.toString()}")`,
    b: () => shown(binary.toString().replace(/.{1,60}/g, '$&\n')),
    B: () => shown(binary.toString()),
    u: () => shown(binary.toString().replaceAll('+', '-').replaceAll('/', '_')),
    t: () => shown('Binary'),
    T: () => shown('BINARY'),
  };
}

function formsOf(value: Value, alt: boolean): Forms | undefined {
  const quoted = (text: string) => () => (alt ? `"${text}"` : text);
  if (typeof value === 'string') return stringForms(value, alt);
  if (typeof value === 'boolean') {
    const word = (yes: string, no: string) => () => (value ? yes : no).slice(0, alt ? 1 : undefined);
    const [t, T, y, Y] = [word('true', 'false'), word('True', 'False'), word('yes', 'no'), word('Yes', 'No')];
    return { t, T, y, Y, s: () => String(value), p: () => String(value) };
  }
  if (isInteger(value))
    return { s: quoted(String(value)), p: () => String(value), c: () => quoted(characterOf(value))() };
  if (value instanceof Float) return { s: quoted(formatFloat(value.value)), p: () => formatFloat(value.value) };
  if (value === null) {
    const numbers = Object.fromEntries(Array.from(INTEGER_FORMS + FLOAT_FORMS, (letter) => [letter, () => 'NaN']));
    const [n, u] = [(): string => (alt ? 'null' : 'nil'), (): string => (alt ? 'undefined' : 'undef')];
    return { ...numbers, n, u, v: () => 'n/a', V: () => 'N/A', s: quoted(''), p: quoted('undef') };
  }
  if (value === DEFAULT)
    return { d: quoted('default'), D: quoted('Default'), s: quoted('default'), p: quoted('default') };
  if (value instanceof Binary) return binaryForms(value, alt);
  if (value instanceof Regexp)
    return { s: () => (alt ? quote(value.source) : value.source), p: () => value.toString() };
  if (value instanceof DataType) return { s: quoted(value.toString()), p: () => value.toString() };
  if (value instanceof SemVerRange) return { s: () => value.toString(), p: () => value.toComparators() };
  if (!(value instanceof Uri)) return undefined;
  return { s: () => (alt ? quote(value.toString()) : value.toString()), p: () => printLiteral(value) };
}

export function formatLeaf(value: Value, format: Directive): string {
  const { flags, conversion } = format;
  const forms = formsOf(value, flags.includes('#'));
  if (!forms) return applyDirective(value, format);
  const form = forms[conversion];
  if (form) return applyDirective(form(), { ...format, conversion: 's' });
  const isNumber = typeof value === 'boolean' || isInteger(value) || value instanceof Float;
  const numberForms = isNumber ? INTEGER_FORMS + FLOAT_FORMS : '';
  if (!numberForms.includes(conversion)) throw illegalFormat(value, format, numberForms + Object.keys(forms).join(''));
  const number = value instanceof Float || (isInteger(value) && INTEGER_FORMS.includes(conversion));
  return applyDirective(number ? value : new Float(Number(value)), format);
}
