import { isArray, toRichJson, unitAt, type Value } from '@bunraku/values';

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
/** Beyond this, the call into the runtime costs less than copying a character at a time. */
const SHORT_TEXT = 160;

/** JSON written straight into bytes. Joining the many short strings of a catalog first takes three times as long. */
export class JsonBytes {
  private buffer: Buffer;
  private length = 0;

  constructor(expectedSize: number) {
    this.buffer = Buffer.allocUnsafe(expectedSize);
  }

  get bytes(): Buffer {
    return this.buffer.subarray(0, this.length);
  }

  get size(): number {
    return this.length;
  }

  /** For punctuation, keys and numbers: ASCII that needs no escapes. */
  syntax(text: string): void {
    const buffer = this.reserve(text.length);
    let at = this.length;
    for (let index = 0; index < text.length; index++) buffer[at++] = text.charCodeAt(index);
    this.length = at;
  }

  /** Writes again what lies between two earlier sizes. */
  repeat(start: number, end: number): void {
    this.reserve(end - start).copyWithin(this.length, start, end);
    this.length += end - start;
  }

  /** For text that is JSON already. */
  json(text: string): void {
    this.length += this.reserve(text.length * 3).write(text, this.length);
  }

  string(text: string): void {
    const { length } = text;
    if (length > SHORT_TEXT) return this.json(JSON.stringify(text));
    const buffer = this.reserve(length + 2);
    let at = this.length;
    buffer[at++] = QUOTE;
    for (let index = 0; index < length; index++) {
      const code = unitAt(text, index);
      if (code < 0x20 || code > 0x7e || code === QUOTE || code === BACKSLASH) return this.json(JSON.stringify(text));
      buffer[at++] = code;
    }
    buffer[at++] = QUOTE;
    this.length = at;
  }

  /** In Puppet's rich JSON. */
  value(value: Value): void {
    if (typeof value === 'string') return this.string(value);
    if (typeof value !== 'object') return this.syntax(String(value));
    if (!isArray(value)) return this.json(toRichJson(value));
    this.syntax('[');
    for (let index = 0; index < value.length; index++) {
      if (index > 0) this.syntax(',');
      this.value(value[index]!);
    }
    this.syntax(']');
  }

  private reserve(size: number): Buffer {
    if (this.length + size > this.buffer.length) this.buffer = Buffer.concat([this.bytes], (this.length + size) * 2);
    return this.buffer;
  }
}
