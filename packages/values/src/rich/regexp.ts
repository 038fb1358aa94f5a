import { ExactMatcher } from '../patterns/exact-matcher.ts';
import { convertPattern } from '../patterns/full-pattern.ts';
import type { Match } from '../patterns/match.ts';
import { translateSimplePattern } from '../patterns/simple-pattern.ts';
import { isAscii } from '../text/characters.ts';
import { RichValue } from '../value.ts';

/** Patterns can be built from facts, so the cache that outlives a compile needs a bound. */
const MAX_CACHED_PATTERNS = 5000;

const ESCAPED_SPACES: Readonly<Record<string, string>> = { '\n': 'n', '\t': 't', '\r': 'r', '\f': 'f', '\v': 'v' };

// Signs, in a pattern's text, that JavaScript's engine may answer differently from Ruby's. They err on the safe side.
const BACKREFERENCE = /\\[1-9k]/;
const IGNORES_CASE = /\(\?[mx]*i/;
const BEYOND_ASCII = /[^\0-\x7f]|\\[upP]|\[:/;
const REPEATED_TWICE_OR_GROUP = /[)*+?}][*+?{]/;
const GIVES_NOTHING_BACK = /\(\?>|[*+?]\+/;

const cache = new Map<string, Regexp>();

/** A regular expression with Ruby's meaning. Matches are numbered as Ruby numbers them. */
export class Regexp extends RichValue {
  private readonly usual: RegExp;
  private readonly usualNeedsAscii: boolean;
  private readonly ignoresCase: boolean;
  /** JavaScript may even be wrong about whether it matches. */
  private readonly isAlwaysExact: boolean;
  /** JavaScript is right about whether it matches, but perhaps not about what. */
  private readonly mayRepeatDifferently: boolean;
  private matcher: ExactMatcher | undefined = undefined;
  private forAnyText: RegExp | undefined = undefined;

  private constructor(readonly source: string) {
    super();
    const translation = translateSimplePattern(source);
    this.usual = translation?.regexp ?? convertPattern(source, true);
    this.usualNeedsAscii = translation?.needsAscii ?? /\\[bB]/.test(source);
    this.ignoresCase = IGNORES_CASE.test(source);
    this.mayRepeatDifferently = REPEATED_TWICE_OR_GROUP.test(source);
    this.isAlwaysExact =
      BACKREFERENCE.test(source) ||
      (this.ignoresCase && BEYOND_ASCII.test(source)) ||
      (GIVES_NOTHING_BACK.test(source) && this.exact.repeatsDifferently);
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
    return this.needsExact(text) ? this.exact.match(text, 0) !== null : this.nativeFor(text).test(text);
  }

  /** The first match at or after the UTF-16 offset `from`. */
  match(text: string, from = 0): Match | null {
    return this.searchIn(text)(from);
  }

  matchAll(text: string): Match[] {
    const search = this.searchIn(text);
    const matches: Match[] = [];
    for (let match = search(0); match;) {
      matches.push(match);
      const end = match.index + match[0].length;
      match = search(match[0] === '' ? end + ((text.codePointAt(end) ?? 0) > 0xffff ? 2 : 1) : end);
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

  private get exact(): ExactMatcher {
    return (this.matcher ??= new ExactMatcher(this.source));
  }

  private needsExact(text: string): boolean {
    return this.isAlwaysExact || (this.ignoresCase && !isAscii(text));
  }

  private searchIn(text: string): (from: number) => Match | null {
    if (this.needsExact(text)) return (from) => this.exact.match(text, from);
    const native = this.nativeFor(text);
    return (from) => {
      native.lastIndex = from;
      const found = native.exec(text);
      return found && this.mayRepeatDifferently && this.exact.repeatsDifferently
        ? this.exact.match(text, found.index)
        : found;
    };
  }

  private nativeFor(text: string): RegExp {
    const native =
      !this.usualNeedsAscii || isAscii(text) ? this.usual : (this.forAnyText ??= convertPattern(this.source, false));
    native.lastIndex = 0;
    return native;
  }
}
