/** Reads the part of Ruby's Marshal format that `Bunraku::Wire.export` produces. */
import { Float, Hash, integer, type Value } from '@bunraku/values';
import type { RichCodec } from './tagged.ts';

const SPECIAL_FLOATS: Readonly<Record<string, number>> = { inf: Infinity, '-inf': -Infinity, nan: NaN };

export function readMarshal(bytes: Buffer, codec: RichCodec): Value {
  return new MarshalReader(bytes, codec).value();
}

class MarshalReader {
  private at = 2;
  private readonly objects: Value[] = [];

  constructor(
    private readonly bytes: Buffer,
    private readonly codec: RichCodec,
  ) {}

  value(): Value {
    const kind = String.fromCharCode(this.bytes[this.at++]!);
    switch (kind) {
      case '0':
        return null;
      case 'T':
        return true;
      case 'F':
        return false;
      case 'i':
        return this.long();
      case '@':
        return this.objects[this.long()]!;
      case 'I':
        return this.withEncoding();
      case '"':
        return this.remember(this.string(true));
      case 'f':
        return this.remember(this.float());
      case 'l':
        return this.remember(this.bignum());
      case '[':
        return this.array();
      case '{':
        return this.hash();
      case 'U':
        return this.rich();
      default:
        throw new Error(`Unexpected Marshal type '${kind}'`);
    }
  }

  private remember<Read extends Value>(value: Read): Read {
    this.objects.push(value);
    return value;
  }

  /** Only strings come with an encoding, and a binary one comes without. */
  private withEncoding(): Value {
    this.at++;
    const value = this.remember(this.string(false));
    for (let left = this.long(); left > 0; left--) {
      this.skipSymbol();
      this.value();
    }
    return value;
  }

  private string(isMarkedBinary: boolean): Value {
    const size = this.long();
    const start = this.at;
    const text = this.bytes.toString('utf8', start, (this.at += size));
    if (!text.includes('\ufffd') && (!isMarkedBinary || text.length === size)) return text;
    return this.codec.decodeBytes(this.bytes.subarray(start, this.at), isMarkedBinary);
  }

  private float(): Float {
    const text = this.string(false) as string;
    return new Float(SPECIAL_FLOATS[text] ?? Number(text));
  }

  private bignum(): Value {
    const negative = this.bytes[this.at++] === 0x2d;
    const size = this.long() * 2;
    let magnitude = 0n;
    for (let index = size - 1; index >= 0; index--)
      magnitude = (magnitude << 8n) | BigInt(this.bytes[this.at + index]!);
    this.at += size;
    return integer(negative ? -magnitude : magnitude);
  }

  private array(): Value[] {
    const items = this.remember<Value[]>([]);
    for (let left = this.long(); left > 0; left--) items.push(this.value());
    return items;
  }

  private hash(): Hash {
    const hash = this.remember(new Hash());
    for (let left = this.long(); left > 0; left--) hash.set(this.value(), this.value());
    return hash;
  }

  private rich(): Value {
    const index = this.objects.push(null) - 1;
    this.skipSymbol();
    const [tag, ...fields] = this.value() as Value[];
    return (this.objects[index] = this.codec.decode(tag as string, fields));
  }

  /** The only symbols are the names of the encoding and of the one class. */
  private skipSymbol(): void {
    const isNew = this.bytes[this.at++] === 0x3a;
    const size = this.long();
    if (isNew) this.at += size;
  }

  private long(): number {
    const first = this.bytes.readInt8(this.at++);
    if (first === 0) return 0;
    if (first > 4) return first - 5;
    if (first < -4) return first + 5;
    const size = Math.abs(first);
    const low = this.bytes.readUIntLE(this.at, size);
    this.at += size;
    return first > 0 ? low : low - 2 ** (8 * size);
  }
}
