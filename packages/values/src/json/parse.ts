import { problem } from '../diagnostics/diagnostic.ts';
import type { Source } from '../diagnostics/source.ts';
import { Hash } from '../hash.ts';
import { limitExceeded } from '../limits.ts';
import { Float, integer, type Value } from '../value.ts';

const MAX_JSON_DEPTH = 1000;
/** Each takes a hundred times the memory of its text. The largest catalog allowed has fewer. */
const MAX_JSON_COLLECTIONS = 4_000_000;

const NUMBER = /-?(?:0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?/y;
const COMMENT = /\/\/[^\n]*|\/\*[^]*?\*\//y;

const [TAB, LINE_FEED, RETURN, SPACE, QUOTE, COMMA, SLASH, COLON] = [9, 10, 13, 32, 34, 44, 47, 58];
const [OPEN_BRACKET, BACKSLASH, CLOSE_BRACKET, OPEN_BRACE, CLOSE_BRACE] = [91, 92, 93, 123, 125];

class JsonReader {
  private readonly text: string;
  private at: number;
  private collections = 0;

  constructor(
    private readonly source: Source,
    private readonly copyStrings: boolean,
  ) {
    this.text = source.text;
    this.at = this.text.startsWith('\ufeff') ? 1 : 0;
  }

  document(): Value {
    const value = this.value(0);
    this.peek();
    if (this.at < this.text.length) this.fail('there is more text after the value');
    return value;
  }

  private value(depth: number): Value {
    const code = this.peek();
    if (code === QUOTE) return this.string();
    if (code !== OPEN_BRACE && code !== OPEN_BRACKET) return this.scalar();
    if (depth >= MAX_JSON_DEPTH) this.fail(`it is nested deeper than the limit of ${MAX_JSON_DEPTH} levels`);
    if (++this.collections > MAX_JSON_COLLECTIONS) {
      throw limitExceeded('The number of JSON arrays and objects', MAX_JSON_COLLECTIONS).locate({
        file: this.source.path,
      });
    }
    this.at++;
    return code === OPEN_BRACE ? this.object(depth + 1) : this.array(depth + 1);
  }

  private object(depth: number): Hash {
    const hash = new Hash();
    if (this.skip(CLOSE_BRACE)) return hash;
    do {
      if (this.peek() !== QUOTE) this.expected('a key in double quotes');
      const key = this.string();
      if (!this.skip(COLON)) this.expected("':'");
      hash.set(key, this.value(depth));
    } while (this.skip(COMMA));
    return this.skip(CLOSE_BRACE) ? hash : this.expected("',' or '}'");
  }

  private array(depth: number): Value[] {
    const items: Value[] = [];
    if (this.skip(CLOSE_BRACKET)) return items;
    do items.push(this.value(depth));
    while (this.skip(COMMA));
    return this.skip(CLOSE_BRACKET) ? items : this.expected("',' or ']'");
  }

  private string(): string {
    const { text, at: start } = this;
    let end = start + 1;
    let needsParsing = this.copyStrings;
    for (let code = text.charCodeAt(end); code !== QUOTE; code = text.charCodeAt(++end)) {
      if (code === BACKSLASH) {
        needsParsing = true;
        end++;
      } else if (!(code >= SPACE)) {
        this.fail(end < text.length ? 'a string holds a line break or a control character' : 'a string is not closed');
      }
    }
    let string: string;
    try {
      string = needsParsing ? (JSON.parse(text.slice(start, end + 1)) as string) : text.slice(start + 1, end);
    } catch {
      this.fail('a string holds an unknown escape');
    }
    this.at = end + 1;
    return string;
  }

  private scalar(): Value {
    if (this.word('true')) return true;
    if (this.word('false')) return false;
    if (this.word('null')) return null;
    NUMBER.lastIndex = this.at;
    const [digits, fraction, exponent] = NUMBER.exec(this.text) ?? this.expected('a value');
    this.at = NUMBER.lastIndex;
    if (fraction !== undefined || exponent !== undefined) return new Float(Number(digits));
    // Adding zero turns -0 into 0.
    return digits.length < 16 ? Number(digits) + 0 : integer(BigInt(digits));
  }

  private word(word: string): boolean {
    const found = this.text.startsWith(word, this.at);
    if (found) this.at += word.length;
    return found;
  }

  private skip(code: number): boolean {
    const found = this.peek() === code;
    if (found) this.at++;
    return found;
  }

  /** The next character that counts. Like Ruby's parser, this one passes over comments. */
  private peek(): number {
    for (;;) {
      const code = this.text.charCodeAt(this.at);
      if (code === SPACE || code === LINE_FEED || code === RETURN || code === TAB) {
        this.at++;
      } else {
        if (code !== SLASH) return code;
        COMMENT.lastIndex = this.at;
        if (!COMMENT.test(this.text)) return code;
        this.at = COMMENT.lastIndex;
      }
    }
  }

  private expected(what: string): never {
    this.fail(this.at < this.text.length ? `expected ${what}` : `it ends where ${what} is expected`);
  }

  /** The place has no excerpt, because data may hold secrets. */
  private fail(reason: string): never {
    const { source, at } = this;
    const place = { file: source.path, line: source.lineAt(at), column: source.columnAt(at) };
    throw problem('invalid-json', `The text is not valid JSON: ${reason}`, { at: place });
  }
}

/**
 * Unlike `JSON.parse`, it keeps the order of keys, every digit of an integer, and `1.0` apart from `1`. Without
 * `copyStrings` they are slices, and a cache that keeps one keeps the whole text in memory.
 */
export const parseJson = (source: Source, { copyStrings = false } = {}): Value =>
  new JsonReader(source, copyStrings).document();
