import { createToken, EmbeddedActionsParser, type IParserErrorMessageProvider, type TokenType } from 'chevrotain';
import type { Located } from '../ast.ts';
import { FatalFinding, MAX_NESTING, nestedTooDeeply, type Findings } from '../findings.ts';
import { Tokens, type Token } from '../lexer/tokens.ts';
import { NextTokenStrategy } from './lookahead.ts';

/** The token that the grammar could not place, and what it wanted there, if it can say. */
export class UnexpectedToken extends Error {
  constructor(
    readonly token: Token,
    expected: string,
  ) {
    super(expected);
  }
}

/** Chevrotain's message is only what was expected; `describeUnexpected` words the rest. */
const EXPECTATIONS: IParserErrorMessageProvider = {
  buildMismatchTokenMessage: ({ expected }) => expected.name,
  buildNoViableAltMessage: ({ customUserDescription }) => customUserDescription ?? 'a value',
  buildEarlyExitMessage: ({ customUserDescription }) => customUserDescription ?? 'a value',
  buildNotAllInputParsedMessage: () => '',
};

/** Creating one token that belongs to every type numbers them all, and links them to their categories, in one pass. */
function vocabulary(): TokenType[] {
  const types = Object.values(Tokens);
  createToken({ name: 'any', categories: types });
  return types;
}

/**
 * What the rules share. Chevrotain runs each rule once with dummy tokens to record the grammar, so whatever
 * inspects a result or has an effect is wrapped in `ACTION`.
 */
export abstract class GrammarBase extends EmbeddedActionsParser {
  protected findings!: Findings;
  private depth = 0;

  constructor() {
    // One token of lookahead, with a gate where that is not enough, keeps construction cheap.
    super(vocabulary(), {
      lookaheadStrategy: new NextTokenStrategy(),
      maxLookahead: 1,
      skipValidations: true,
      errorMessageProvider: EXPECTATIONS,
    });
  }

  protected begin(tokens: Token[], findings: Findings): void {
    this.input = tokens;
    this.findings = findings;
    this.depth = 0;
  }

  protected peek(distance = 1): Token {
    return this.LA(distance) as Token;
  }

  protected sees(type: TokenType, distance = 1): boolean {
    return this.LA(distance).tokenType === type;
  }

  protected take(type: TokenType): Token {
    return this.CONSUME(type) as Token;
  }

  /** The length from `start` to the end of the last token taken. */
  protected lengthFrom({ offset }: Located): number {
    const last = this.peek(0);
    return Math.max(1, last.offset + last.length - offset);
  }

  protected spanFrom(start: Located): Located {
    return { offset: start.offset, length: this.lengthFrom(start) };
  }

  protected nested<Result>(parse: () => Result): Result {
    if (++this.depth > MAX_NESTING) throw nestedTooDeeply(this.peek());
    try {
      return parse();
    } finally {
      this.depth--;
    }
  }

  protected unexpected(expected: string, token = this.peek()): never {
    throw new UnexpectedToken(token, expected);
  }

  protected refuse(code: string, at: Located, message: string, hint?: string): never {
    throw new FatalFinding({ code, at, message, hint });
  }

  /** Items between commas, up to but not including `closer`. A rule may hold one such list. */
  protected commaList<Item>(closer: TokenType, item: () => Item, { trailingComma = true } = {}): Item[] {
    const items: Item[] = [];
    this.OPTION8(() => {
      items.push(item());
      this.MANY8({
        GATE: () => !trailingComma || !this.sees(closer, 2),
        DEF: () => {
          this.take(Tokens.Comma);
          items.push(item());
        },
      });
      this.OPTION9(() => this.take(Tokens.Comma));
    });
    return items;
  }
}
