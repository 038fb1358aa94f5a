/** Builds values from YAML events as Ruby's `YAML.safe_load` does with aliases and symbols allowed. */
import {
  COLLECTION_STYLE,
  EVENT_ID,
  getScalarValue,
  parseEvents,
  SCALAR_STYLE,
  YAMLException,
  type Event,
  type MappingEvent,
  type ScalarEvent,
  type SequenceEvent,
} from 'js-yaml';
import { problem, type DiagnosticError } from '../diagnostics/diagnostic.ts';
import type { Source, Span } from '../diagnostics/source.ts';
import { Hash } from '../hash.ts';
import { binaryStringOf } from '../index.ts';
import { limitExceeded } from '../limits.ts';
import { Float, isArray, isNumeric, toDouble, type Value } from '../value.ts';
import { plainKind, plainNumber, symbolName } from './plain-scalar.ts';

const MAX_YAML_DEPTH = 500;
/** How many values a document's aliases may stand for in all. */
const MAX_ALIAS_EXPANSION = 5_000_000;
/** They bound the parser's events, all of which are in memory at once. */
const MAX_LINES_AND_COMMAS = 2_000_000;

export interface YamlOptions {
  /** Reads dates as text and `!ruby/object` mappings as hashes, as files that Puppet wrote need. Else both are errors. */
  readonly rubyObjects?: boolean;
}

/** An unquoted value that its author probably meant as text: `0644` is the integer 420, and `::1` a Ruby symbol. */
export interface Surprise {
  readonly kind: 'octal' | 'symbol';
  readonly value: Value;
  readonly span: Span;
}

export interface TopLevelKey {
  readonly offset: number;
  /** Those anywhere in the key's value. */
  readonly surprises: readonly Surprise[];
}

export interface YamlDocument {
  /** Undef for an empty file. A symbol is its name. */
  readonly value: Value;
  readonly keys: ReadonlyMap<Value, TopLevelKey>;
}

interface Anchored {
  readonly value: Value;
  readonly size: number;
  readonly surprises: readonly Surprise[];
}

type NodeEvent = ScalarEvent | SequenceEvent | MappingEvent;

/** Data files hold secrets, so the place carries no excerpt. */
function badYaml(source: Source, offset: number, message: string, hint?: string): DiagnosticError {
  const at = { file: source.path, line: source.lineAt(offset), column: source.columnAt(offset) };
  return problem('bad-yaml', message, { at, hint });
}

/** Ruby does not supply the line end that the last line of a file lacks. */
function scalarText(text: string, event: ScalarEvent): string {
  const value = getScalarValue(text, event);
  const isBlock = event.style === SCALAR_STYLE.LITERAL_BLOCK || event.style === SCALAR_STYLE.FOLDED_BLOCK;
  const isCutShort = isBlock && event.valueEnd >= text.length && /\S/.test(text.slice(text.lastIndexOf('\n') + 1));
  return isCutShort ? value.replace(/\n$/, '') : value;
}

class Builder {
  readonly keys = new Map<Value, TopLevelKey>();
  private readonly anchors = new Map<string, Anchored>();
  private readonly surprises: Surprise[] = [];
  /** The first event opens the document. */
  private position = 1;
  private size = 0;
  private expansion = 0;
  private isInFlow = false;

  constructor(
    private readonly source: Source,
    private readonly events: readonly Event[],
    private readonly options: YamlOptions,
  ) {}

  node(isRoot = false): Value {
    const event = this.events[this.position++]!;
    if (event.type === EVENT_ID.ALIAS) return this.alias(event.anchorStart, event.anchorEnd);
    if (event.type === EVENT_ID.POP || event.type === EVENT_ID.DOCUMENT) return null;
    if (event.anchorStart < 0) return this.content(event, isRoot);
    const name = this.source.text.slice(event.anchorStart, event.anchorEnd);
    if (!/^[\w-]+$/.test(name))
      throw badYaml(this.source, event.anchorStart, "An anchor's name may hold only letters, digits, _ and -");
    const [sizeBefore, surprisesBefore] = [this.size, this.surprises.length];
    this.anchors.delete(name);
    const value = this.content(event, isRoot);
    const surprises = [...new Set(this.surprises.slice(surprisesBefore))];
    this.anchors.set(name, { value, size: this.size - sizeBefore, surprises });
    return value;
  }

  private content(event: NodeEvent, isRoot: boolean): Value {
    this.size++;
    const tag = this.tagOf(event);
    if (tag !== undefined && /^(?:ruby\/(?!sym|string$)|set$)/.test(tag) && !this.options.rubyObjects) {
      throw badYaml(this.source, event.tagStart, `The tag !${tag} asks for a Ruby object, which data cannot hold`);
    }
    if (event.type === EVENT_ID.SCALAR) return this.scalar(event, tag);
    const wasInFlow = this.isInFlow;
    this.isInFlow = event.style === COLLECTION_STYLE.FLOW;
    const collection = event.type === EVENT_ID.MAPPING ? this.mapping(isRoot) : this.sequence(tag);
    this.isInFlow = wasInFlow;
    return collection;
  }

  private sequence(tag: string | undefined): Value {
    const items: Value[] = [];
    while (!this.closes()) items.push(this.node());
    if (tag !== 'omap') return items;
    return new Hash(items.flatMap((item) => (item instanceof Hash ? [...item] : [])));
  }

  private closes(): boolean {
    if (this.events[this.position]!.type !== EVENT_ID.POP) return false;
    this.position++;
    return true;
  }

  /** Without its marks: `!!str`, `!str` and the full form are all `str`. */
  private tagOf({ tagStart, tagEnd }: NodeEvent): string | undefined {
    if (tagStart < 0) return undefined;
    return this.source.text.slice(tagStart, tagEnd).replaceAll(/^!<tag:yaml\.org,2002:|^!!?|>$/g, '');
  }

  private alias(start: number, end: number): Value {
    const name = this.source.text.slice(start, end);
    const anchored = this.anchors.get(name);
    if (!anchored) throw badYaml(this.source, start - 1, `The alias *${name} has no complete anchor before it`);
    this.size += anchored.size;
    this.expansion += anchored.size;
    if (this.expansion > MAX_ALIAS_EXPANSION) {
      throw badYaml(this.source, start - 1, `Aliases expand to more than the limit of ${MAX_ALIAS_EXPANSION} values`);
    }
    for (const surprise of anchored.surprises) this.surprises.push(surprise);
    return anchored.value;
  }

  private mapping(isRoot: boolean): Hash {
    const hash = new Hash();
    while (!this.closes()) {
      const keyEvent = this.events[this.position]!;
      const surprisesBefore = this.surprises.length;
      const key = this.node();
      // Keys may be symbols: Hiera 3's configuration is written so.
      if (this.surprises.length > surprisesBefore) this.surprises.length = surprisesBefore;
      const isListed = this.events[this.position]!.type === EVENT_ID.SEQUENCE;
      const value = this.node();
      const isScalarKey = keyEvent.type === EVENT_ID.SCALAR;
      const isMerge = key === '<<' && !(isScalarKey && this.tagOf(keyEvent) === 'str');
      const merged = isMerge ? mergedEntries(value, isListed) : undefined;
      if (merged) merged.forEach((item, name) => hash.set(name, item));
      else hash.set(key, value);
      if (isRoot && isScalarKey) {
        const entry = { offset: Math.max(0, keyEvent.valueStart), surprises: this.surprises.slice(surprisesBefore) };
        if (!merged) this.keys.set(key, entry);
        else for (const name of merged.keys()) this.keys.set(name, { offset: entry.offset, surprises: [] });
      }
    }
    return hash;
  }

  private scalar(event: ScalarEvent, tag: string | undefined): Value {
    const text = scalarText(this.source.text, event);
    if (tag === undefined) return event.style === SCALAR_STYLE.PLAIN ? this.plain(event, text) : text;
    if (tag === 'str' || tag === 'ruby/string') return text;
    if (tag.startsWith('ruby/sym')) return this.surprise('symbol', text, event);
    if (tag === 'binary') return binaryStringOf(Buffer.from(text, 'base64'));
    const value = this.plain(event, text);
    if (tag !== 'float') return value;
    const number = isNumeric(value) ? toDouble(value) : text.trim() === '' ? NaN : Number(text);
    if (Number.isNaN(number) && !isNumeric(value)) throw badYaml(this.source, event.tagStart, 'This is not a float');
    return new Float(number);
  }

  private plain(event: ScalarEvent, text: string): Value {
    const kind = plainKind(text);
    switch (kind) {
      case 'string':
        return text;
      case 'null':
        return null;
      case 'true':
      case 'false':
        return kind === 'true';
      case 'symbol':
        if (this.isInFlow)
          throw badYaml(
            this.source,
            event.valueStart,
            'Invalid YAML: between brackets, text that starts with a colon needs quotes',
          );
        return this.surprise('symbol', symbolName(text), event);
      case 'date':
        if (this.options.rubyObjects) return text;
        throw badYaml(this.source, event.valueStart, 'An unquoted date or time is not allowed', 'Put it in quotes.');
      default: {
        const number = plainNumber(kind, text);
        if (number === undefined) throw badYaml(this.source, event.valueStart, 'Invalid number', 'Put it in quotes.');
        return /^0+[1-7][0-7]+$/.test(text) ? this.surprise('octal', number, event) : number;
      }
    }
  }

  private surprise(kind: Surprise['kind'], value: Value, { valueStart, valueEnd }: ScalarEvent): Value {
    const span = { source: this.source, offset: valueStart, length: valueEnd - valueStart };
    this.surprises.push({ kind, value, span });
    return value;
  }
}

/** What `<<` adds: one hash, or a list of them in which the first wins. Undefined makes it an ordinary key. */
function mergedEntries(value: Value, isListed: boolean): Hash | undefined {
  if (value instanceof Hash) return value;
  if (!isListed || !isArray(value) || !value.every((item) => item instanceof Hash)) return undefined;
  return value.reduceRight((merged, item) => merged.merge(item), Hash.EMPTY);
}

/** Ruby stops reading after the first document, so faults in later ones do not count. */
function firstDocument(text: string): string {
  const [first, second] = text.matchAll(/(?<![^\n])(?:---|\.\.\.)(?=\s|$)/g);
  if (!first) return text;
  const opens = first[0] === '---' && !/^[ \t\ufeff]*[^\s#%]/m.test(text.slice(0, first.index));
  return text.slice(0, (opens ? second : first)?.index);
}

function checkSize({ path: file, text }: Source): void {
  if (text.length <= MAX_LINES_AND_COMMAS) return;
  const separator = /\r\n|[\r\n,]/g;
  for (let count = 1; separator.test(text); count++) {
    if (count <= MAX_LINES_AND_COMMAS) continue;
    throw limitExceeded('The number of lines and commas in YAML', MAX_LINES_AND_COMMAS).locate({ file });
  }
}

export function readYamlDocument(source: Source, options: YamlOptions = {}): YamlDocument {
  checkSize(source);
  let events: Event[];
  try {
    events = parseEvents(firstDocument(source.text), { maxDepth: MAX_YAML_DEPTH });
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const offset = Math.min(error.mark?.position ?? 0, source.text.length);
    const hint = source.text.startsWith('%{', offset) ? 'A value that starts with %{ needs quotes.' : undefined;
    throw badYaml(source, offset, `Invalid YAML: ${error.reason}`, hint);
  }
  const builder = new Builder(source, events, options);
  return { value: events.length === 0 ? null : builder.node(true), keys: builder.keys };
}

export const parseYaml = (source: Source, options?: YamlOptions): Value => readYamlDocument(source, options).value;
