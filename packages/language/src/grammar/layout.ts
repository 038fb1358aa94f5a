import { isBlank } from '../lexer/cursor.ts';
import { belongsTo, Tokens, type Token } from '../lexer/tokens.ts';
import { OpenBrackets, type BracketKind } from './brackets.ts';

const marksPair = (token: Token): boolean =>
  token.tokenType === Tokens.Colon || belongsTo(token, Tokens.AttributeArrow);

/** What lines, indentation and brackets say about a text that the grammar cannot read. Made at its first error. */
export class Layout {
  /** The kinds of bracket that pair up in the whole text. The others say nothing about where a statement ends. */
  paired: readonly BracketKind[];

  readonly holdsTemplateText: boolean;

  private readonly bracesOfPairs = new Set<Token>();

  constructor(
    private readonly text: string,
    tokens: readonly Token[],
  ) {
    const open = new OpenBrackets();
    const braces: Token[] = [];
    for (const token of tokens) {
      open.pass(token);
      if (token.tokenType === Tokens.OpenBrace) braces.push(token);
      else if (token.tokenType === Tokens.CloseBrace) braces.pop();
      else if (marksPair(token)) this.bracesOfPairs.add(braces.at(-1)!);
    }
    this.holdsTemplateText = tokens.some(({ tokenType }) => tokenType === Tokens.RenderText);
    const kinds = Object.keys(open.depths) as BracketKind[];
    this.paired = kinds.filter((kind) => open.depths[kind] === 0 && !open.overdrawn.has(kind));
  }

  get bracesPair(): boolean {
    return this.paired.includes('brace');
  }

  /** For when indentation shows that one missing bracket only made up for another. */
  distrustBrackets(): void {
    this.paired = ['string', 'tag'];
  }

  /** Whether a `{` opens statements, and not a hash, a resource or the options of a case. */
  opensBlock(token: Token): boolean {
    return token.tokenType === Tokens.OpenBrace && !this.bracesOfPairs.has(token);
  }

  /** The blanks before a token that is first on its line; undefined for any other. */
  indentOf({ offset }: Token): number | undefined {
    let start = offset;
    while (isBlank(this.text[start - 1])) start--;
    return start === 0 || this.text[start - 1] === '\n' ? offset - start : undefined;
  }

  indentOfLine({ offset }: Token): number {
    const start = offset === 0 ? 0 : this.text.lastIndexOf('\n', offset - 1) + 1;
    let end = start;
    while (isBlank(this.text[end])) end++;
    return end - start;
  }

  /** Whether a token that the grammar met inside a block was written to follow it. */
  liesOutside(token: Token, block: Token): boolean {
    if (this.bracesPair || this.holdsTemplateText) return false;
    const indent = this.indentOf(token);
    if (indent === undefined) return false;
    return token.tokenType === Tokens.Else || token.tokenType === Tokens.Elsif || indent <= this.indentOfLine(block);
  }

  onOneLine(first: Token, second: Token): boolean {
    const lineEnd = this.text.indexOf('\n', first.offset);
    return lineEnd === -1 || lineEnd > second.offset;
  }
}
