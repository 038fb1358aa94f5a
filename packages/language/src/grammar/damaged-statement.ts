import { belongsTo, Tokens, type Token } from '../lexer/tokens.ts';
import { closes, OpenBrackets } from './brackets.ts';
import type { Layout } from './layout.ts';

const STATEMENT_STARTS = new Set([
  Tokens.At,
  Tokens.Case,
  Tokens.Class,
  Tokens.Define,
  Tokens.Function,
  Tokens.If,
  Tokens.Name,
  Tokens.Node,
  Tokens.SpacedBracket,
  Tokens.Type,
  Tokens.TypeName,
  Tokens.Unless,
  Tokens.Variable,
]);

/** After one of these, a word was the name of an attribute, a title or an item. */
const followsItem = (token: Token): boolean =>
  token.tokenType === Tokens.Colon || token.tokenType === Tokens.Comma || belongsTo(token, Tokens.AttributeArrow);

/**
 * Finds the end of a statement with a syntax error, as its tokens are passed over. Brackets decide where they pair up
 * and indentation where they do not. In doubt it goes on: an error that is found late is better than a false one.
 */
export class DamagedStatement {
  private readonly open = new OpenBrackets();
  private readonly indent: number;
  private readonly blockIndent: number;
  private previous: Token | undefined;
  private hasIndentedLines = false;

  constructor(
    private readonly layout: Layout,
    first: Token,
    /** The `{` of the block that holds it; undefined at the top of a file. */
    private readonly block: Token | undefined,
  ) {
    this.indent = layout.indentOfLine(first);
    this.blockIndent = block ? layout.indentOfLine(block) : -1;
  }

  pass(token: Token): void {
    this.open.pass(token);
    this.previous = token;
    this.hasIndentedLines ||= (this.layout.indentOf(token) ?? 0) > this.indent;
  }

  endsBefore(token: Token, next: Token): boolean {
    if (!this.previous) return false;
    const closed = token.tokenType === Tokens.StringMiddle ? 'string' : closes(token);
    if (closed === 'string' || closed === 'tag') return this.block !== undefined && this.open.depths[closed] === 0;
    if (this.open.depths.string > 0) return false;
    if (closed === 'brace') return this.closesBlock(token);
    const isInside = this.layout.paired.some((kind) => this.open.depths[kind] > 0);
    if (token.tokenType === Tokens.RenderText || token.tokenType === Tokens.RenderOpen) return !isInside;
    if (!STATEMENT_STARTS.has(token.tokenType) || followsItem(next)) return false;
    if (!isInside) return this.standsApart(token, this.previous);
    if (!this.hasIndentedLines || this.layout.indentOf(token) !== this.indent) return false;
    this.layout.distrustBrackets();
    return true;
  }

  /** Whether the statements inside can be read, for errors of their own. */
  holdsBlockAt(token: Token, next: Token): boolean {
    const { layout } = this;
    return layout.opensBlock(token) && (layout.bracesPair || layout.indentOf(next) !== undefined);
  }

  private standsApart(token: Token, { tokenType: before }: Token): boolean {
    const isOutside = this.layout.bracesPair;
    if (isOutside && before === Tokens.Semicolon) return true;
    const indent = this.layout.indentOf(token);
    return indent !== undefined && (indent <= this.indent || (isOutside && before === Tokens.CloseBrace));
  }

  private closesBlock(brace: Token): boolean {
    const { layout, block } = this;
    if (!block) return false;
    const couldBeOwn = this.open.depths.brace > 0;
    const indent = layout.indentOf(brace);
    const looksOwn = this.hasIndentedLines && indent === this.indent && indent > this.blockIndent;
    if (looksOwn && !couldBeOwn) layout.distrustBrackets();
    if (layout.bracesPair) return !couldBeOwn;
    if (indent === undefined) return !couldBeOwn && layout.onOneLine(block, brace);
    return indent <= this.blockIndent && (!couldBeOwn || indent < this.indent);
  }
}
