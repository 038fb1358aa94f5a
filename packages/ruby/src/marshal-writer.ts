/** Writes values in Ruby's Marshal format, which Ruby reads in C and which keeps `1.0`, big integers and any key. */
import {
  bytesOf,
  Float,
  GuardedFacts,
  Hash,
  holdsBytes,
  isArray,
  isBinaryString,
  problem,
  unitAt,
  type RichValue,
  type Value,
} from '@bunraku/values';
import { Tagged, type RichCodec } from './tagged.ts';

const INITIAL_BYTES = 2 ** 16;
const MAX_KEPT_BYTES = 2 ** 20;
const MAX_FIXNUM = 2 ** 30;
/** The longest length that the format writes in one byte. */
const MAX_SHORT = 122;
const MAX_DEPTH = 1000;
const GUARD_MODULE = 'Bunraku::GuardedFacts';
const RICH_CLASS = 'Bunraku::Wire::Rich';

const HEADER_BYTES = 6;
const FEW_COLLECTIONS = 12;

type Encoder = Pick<RichCodec, 'encode'>;

const code = (character: string): number => character.charCodeAt(0);

/** What one Marshal document has defined so far; later mentions refer to these by number. */
class Document {
  readonly symbols: string[] = [];
  objects = 0;

  /** Collections, each followed by its number. Most messages have a few, for which a search is quicker than a Map. */
  private readonly first: (object | number)[] = [];
  private others: Map<object, number> | undefined = undefined;

  /** A collection that appears twice is one object in Ruby, as it is in Puppet; `to_yaml` shows the difference. */
  numberOf(collection: object): number | undefined {
    const at = this.first.indexOf(collection);
    return at === -1 ? this.others?.get(collection) : (this.first[at + 1] as number);
  }

  define(collection: object): void {
    if (this.first.length < 2 * FEW_COLLECTIONS) this.first.push(collection, this.objects);
    else (this.others ??= new Map()).set(collection, this.objects);
  }
}

export class MarshalWriter {
  private bytes = Buffer.allocUnsafe(INITIAL_BYTES);
  private at = 0;
  private document = new Document();

  /** A 32-bit length, then the document. The result is valid until the next call. */
  frame(message: Value, codec: Encoder): Buffer {
    if (this.bytes.length > MAX_KEPT_BYTES) this.bytes = Buffer.allocUnsafe(INITIAL_BYTES);
    this.at = 0;
    this.sizedDocument(message, codec, 0);
    return this.bytes.subarray(0, this.at);
  }

  private sizedDocument(value: Value, codec: Encoder, depth: number): void {
    const outer = this.document;
    this.document = new Document();
    this.reserve(HEADER_BYTES);
    const start = (this.at += 4);
    this.bytes[this.at++] = 4;
    this.bytes[this.at++] = 8;
    try {
      this.value(value, codec, depth);
    } finally {
      this.document = outer;
    }
    this.bytes.writeUInt32LE(this.at - start, start - 4);
  }

  private value(value: Value, codec: Encoder, depth: number): void {
    if (typeof value === 'string') return this.string(value);
    this.reserve(64);
    if (value === null) return this.byte(code('0'));
    if (typeof value === 'boolean') return this.byte(code(value ? 'T' : 'F'));
    if (typeof value !== 'object') return this.integer(value);
    if (depth > MAX_DEPTH) throw problem('value-too-deep', `A value for Ruby is nested over ${MAX_DEPTH} deep`);
    if (isArray(value)) {
      if (!this.openCollection('[', value, value.length)) return;
      for (const item of value) this.value(item, codec, depth + 1);
    } else if (value instanceof Hash) {
      if (value instanceof GuardedFacts && this.document.numberOf(value) === undefined) this.extendWith(GUARD_MODULE);
      if (!this.openCollection('{', value, value.size)) return;
      value.forEach((item, key) => {
        this.value(key, codec, depth + 1);
        this.value(item, codec, depth + 1);
      });
    } else if (value instanceof Float) {
      this.float(value.value);
    } else {
      this.rich(value, codec, depth);
    }
  }

  /** The object that follows gets this module's methods. */
  private extendWith(module: string): void {
    this.byte(code('e'));
    this.symbol(module);
  }

  /** False when a reference to an earlier copy was written instead. */
  private openCollection(kind: string, collection: object, size: number): boolean {
    const earlier = size === 0 ? undefined : this.document.numberOf(collection);
    this.byte(code(earlier === undefined ? kind : '@'));
    this.long(earlier ?? size);
    if (earlier !== undefined) return false;
    if (size > 0) this.document.define(collection);
    this.document.objects++;
    return true;
  }

  private string(text: string): void {
    this.reserve(16 + (text.length > MAX_KEPT_BYTES ? Buffer.byteLength(text) : text.length * 3));
    this.document.objects++;
    const start = this.at;
    this.byte(code('I'));
    this.byte(code('"'));
    if (!this.shortAscii(text)) {
      if (isBinaryString(text)) {
        this.at = start;
        this.byte(code('"'));
        return this.text(text);
      }
      this.text(text);
    }
    // One instance variable, E = true: the encoding is UTF-8.
    this.long(1);
    this.symbol('E');
    this.byte(code('T'));
  }

  /** Calling into Buffer costs more than copying such a string by hand. False, with nothing written, for any other. */
  private shortAscii(text: string): boolean {
    const { bytes, at } = this;
    const { length } = text;
    if (length > MAX_SHORT / 2) return false;
    for (let index = 0; index < length; index++) {
      const unit = unitAt(text, index);
      if (unit >= 128) return false;
      bytes[at + 1 + index] = unit;
    }
    this.long(length);
    this.at += length;
    return true;
  }

  private text(text: string): void {
    if (this.shortAscii(text)) return;
    const { bytes, at } = this;
    const size = holdsBytes(text) ? bytesOf(text).copy(bytes, at + 5) : bytes.write(text, at + 5);
    bytes[at] = 4;
    bytes.writeUInt32LE(size, at + 1);
    this.at += 5 + size;
  }

  private symbol(name: string): void {
    const { symbols } = this.document;
    const index = symbols[0] === name ? 0 : symbols.indexOf(name);
    this.byte(code(index === -1 ? ':' : ';'));
    if (index !== -1) return this.long(index);
    symbols.push(name);
    this.text(name);
  }

  private integer(value: number | bigint): void {
    if (value > -MAX_FIXNUM && value < MAX_FIXNUM) {
      this.byte(code('i'));
      return this.long(Number(value));
    }
    this.document.objects++;
    const words: number[] = [];
    for (let rest = BigInt(value < 0 ? -value : value); rest > 0n; rest >>= 16n) words.push(Number(rest & 0xffffn));
    this.reserve(8 + words.length * 2);
    this.byte(code('l'));
    this.byte(code(value < 0 ? '-' : '+'));
    this.long(words.length);
    for (const word of words) this.at = this.bytes.writeUInt16LE(word, this.at);
  }

  private float(value: number): void {
    this.document.objects++;
    this.byte(code('f'));
    if (Number.isFinite(value)) this.text(Object.is(value, -0) ? '-0' : String(value));
    else this.text(Number.isNaN(value) ? 'nan' : value > 0 ? 'inf' : '-inf');
  }

  /** Ruby hands the inner document to `Rich._load`, which may answer with an object of any class. */
  private rich(value: RichValue, codec: Encoder, depth: number): void {
    const tagged = value instanceof Tagged ? value : codec.encode(value);
    if (typeof tagged === 'string') return this.string(tagged);
    this.document.objects++;
    this.byte(code('u'));
    this.symbol(RICH_CLASS);
    this.byte(4);
    this.sizedDocument([tagged.tag, ...tagged.fields], codec, depth + 1);
  }

  private long(value: number): void {
    if (value >= 0 && value <= MAX_SHORT) return this.byte(value === 0 ? 0 : value + 5);
    this.byte(value < 0 ? 252 : 4);
    this.at = this.bytes.writeInt32LE(value, this.at);
  }

  private byte(value: number): void {
    this.bytes[this.at++] = value;
  }

  private reserve(size: number): void {
    if (this.at + size <= this.bytes.length) return;
    const larger = Buffer.allocUnsafe((this.at + size) * 2);
    this.bytes.copy(larger, 0, 0, this.at);
    this.bytes = larger;
  }
}

/** One for each level of nesting, since `encode` may need the key of another value. */
const idleWriters: MarshalWriter[] = [];

/** Text that two values share only if Ruby cannot tell them apart; undefined if `encode` declines a part of it. */
export function plainDataKey(
  value: Value,
  encode: (value: RichValue) => Tagged | string | undefined,
): string | undefined {
  const writer = idleWriters.pop() ?? new MarshalWriter();
  let isWhole = true;
  const frame = writer.frame(value, { encode: (part) => encode(part) ?? ((isWhole = false), '') });
  idleWriters.push(writer);
  return isWhole ? frame.toString('latin1', HEADER_BYTES) : undefined;
}
