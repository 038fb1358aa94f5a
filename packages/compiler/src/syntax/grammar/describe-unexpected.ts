import { tokenMatcher } from 'chevrotain';
import { didYouMean } from '@bunraku/values';
import type { Finding } from '../findings.ts';
import { KEYWORDS, Tokens, type Token } from '../lexer/tokens.ts';
import type { UnexpectedToken } from './base.ts';
import { nestingChange } from './statements.ts';

const MAX_QUOTED_LENGTH = 40;
const CLOSERS = /^'[\])}|]'$/;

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

function hintFor(tokens: readonly Token[], index: number, expected: string): string | undefined {
  const [previous, token, next] = [tokens[index - 1], tokens[index]!, tokens[index + 1]];
  const type = token.tokenType;
  if (/^[\u2018\u2019\u201c\u201d]$/.test(token.image) && type === Tokens.Invalid) return 'Use straight quotes.';
  if (type === Tokens.Pipe && previous?.tokenType === Tokens.RenderText) {
    return "A template's parameters come before any text, even a blank or a line break; write <%- | … | -%>.";
  }
  if (type === Tokens.Pipe && next?.tokenType === Tokens.Pipe) return "The operator is written 'or'.";
  if (type === Tokens.Invalid && token.image === '&') return "The operator is written 'and'.";
  if (type === Tokens.If && previous?.tokenType === Tokens.Else) return "Did you mean 'elsif'?";
  if (type === Tokens.Elsif && previous?.tokenType === Tokens.CloseBrace) return "Only an 'if' can have an 'elsif'.";
  if (type === Tokens.SpacedBracket && previous?.tokenType === Tokens.TypeName) return "Remove the space before '['.";
  if (previous?.tokenType === Tokens.Semicolon && expected === 'a value') return "Remove the ';'.";
  if (previous?.tokenType === Tokens.Comma) {
    if (next?.tokenType === Tokens.Colon) return "Resource bodies are separated by ';'.";
    return nestingChange(token) < 0 ? "Remove the ',' before it." : undefined;
  }
  const startsAnItem = tokenMatcher(token, Tokens.Scalar) || next?.tokenType === Tokens.FatArrow;
  if (CLOSERS.test(expected) && (startsAnItem || type === Tokens.StringStart)) return 'Is a comma missing before it?';
  if (previous && KEYWORDS.get(previous.image) === previous.tokenType && tokenMatcher(token, Tokens.Separator)) {
    return `'${previous.image}' is a keyword; quote it to use it as a string.`;
  }
  // A misspelt keyword reads as a word, and the fault shows up a little later.
  const word = tokens.slice(Math.max(0, index - 6), index).findLast((earlier, at, recent) => {
    return earlier.tokenType === Tokens.Name && tokenMatcher(recent[at + 1] ?? token, Tokens.Scalar);
  });
  return word && didYouMean(word.image, KEYWORDS.keys());
}

export function describeUnexpected({ token, expected }: UnexpectedToken, tokens: readonly Token[]): Finding {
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
