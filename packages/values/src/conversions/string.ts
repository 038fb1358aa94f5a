/** `String.new`: chooses a format for each value by its type, and lays out containers. */
import { problem } from '../diagnostics/diagnostic.ts';
import { Hash } from '../hash.ts';
import { Binary } from '../rich/binary.ts';
import { Sequence } from '../rich/sequence.ts';
import { codePointLength, compareText } from '../text/characters.ts';
import { ARRAY, HASH } from '../types/collections.ts';
import { DataType, printLiteral, typeNameOf } from '../types/data-type.ts';
import { typeOf } from '../types/infer.ts';
import { ObjectValue } from '../types/objects.ts';
import { DEFAULT, Float, isArray, isInteger, type Value } from '../value.ts';
import { formatLeaf, illegalFormat, parseFormat } from './format.ts';
import type { Directive } from './sprintf.ts';

interface Format extends Directive {
  readonly separator?: string | undefined;
  readonly entrySeparator?: string | undefined;
  /** For the elements of a container that are not containers themselves. */
  readonly elements?: Rules | undefined;
}

/** The first rule whose type fits a value gives its format. */
type Rules = readonly (readonly [DataType, Format])[];

interface Position {
  readonly level: number;
  /** Whether a container here starts on a new line even if its own format is compact. */
  readonly isIndenting: boolean;
  readonly isFirst: boolean;
}

const DELIMITERS: Readonly<Record<string, string>> = { '[': '[]', '{': '{}', '(': '()', '<': '<>', '|': '||' };
const SPECIFIC_FIRST = ['Struct', 'Hash', 'Tuple', 'Array', 'Pattern', 'Enum', 'String'];

const plain = (conversion: string): Format => ({ flags: '', width: undefined, precision: undefined, conversion });
const isContainer = (value: Value): value is readonly Value[] | Hash => isArray(value) || value instanceof Hash;
const margin = (level: number): string => '  '.repeat(level);

function usualFormat(value: Value): Format {
  if (value instanceof ObjectValue) return plain('p');
  return plain(value instanceof Float ? 'f' : isInteger(value) ? 'd' : value instanceof Binary ? 'B' : 's');
}

function readRule(given: Value): Format {
  if (typeof given === 'string') return parseFormat(given);
  const format = given instanceof Hash ? given.get('format') : undefined;
  if (!(given instanceof Hash) || typeof format !== 'string') {
    throw problem('invalid-format', "A format must be a String, or a Hash with the key 'format'");
  }
  const elements = given.get('string_formats');
  return {
    ...parseFormat(format),
    separator: given.get('separator') as string | undefined,
    entrySeparator: given.get('separator2') as string | undefined,
    elements: elements instanceof Hash ? readRules(elements) : undefined,
  };
}

function readRules(formats: Hash): Rules {
  const rules = Array.from(formats, ([type, format]) => {
    if (type instanceof DataType) return [type, readRule(format)] as const;
    throw problem('invalid-format', `The keys of a hash of formats must be types, got ${typeNameOf(type)}`);
  });
  return rules.sort(([left], [right]) => {
    const wider = Number(left.isAssignableFrom(right)) - Number(right.isAssignableFrom(left));
    const [first, second] = [SPECIFIC_FIRST.indexOf(left.name), SPECIFIC_FIRST.indexOf(right.name)];
    return wider || (first >= 0 && second >= 0 ? first - second : compareText(left.toString(), right.toString()));
  });
}

function ruleFor(value: Value, rules: Rules): Format | undefined {
  const type = rules.length > 0 ? typeOf(value) : undefined;
  return rules.find(([candidate]) => candidate.isAssignableFrom(type!))?.[1];
}

function delimitersOf({ flags }: Format, usual: string): [string, string] {
  const pair = DELIMITERS[flags.replace(/[^[{(<|]/g, '')] ?? (flags.includes(' ') ? '' : usual);
  return [pair.charAt(0), pair.charAt(1)];
}

/** An object's attributes over several lines, which is how `%#p` shows them. */
function indentedLiteral(value: Value, level: number): string {
  const block = (items: string[]): string =>
    `${items.map((item) => `\n${margin(level + 1)}${item}`).join(',')}\n${margin(level)}`;
  const inner = (item: Value): string => indentedLiteral(item, level + 1);
  if (value instanceof ObjectValue) return `${value.typeName}(${indentedLiteral(value.attributes, level)})`;
  if (value instanceof Hash) return `{${block(Array.from(value, (entry) => entry.map(inner).join(' => ')))}}`;
  const isBulky = (item: Value): boolean => typeof item === 'object' && item !== null && !(item instanceof Float);
  const flat = printLiteral(value);
  return isArray(value) && (value.some(isBulky) || flat.length >= 100) ? `[${block(value.map(inner))}]` : flat;
}

class Formatter {
  constructor(private readonly rules: Rules) {}

  format(value: Value, position: Position, format = ruleFor(value, this.rules) ?? usualFormat(value)): string {
    if (value instanceof Sequence) return this.format([...value], position);
    const isIndenting = position.isIndenting || format.flags.includes('#');
    if (value instanceof ObjectValue) {
      if (!'spq'.includes(format.conversion)) throw illegalFormat(value, format, 'spq');
      return isIndenting && format.conversion === 'p' ? indentedLiteral(value, position.level) : value.toString();
    }
    if (!isContainer(value)) return formatLeaf(value, format);
    if (value instanceof Hash && format.conversion === 'a') return this.format([...value], position);
    const allowed = isArray(value) ? 'asp' : 'hasp';
    if (!allowed.includes(format.conversion)) throw illegalFormat(value, format, allowed);
    const start = isIndenting && !position.isFirst ? `\n${margin(position.level)}` : '';
    return (
      start + (isArray(value) ? this.array(value, format, position.level) : this.hash(value, format, position.level))
    );
  }

  private element(value: Value, { elements = [] }: Format, position: Position): string {
    if (isContainer(value) || value instanceof ObjectValue) return this.format(value, position);
    return this.format(value, position, ruleFor(value, elements) ?? plain('p'));
  }

  private array(items: readonly Value[], format: Format, level: number): string {
    const isAlternative = format.flags.includes('#');
    const position = { level: level + 1, isIndenting: isAlternative, isFirst: false };
    const texts = items.map((item) => this.element(item, format, position));
    // With `#` and a width, a run of plain values that is wider than that puts each value on its own line.
    let run = 0;
    const runs = texts.map((text, index) => (run = isContainer(items[index]!) ? 0 : run + codePointLength(text)));
    const isTooWide = isAlternative && runs.some((width) => width > (format.width ?? Infinity));

    const [opener, closer] = delimitersOf(format, '[]');
    let result = opener;
    for (const [index, text] of texts.entries()) {
      const isPlain = !isContainer(items[index]!);
      if (index === 0) result += isTooWide && isPlain ? ' ' : '';
      else result += format.separator ?? ', ';
      if (index > 0 && isPlain && (isTooWide || (isAlternative && isContainer(items[index - 1]!)))) {
        result = `${result.endsWith('\n') ? result : result.trimEnd()}\n${margin(level + 1)}`;
      }
      result = (text.startsWith('\n') && result.endsWith(' ') ? result.trimEnd() : result) + text;
    }
    return result + closer;
  }

  private hash(hash: Hash, format: Format, level: number): string {
    const { separator = ', ', entrySeparator = ' => ' } = format;
    const position = { level: level + 1, isIndenting: false, isFirst: true };
    const entries = Array.from(hash, (entry) =>
      entry.map((part) => this.element(part, format, position)).join(entrySeparator),
    );
    const [opener, closer] = delimitersOf(format, '{}');
    if (!format.flags.includes('#')) return opener + entries.join(separator) + closer;
    const lines = entries.map((entry) => margin(level + 1) + entry);
    return `${opener}\n${lines.join(`${separator.endsWith('\n') ? separator : separator.trimEnd()}\n`)}\n${margin(level)}${closer}`;
  }
}

/** `format` is one format for the value, or a hash from types to formats. */
export function formatValue(value: Value, format: Value = DEFAULT): string {
  const top = { level: 0, isIndenting: false, isFirst: true };
  if (format instanceof Hash) return new Formatter(readRules(format)).format(value, top);
  if (typeof format !== 'string') return typeof value === 'string' ? value : new Formatter([]).format(value, top);
  // A container's format also holds for the containers of its kind inside it.
  const rules: Rules = isContainer(value) ? [[isArray(value) ? ARRAY : HASH, parseFormat(format)]] : [];
  return new Formatter(rules).format(value, top, parseFormat(format));
}
