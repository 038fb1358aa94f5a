import { Hash } from '../hash.ts';
import { Binary, bytesOf, formatFloat, holdsBytes } from '../index.ts';
import { Float, isArray, RichValue, type Value } from '../value.ts';
import { LineWriter } from './line-writer.ts';
import { chooseStyle, LINE_BREAK } from './scalar-style.ts';

/** Psych's options `indentation` and `line_width`. A width of -1 never wraps. */
export interface YamlLayout {
  readonly indentation?: number | undefined;
  readonly lineWidth?: number | undefined;
}

const DEFAULT_WIDTH = 80;
const MAX_INLINE_KEY_BYTES = 128;

function floatText(value: number): string {
  if (Number.isNaN(value)) return '.nan';
  if (Number.isFinite(value)) return formatFloat(value);
  return value > 0 ? '.inf' : '-.inf';
}

function fitsBeforeColon(key: Value): boolean {
  if (typeof key === 'string') return !LINE_BREAK.test(key) && Buffer.byteLength(key) <= MAX_INLINE_KEY_BYTES;
  if (key instanceof Hash) return key.size === 0;
  return isArray(key) ? key.length === 0 : !(key instanceof Binary);
}

type Position = 'root' | 'item' | 'key' | 'value';

class Emitter {
  readonly out: LineWriter;
  private readonly step: number;
  private readonly foldAbove: number;

  constructor({ indentation = 2, lineWidth }: YamlLayout) {
    this.step = indentation > 1 && indentation < 10 ? indentation : 2;
    this.foldAbove = lineWidth === undefined || lineWidth < 0 ? Infinity : lineWidth;
    const width = lineWidth ?? DEFAULT_WIDTH;
    this.out = new LineWriter(width < 0 ? Infinity : width > this.step * 2 ? width : DEFAULT_WIDTH, this.step);
  }

  /** `outer` is the indentation of the collection that holds the value. */
  node(value: Value, outer: number, position: Position): void {
    const { out } = this;
    const inner = outer + this.step;
    if (isArray(value)) this.sequence(value, position === 'item' ? inner : outer);
    else if (value instanceof Hash) this.mapping(value, position === 'root' ? 0 : inner);
    else if (value instanceof Float) out.word(floatText(value.value));
    else if (typeof value === 'string' && holdsBytes(value)) this.node(new Binary(bytesOf(value)), outer, position);
    else if (value instanceof Binary) {
      out.word('!binary');
      out.scalar(Buffer.from(value.bytes).toString('base64'), value.bytes.length ? 'literal' : 'double', inner, true);
    } else if (typeof value === 'string' || value instanceof RichValue) {
      const text = value.toString();
      if (text === '<<') out.word('!!str');
      out.scalar(text, chooseStyle(text, position === 'key', this.foldAbove), inner, position !== 'key');
    } else if (value !== null) out.word(String(value));
    else if (position === 'key') out.word("! ''");
  }

  private sequence(items: readonly Value[], indent: number): void {
    if (items.length === 0) this.out.word('[]');
    for (const item of items) {
      this.out.startLine(indent);
      this.out.marker('-');
      this.node(item, indent, 'item');
    }
  }

  private mapping(hash: Hash, indent: number): void {
    const { out } = this;
    if (hash.size === 0) out.word('{}');
    for (const [key, value] of hash) {
      out.startLine(indent);
      if (fitsBeforeColon(key)) {
        this.node(key, indent, 'key');
        out.attach(':');
        this.node(value, indent, 'value');
      } else {
        out.marker('?');
        this.node(key, indent, 'item');
        out.startLine(indent);
        out.marker(':');
        this.node(value, indent, 'item');
      }
    }
  }
}

/**
 * The text that Ruby's `to_yaml` gives, except that a value met twice is written twice and not as an alias.
 * A value that YAML has no form for is written as the string that interpolation would show.
 */
export function toYaml(value: Value, layout: YamlLayout = {}): string {
  const emitter = new Emitter(layout);
  emitter.out.word('---');
  emitter.node(value, 0, 'root');
  emitter.out.startLine(0);
  return emitter.out.text + (emitter.out.isOpenEnded ? '...\n' : '');
}
