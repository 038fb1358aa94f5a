import type { Located } from '../ast.ts';
import { FatalFinding, MAX_NESTING, nestedTooDeeply, type Findings } from '../findings.ts';
import { belongsTo, makeToken, Tokens, type Token, type TokenType } from '../lexer/tokens.ts';

/** The token that the grammar could not place, and what it wanted there, if it can say. `describeUnexpected` words the rest. */
export class UnexpectedToken extends Error {
  constructor(
    readonly token: Token,
    expected: string,
  ) {
    super(expected);
  }
}

/** What the rules share: a position among one text's tokens. Each rule is a method, and decides by the next token or two. */
export abstract class GrammarBase {
  /** Whoever catches an error puts it back. */
  protected depth = 0;
  private position = 0;
  private next: Token;
  private readonly end: Token;

  constructor(
    protected readonly text: string,
    protected readonly tokens: readonly Token[],
    protected readonly findings: Findings,
  ) {
    this.end = makeToken(Tokens.End, '', text.length, 1);
    this.next = tokens[0] ?? this.end;
  }

  /** 1 is the next token, and 0 the one that was taken last. */
  protected peek(distance = 1): Token {
    return distance === 1 ? this.next : (this.tokens[this.position + distance - 1] ?? this.end);
  }

  protected sees(type: TokenType): boolean {
    const { tokenType } = this.next;
    return tokenType === type || (tokenType.groups & type.bit) !== 0;
  }

  protected seesAfterNext(type: TokenType): boolean {
    const token = this.peek(2);
    return token.tokenType === type || belongsTo(token, type);
  }

  protected advance(): Token {
    const token = this.next;
    this.next = ++this.position < this.tokens.length ? this.tokens[this.position]! : this.end;
    return token;
  }

  protected take(type: TokenType): Token {
    return this.sees(type) ? this.advance() : this.unexpected(type.name);
  }

  protected skipIf(type: TokenType): boolean {
    if (!this.sees(type)) return false;
    this.advance();
    return true;
  }

  /** The length from `start` to the end of the last token taken. */
  protected lengthFrom({ offset }: Located): number {
    const last = this.peek(0);
    return Math.max(1, last.offset + last.length - offset);
  }

  protected spanFrom(start: Located): Located {
    return { offset: start.offset, length: this.lengthFrom(start) };
  }

  protected descend(): void {
    if (++this.depth > MAX_NESTING) throw nestedTooDeeply(this.next);
  }

  protected unexpected(expected: string, token = this.next): never {
    throw new UnexpectedToken(token, expected);
  }

  protected refuse(code: string, at: Located, message: string, hint?: string): never {
    throw new FatalFinding({ code, at, message, hint });
  }

  /** One item or more, between commas, up to but not including `closer`. */
  protected commaList<Item>(closer: TokenType, item: () => Item, trailingComma = true): Item[] {
    const items = [item()];
    while (this.skipIf(Tokens.Comma) && !(trailingComma && this.sees(closer))) items.push(item());
    return items;
  }
}
