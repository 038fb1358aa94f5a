import type { Expression } from '../ast.ts';
import { FatalFinding, type Finding } from '../findings.ts';
import { Tokens, type Token } from '../lexer/tokens.ts';
import { GrammarBase, UnexpectedToken } from './base.ts';
import { DamagedStatement } from './damaged-statement.ts';
import { describeUnexpected } from './describe-unexpected.ts';
import { Layout } from './layout.ts';
import type { Statement } from './nodes.ts';

/** Goes on after a syntax error, at the next statement. */
export abstract class RecoveringGrammar extends GrammarBase {
  private layout: Layout | undefined;
  /** Where reading last went on. An error at that very token is the old one again. */
  private resumedAt: Token | undefined;

  /** Reads the block that begins here, for its errors alone. */
  protected abstract readBlock(): void;

  /** False when braces do not pair up, so that what holds what in the tree is a guess. */
  get isSound(): boolean {
    return this.layout?.bracesPair ?? true;
  }

  /**
   * Reports `error`, which arose in the statement that began at `start`, and puts an `invalid` node in its place in
   * `read`. What was read before it on its line, or joined to it by commas, is taken to be part of it.
   */
  protected recover(error: unknown, start: Token, read: Statement[], block: Token | undefined): void {
    const layout = (this.layout ??= new Layout(this.text, this.tokens));
    let first = start;
    const continues = ({ first: earlier, expression }: Statement): boolean =>
      expression.kind !== 'invalid' &&
      earlier.tokenType !== Tokens.RenderText &&
      first.tokenType !== Tokens.End &&
      (first.tokenType === Tokens.Comma || layout.indentOf(first) === undefined);
    while (read.length > 0 && continues(read.at(-1)!)) first = read.pop()!.first;
    // The block lacks its `}`, so the broken statement is the one around it.
    if (block && first.tokenType !== Tokens.End && layout.liesOutside(first, block)) throw error;
    this.report(error, layout);
    if (first.tokenType !== Tokens.End) {
      this.skip(layout, first, block);
      const expression: Expression = { kind: 'invalid', offset: first.offset, length: this.lengthFrom(first) };
      read.push({ expression, first, comma: undefined });
    }
    this.resumedAt = this.peek();
  }

  private report(error: unknown, layout: Layout): void {
    if (error instanceof FatalFinding && !error.isPastLimit) return this.add(error.finding);
    if (!(error instanceof UnexpectedToken)) throw error;
    const { token, message: expected } = error;
    if (token === this.resumedAt) return;
    // Where template text lies between them, indentation cannot tell which brace an earlier error accounts for.
    const isAboutBraces = token.tokenType === Tokens.End || token.tokenType === Tokens.CloseBrace;
    if (this.resumedAt && isAboutBraces && !layout.bracesPair && layout.holdsTemplateText) return;
    this.add(token.finding ?? describeUnexpected(token, expected, this.tokens));
  }

  private add(finding: Finding): void {
    this.findings.add(finding);
    if (this.findings.isFull) throw new FatalFinding(finding, { isPastLimit: true });
  }

  private skip(layout: Layout, first: Token, block: Token | undefined): void {
    const statement = new DamagedStatement(layout, first, block);
    const { tokens, depth } = this;
    const culprit = this.peek();
    for (let at = tokens.indexOf(first); at < tokens.length && tokens[at] !== culprit; at++)
      statement.pass(tokens[at]!);
    while (!this.sees(Tokens.End) && !statement.endsBefore(this.peek(), this.peek(2))) {
      const token = this.peek();
      if (token.finding && token !== culprit) this.add(token.finding);
      statement.pass(token);
      if (statement.holdsBlockAt(token, this.peek(2))) {
        try {
          this.descend();
          this.readBlock();
          statement.pass(this.peek(0));
        } catch (error) {
          this.report(error, layout);
        }
        this.depth = depth;
      } else {
        this.advance();
      }
    }
  }
}
