import { EOF, isRecognitionException, type IRecognitionException } from 'chevrotain';
import type { Expression } from '../ast.ts';
import { FatalFinding, type Finding, type Findings } from '../findings.ts';
import { Tokens, type Token } from '../lexer/tokens.ts';
import { GrammarBase, UnexpectedToken } from './base.ts';
import { DamagedStatement } from './damaged-statement.ts';
import { describeUnexpected } from './describe-unexpected.ts';
import { Layout } from './layout.ts';
import type { Statement } from './nodes.ts';

/** A text that was read to its end, whatever errors it has. */
export interface Reading<Tree> {
  readonly tree: Tree;
  /** False when braces do not pair up, so that what holds what in the tree is a guess. */
  readonly isSound: boolean;
}

/** Goes on after a syntax error, at the next statement. */
export abstract class RecoveringGrammar extends GrammarBase {
  private text = '';
  private tokens: readonly Token[] = [];
  private layout: Layout | undefined;
  /** Where reading last went on. An error at that very token is the old one again. */
  private resumedAt: Token | undefined;

  /** Reads the block that begins here, for its errors alone. */
  protected abstract readBlock(): void;

  /** Throws `FatalFinding` only past a limit. */
  run<Tree>(rule: () => Tree, text: string, tokens: Token[], findings: Findings): Reading<Tree> {
    // Chevrotain pads the array that it is given.
    this.begin([...tokens], findings);
    this.tokens = tokens;
    this.text = text;
    this.layout = this.resumedAt = undefined;
    const tree = rule.call(this);
    return { tree, isSound: (this.layout as Layout | undefined)?.bracesPair ?? true };
  }

  protected get atEnd(): boolean {
    return this.sees(EOF);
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
      first.tokenType !== EOF &&
      (first.tokenType === Tokens.Comma || layout.indentOf(first) === undefined);
    while (read.length > 0 && continues(read.at(-1)!)) first = read.pop()!.first;
    // The block lacks its `}`, so the broken statement is the one around it.
    if (block && first.tokenType !== EOF && layout.liesOutside(first, block)) throw error;
    this.report(error, layout);
    if (first.tokenType !== EOF) {
      this.skip(layout, first, block);
      const expression: Expression = { kind: 'invalid', ...this.spanFrom(first) };
      read.push({ expression, first, comma: undefined });
    }
    this.resumedAt = this.peek();
  }

  private report(error: unknown, layout: Layout): void {
    if (error instanceof FatalFinding && !error.isPastLimit) return this.add(error.finding);
    if (!(error instanceof UnexpectedToken) && !isRecognitionException(error as Error)) throw error;
    const { token, message: expected } = error as IRecognitionException & { token: Token };
    if (token === this.resumedAt) return;
    // Where template text lies between them, indentation cannot tell which brace an earlier error accounts for.
    const isAboutBraces = token.tokenType === EOF || token.tokenType === Tokens.CloseBrace;
    if (this.resumedAt && isAboutBraces && !layout.bracesPair && layout.holdsTemplateText) return;
    this.add(token.finding ?? describeUnexpected(token, expected, this.tokens));
  }

  private add(finding: Finding): void {
    this.findings.add(finding);
    if (this.findings.isFull) throw new FatalFinding(finding, { isPastLimit: true });
  }

  private skip(layout: Layout, first: Token, block: Token | undefined): void {
    const statement = new DamagedStatement(layout, first, block);
    const { tokens } = this;
    const culprit = this.peek();
    for (let at = tokens.indexOf(first); at < tokens.length && tokens[at] !== culprit; at++)
      statement.pass(tokens[at]!);
    while (!this.atEnd && !statement.endsBefore(this.peek(), this.peek(2))) {
      const token = this.peek();
      if (token.finding && token !== culprit) this.add(token.finding);
      statement.pass(token);
      if (statement.holdsBlockAt(token, this.peek(2))) {
        try {
          this.nested(() => this.readBlock());
          statement.pass(this.peek(0));
        } catch (error) {
          this.report(error, layout);
        }
      } else {
        this.SKIP_TOKEN();
      }
    }
  }
}
