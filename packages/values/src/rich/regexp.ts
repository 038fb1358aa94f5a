import { isAscii } from '../text/characters.ts';
import { RichValue } from '../value.ts';
import { convertPattern } from './full-pattern.ts';
import { translateSimplePattern } from './simple-pattern.ts';

/** Patterns can be built from facts, so the cache that outlives a compile needs a bound. */
const MAX_CACHED_PATTERNS = 5000;

const ESCAPED_SPACES: Readonly<Record<string, string>> = { '\n': 'n', '\t': 't', '\r': 'r', '\f': 'f', '\v': 'v' };

const cache = new Map<string, Regexp>();

/** A regular expression with Ruby's meaning. Matches are numbered as Ruby numbers them. */
export class Regexp extends RichValue {
  private readonly usual: RegExp;
  private readonly usualNeedsAscii: boolean;
  private forAnyText: RegExp | undefined = undefined;

  private constructor(readonly source: string) {
    super();
    const translation = translateSimplePattern(source);
    this.usual = translation?.regexp ?? convertPattern(source, true);
    this.usualNeedsAscii = translation?.needsAscii ?? /\\[bB]/.test(source);
  }

  /** Throws a problem if `source` is not a valid pattern. */
  static of(source: string): Regexp {
    let regexp = cache.get(source);
    if (!regexp) {
      if (cache.size >= MAX_CACHED_PATTERNS) cache.clear();
      cache.set(source, (regexp = new Regexp(source)));
    }
    return regexp;
  }

  /** A pattern that matches exactly `text`. */
  static escape(text: string): string {
    return text.replace(/[[\]{}()|\-*.\\?+^$# \n\t\r\f\v]/g, (special) => `\\${ESCAPED_SPACES[special] ?? special}`);
  }

  get typeName(): string {
    return 'Regexp';
  }

  get identity(): string {
    return this.source;
  }

  test(text: string): boolean {
    return this.nativeFor(text, 0).test(text);
  }

  /** The first match at or after the UTF-16 offset `from`. */
  match(text: string, from = 0): RegExpExecArray | null {
    return this.nativeFor(text, from).exec(text);
  }

  matchAll(text: string): RegExpExecArray[] {
    const native = this.nativeFor(text, 0);
    const matches: RegExpExecArray[] = [];
    for (let match = native.exec(text); match; match = native.exec(text)) {
      matches.push(match);
      if (match[0] === '') native.lastIndex += (text.codePointAt(native.lastIndex) ?? 0) > 0xffff ? 2 : 1;
    }
    return matches;
  }

  toString(): string {
    return `/${this.escapedSource()}/`;
  }

  /** Ruby's `Regexp#to_s`: a group that keeps its own options inside another pattern. */
  toEmbeddable(): string {
    return `(?-mix:${this.escapedSource()})`;
  }

  private escapedSource(): string {
    return this.source.replace(/\\.|\//gs, (found) => (found === '/' ? '\\/' : found));
  }

  private nativeFor(text: string, from: number): RegExp {
    const native =
      !this.usualNeedsAscii || isAscii(text) ? this.usual : (this.forAnyText ??= convertPattern(this.source, false));
    native.lastIndex = from;
    return native;
  }
}
