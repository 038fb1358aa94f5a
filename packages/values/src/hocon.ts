/** HOCON, without substitutions and includes, which are refused by name. */
import { problem, type DiagnosticError } from './diagnostics/diagnostic.ts';
import type { Source } from './diagnostics/source.ts';
import { Hash } from './hash.ts';
import { Float, integer, isArray, type Value } from './value.ts';

const MAX_HOCON_DEPTH = 500;

const BLANK = /(?:\s|(?:#|\/\/).*)*/y;
const SPACES = /[^\S\n]*/y;
const TRIPLE_QUOTED = /"""[^]*?"{3,}/y;
const QUOTED = /"(?:[^"\\\0-\x1f]|\\["\\/bfnrt]|\\u[\da-fA-F]{4})*"/y;
const NUMBER = /-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?(?![^\s,\]}#])/y;
const UNQUOTED = /(?:[^\s$"{}[\]:=,+#`^?!@*&\\/]|\/(?!\/))+/y;
const KEYWORDS = new Map([
  ['true', true],
  ['false', false],
  ['null', null],
]);

/** A run of text in a key or a value. */
interface Word {
  readonly text: string;
  readonly isQuoted: boolean;
}

/** Lists made by `+=`, which go on the end of what their key held before. */
const additions = new WeakSet<readonly Value[]>();

function addition(items: readonly Value[]): Value {
  additions.add(items);
  return items;
}

/** A repeated key merges objects, and replaces anything else. */
function overlay(earlier: Value | undefined, later: Value): Value {
  if (earlier !== undefined && isArray(later) && additions.has(later)) {
    if (!isArray(earlier)) throw problem('bad-hocon', 'Invalid HOCON: += needs a list to add to');
    return additions.has(earlier) ? addition([...earlier, ...later]) : [...earlier, ...later];
  }
  if (!(earlier instanceof Hash && later instanceof Hash)) return later;
  const merged = earlier.copy();
  for (const [key, value] of later) merged.set(key, overlay(merged.get(key), value));
  return merged;
}

function scalarOf(words: readonly Word[]): Value {
  const text = words.map((word) => word.text).join('');
  if (words.length > 1 || words[0]!.isQuoted) return text;
  if (/^-?\d+$/.test(text)) return integer(BigInt(text));
  if (!/^-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?$/.test(text)) return KEYWORDS.has(text) ? KEYWORDS.get(text)! : text;
  // The Ruby library reads a whole number as an integer however it is written.
  return Number.isSafeInteger(Number(text)) ? Number(text) : new Float(Number(text));
}

class HoconReader {
  private offset = 0;

  constructor(private readonly source: Source) {}

  document(): Hash {
    this.take(BLANK);
    const root = this.object(this.take(/\{/y) ? /\}/y : /$/y, 0);
    this.take(BLANK);
    if (this.offset < this.source.text.length) throw this.fault('expected the end of the file');
    return root;
  }

  private take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.offset;
    const text = pattern.exec(this.source.text)?.[0];
    this.offset += text?.length ?? 0;
    return text;
  }

  private fault(expectation: string): DiagnosticError {
    const { source, offset } = this;
    const at = { file: source.path, line: source.lineAt(offset), column: source.columnAt(offset) };
    if (!/^(?:\$\{|include\s)/.test(source.text.slice(offset))) {
      return problem('bad-hocon', `Invalid HOCON: ${expectation}`, { at });
    }
    return problem('unsupported-hocon', 'HOCON substitutions and include are not supported', { at });
  }

  /** Reads members, which commas or line ends separate, up to and including `closer`. */
  private members(closer: RegExp, member: () => void): void {
    for (this.take(BLANK); this.take(closer) === undefined; this.take(BLANK)) {
      member();
      const gap = this.take(BLANK)!;
      if (this.take(/,/y) || gap.includes('\n')) continue;
      if (this.take(closer) !== undefined) return;
      throw this.fault('expected a comma or a new line');
    }
  }

  private object(closer: RegExp, depth: number): Hash {
    const object = new Hash();
    this.members(closer, () => {
      if (this.take(/(?=include\s+(?:"|\w+\())/y) !== undefined) throw this.fault('');
      const [first, ...inner] = this.keyPath();
      this.take(BLANK);
      const operator = this.take(/[:=]|\+=|(?=\{)/y);
      if (operator === undefined) throw this.fault("expected ':', '=' or '{'");
      this.take(BLANK);
      const given = this.value(depth + 1);
      const innermost = operator === '+=' ? addition([given]) : given;
      const value = inner.reduceRight<Value>((held, key) => new Hash([[key, held]]), innermost);
      object.set(first!, overlay(object.get(first!), value));
    });
    return object;
  }

  private keyPath(): string[] {
    const path = [''];
    for (const { text, isQuoted } of this.words('a key')) {
      const [head, ...tail] = isQuoted ? [text] : text.split('.');
      path.push(path.pop()! + head!, ...tail);
    }
    return path;
  }

  private value(depth: number): Value {
    if (depth > MAX_HOCON_DEPTH) throw this.fault(`nested deeper than the limit of ${MAX_HOCON_DEPTH}`);
    let value: Value;
    if (this.take(/\{/y)) value = this.object(/\}/y, depth);
    else if (this.take(/\[/y)) {
      const items: Value[] = (value = []);
      this.members(/\]/y, () => items.push(this.value(depth + 1)));
    } else return scalarOf(this.words('a value'));
    // Collections of one kind on one line are joined.
    if (this.take(isArray(value) ? /[^\S\n]*(?=\[)/y : /[^\S\n]*(?=\{)/y) === undefined) return value;
    const next = this.value(depth + 1);
    return isArray(value) && isArray(next) ? [...value, ...next] : overlay(value, next);
  }

  private words(what: string): Word[] {
    const words: Word[] = [];
    for (let gap = ''; ; gap = this.take(SPACES)!) {
      const quoted =
        this.take(TRIPLE_QUOTED)?.slice(3, -3) ?? (JSON.parse(this.take(QUOTED) ?? 'null') as string | null);
      const text = quoted ?? this.take(NUMBER) ?? this.take(UNQUOTED);
      if (text === undefined) break;
      words.push({ text: gap + text, isQuoted: quoted !== null });
    }
    if (words.length === 0) throw this.fault(`expected ${what}`);
    return words;
  }
}

export const parseHocon = (source: Source): Hash => new HoconReader(source).document();
