import { belongsTo, Tokens, type Token } from '../lexer/tokens.ts';

/** A string with interpolations and a `<%= %>` tag enclose code too. */
export type BracketKind = 'brace' | 'bracket' | 'parenthesis' | 'string' | 'tag';

export function opens(token: Token): BracketKind | undefined {
  if (token.tokenType === Tokens.OpenBrace) return 'brace';
  if (token.tokenType === Tokens.StringStart) return 'string';
  if (token.tokenType === Tokens.RenderOpen) return 'tag';
  if (belongsTo(token, Tokens.AnyBracket)) return 'bracket';
  return belongsTo(token, Tokens.AnyParenthesis) ? 'parenthesis' : undefined;
}

export function closes({ tokenType }: Token): BracketKind | undefined {
  if (tokenType === Tokens.CloseBrace) return 'brace';
  if (tokenType === Tokens.StringEnd) return 'string';
  if (tokenType === Tokens.RenderClose) return 'tag';
  if (tokenType === Tokens.CloseBracket) return 'bracket';
  return tokenType === Tokens.CloseParenthesis ? 'parenthesis' : undefined;
}

/** 1 for a token that opens a brace, bracket or parenthesis, -1 for one that closes it. */
export function nestingChange(token: Token): number {
  const kind = opens(token) ?? closes(token);
  if (kind === undefined || kind === 'string' || kind === 'tag') return 0;
  return opens(token) ? 1 : -1;
}

/** How many brackets of each kind are open at a point in text where they may not pair up. */
export class OpenBrackets {
  readonly depths: Record<BracketKind, number> = { brace: 0, bracket: 0, parenthesis: 0, string: 0, tag: 0 };
  /** The kinds of which one was closed that was not open. */
  readonly overdrawn = new Set<BracketKind>();

  pass(token: Token): void {
    const [opened, closed] = [opens(token), closes(token)];
    if (opened) this.depths[opened]++;
    else if (closed && this.depths[closed] > 0) this.depths[closed]--;
    else if (closed) this.overdrawn.add(closed);
  }
}
