import { isUtf8 } from 'node:buffer';
import { Binary, Deferred, DEFAULT, Regexp, RichValue, Sensitive, type Value } from '@bunraku/values';

/** How a value that is not plain data crosses: `Bunraku::Wire` builds or takes apart the Ruby object for each tag. */
export class Tagged extends RichValue {
  constructor(
    readonly tag: string,
    readonly fields: readonly Value[],
  ) {
    super();
  }

  get typeName(): string {
    return 'Runtime';
  }

  get identity(): string {
    return this.toString();
  }

  toString(): string {
    return `${this.tag}(${this.fields.map(String).join(', ')})`;
  }
}

export interface RichCodec {
  encode(value: RichValue): Tagged | string;
  decode(tag: string, fields: readonly Value[]): Value;
  /** For a string that leaves ASCII, and that Ruby marks as binary or that is not valid UTF-8. */
  decodeBytes(bytes: Buffer, isMarkedBinary: boolean): Value;
}

/** Keeps the rich values that need no live counterpart. Anything else, a Ruby symbol too, crosses as its text. */
export const plainCodec: RichCodec = {
  encode(value) {
    if (value === DEFAULT) return new Tagged('symbol', ['default']);
    if (value instanceof Sensitive) return new Tagged('sensitive', [value.value]);
    if (value instanceof Regexp) return new Tagged('regexp', [value.source]);
    if (value instanceof Binary) return new Tagged('binary', [value.toString()]);
    if (value instanceof Deferred) return new Tagged('deferred', [value.name, value.args]);
    return value.toString();
  },

  decode(tag, [first = null, second]) {
    if (tag === 'sensitive') return new Sensitive(first);
    if (tag === 'regexp') return Regexp.of(first as string);
    if (tag === 'binary') return new Binary(Buffer.from(first as string, 'base64'));
    if (tag === 'deferred') return new Deferred(first as string, second as Value[]);
    return tag === 'symbol' && first === 'undef' ? null : first;
  },

  decodeBytes: (bytes) => (isUtf8(bytes) ? bytes.toString() : new Binary(Buffer.from(bytes))),
};
