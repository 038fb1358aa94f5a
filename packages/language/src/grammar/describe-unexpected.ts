import type { Finding } from '../findings.ts';
import { Tokens, type Token } from '../lexer/tokens.ts';
import { nestingChange } from './brackets.ts';
import { CLOSERS, hintFor } from './hints.ts';

const MAX_QUOTED_LENGTH = 40;

/** Strings are not quoted back, since they may hold secrets and the message travels further than the excerpt. */
function nameOf({ tokenType, image }: Token): string {
  if (tokenType === Tokens.String || tokenType === Tokens.StringStart) return 'a string';
  if (tokenType === Tokens.StringMiddle || tokenType === Tokens.StringEnd) return 'the end of an interpolation';
  if (tokenType === Tokens.RenderText || tokenType === Tokens.Regex || tokenType === Tokens.HeredocSyntax) {
    return tokenType.name;
  }
  if (tokenType === Tokens.Invalid && /[^!-~]/.test(image)) {
    return `the character U+${image.codePointAt(0)!.toString(16).toUpperCase().padStart(4, '0')}`;
  }
  return `'${tokenType === Tokens.Variable ? '$' : ''}${image.slice(0, MAX_QUOTED_LENGTH)}'`;
}

function innermostOpenBracket(tokens: readonly Token[]): Token | undefined {
  let depth = 0;
  return tokens.findLast((token) => (depth += nestingChange(token)) > 0);
}

export function describeUnexpected(token: Token, expected: string, tokens: readonly Token[]): Finding {
  const expectation = expected && `: expected ${expected}`;
  const index = tokens.indexOf(token);
  if (index === -1) {
    const at = tokens.at(-1) ?? { offset: 0, length: 1 };
    const message = `Syntax error at end of input${expectation}`;
    const hint = tokens.at(-1)?.tokenType === Tokens.Semicolon ? "Remove the ';'." : undefined;
    return { code: 'syntax-error', message, at, hint, opened: innermostOpenBracket(tokens) };
  }
  const hint = hintFor(tokens, index, expected);
  const opened = CLOSERS.test(expected) && !hint ? innermostOpenBracket(tokens.slice(0, index)) : undefined;
  return { code: 'syntax-error', message: `Syntax error at ${nameOf(token)}${expectation}`, at: token, hint, opened };
}
