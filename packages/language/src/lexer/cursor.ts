import type { Located } from '../ast.ts';
import { FatalFinding, type Findings } from '../findings.ts';
import { invalidToken, makeToken, Tokens, type Token, type TokenType } from './tokens.ts';

const MAX_TOKENS = 2_000_000;

/** A position in a text that is being cut into tokens: a whole source, or a heredoc without its margin. */
export class Cursor {
  position = 0;
  lineStart = 0;
  /** Where code goes on after this line, when heredocs that began on it own the next lines. */
  afterHeredocs = 0;

  constructor(
    readonly text: string,
    readonly tokens: Token[],
    readonly findings: Findings,
    /** Turns a position in `text` into an offset in the source. */
    readonly toOffset: (position: number) => number = (position) => position,
    /** How many interpolations are open. */
    public depth = 0,
  ) {}

  get atEnd(): boolean {
    return this.position >= this.text.length;
  }

  /** Moves past a match of the sticky `pattern`, if there is one here. */
  take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.position;
    if (!pattern.test(this.text)) return undefined;
    return this.text.slice(this.position, (this.position = pattern.lastIndex));
  }

  /** Adds a token that runs from `start` to here. */
  emit(type: TokenType, image: string, start: number): void {
    if (this.tokens.push(makeToken(type, image, this.toOffset(start), this.position - start)) <= MAX_TOKENS) return;
    const message = `The file has more than the limit of ${MAX_TOKENS.toLocaleString('en-US')} words and symbols`;
    throw this.failure('limit-exceeded', this.span(start), message, 'Split it into several files.');
  }

  /** Adds the text from `start` to here as a token that no rule takes. */
  refuse(code: string, start: number, message: string, hint?: string): void {
    this.emit(Tokens.Invalid, '', start);
    this.tokens[this.tokens.length - 1] = invalidToken({
      code,
      at: this.span(start, this.position - start),
      message,
      hint,
    });
  }

  span(start: number, length = 1): Located {
    return { offset: this.toOffset(start), length };
  }

  failure(code: string, at: Located, message: string, hint?: string): FatalFinding {
    return new FatalFinding({ code, at, message, hint });
  }
}

export const isBlank = (character: string | undefined): boolean =>
  character === ' ' ||
  character === '\t' ||
  (character !== undefined && character > '\x7f' && /\p{Zs}/u.test(character));
