/** Guesses at the slip behind a syntax error, from the tokens around it. */
import { didYouMean } from '@bunraku/values';
import { belongsTo, KEYWORDS, Tokens, type Token } from '../lexer/tokens.ts';
import { nestingChange } from './brackets.ts';

export const CLOSERS = /^'[\])}|]'$/;

const LOOP_HINT = 'A loop is written $list.each |$item| { … }.';
const FOREIGN_KEYWORDS: ReadonlyMap<string, string> = new Map([
  ['elif', "Did you mean 'elsif'?"],
  ['elseif', "Did you mean 'elsif'?"],
  ['switch', "Did you mean 'case'?"],
  ['for', LOOP_HINT],
  ['foreach', LOOP_HINT],
  ['while', LOOP_HINT],
]);

/** How far before the error a slip that still parsed is looked for, in tokens. */
const REACH = 40;

function strayCharacter({ tokenType: type, image }: Token, next: Token | undefined): string | undefined {
  if (type === Tokens.Invalid && /^[\u2018\u2019\u201c\u201d]$/.test(image)) return 'Use straight quotes.';
  if (type === Tokens.Invalid && image === '&') return "The operator is written 'and'.";
  if (type === Tokens.Pipe && next?.tokenType === Tokens.Pipe) return "The operator is written 'or'.";
  return image === '<<' && next?.image === '<<' ? 'Is this a merge conflict that was left unresolved?' : undefined;
}

/** A word from another language, or a misspelt keyword, reads as a name, and the fault shows up a little later. */
function wordBefore(tokens: readonly Token[], index: number): string | undefined {
  const words = (reach: number): Token[] =>
    tokens.slice(Math.max(0, index - reach), index).filter((earlier, at, recent) => {
      return earlier.tokenType === Tokens.Name && belongsTo(recent[at + 1] ?? tokens[index]!, Tokens.Scalar);
    });
  const foreign = words(REACH).findLast(({ image }) => FOREIGN_KEYWORDS.has(image));
  const word = words(6).at(-1);
  return foreign ? FOREIGN_KEYWORDS.get(foreign.image) : word && didYouMean(word.image, KEYWORDS.keys());
}

export function hintFor(tokens: readonly Token[], index: number, expected: string): string | undefined {
  const [previous, token, next] = [tokens[index - 1], tokens[index]!, tokens[index + 1]];
  const [type, before] = [token.tokenType, previous?.tokenType];
  if (type === Tokens.Pipe && before === Tokens.RenderText) {
    return "A template's parameters come before any text, even a blank or a line break; write <%- | … | -%>.";
  }
  const stray = strayCharacter(token, next);
  if (stray) return stray;
  const adjoinsString = before === Tokens.String && previous!.offset + previous!.length === token.offset;
  if (adjoinsString && previous!.image.includes('\n')) return 'Is a closing quote missing on an earlier line?';
  if (type === Tokens.Equals && expected === "'{'") return "A comparison is written '=='.";
  if (type === Tokens.Name && before === Tokens.Pipe) return `Did you mean '$${token.image}'?`;
  if (type === Tokens.FatArrow && tokens[index - 2]?.tokenType === Tokens.Semicolon) {
    return "Attributes are separated by ',', and resource bodies by ';'.";
  }
  if (type === Tokens.If && before === Tokens.Else) return "Did you mean 'elsif'?";
  if (type === Tokens.Elsif && before === Tokens.CloseBrace) return "Only an 'if' can have an 'elsif'.";
  if (type === Tokens.SpacedBracket && before === Tokens.TypeName) return "Remove the space before '['.";
  if (before === Tokens.Semicolon && expected === 'a value') return "Remove the ';'.";
  if (before === Tokens.Comma) {
    if (next?.tokenType === Tokens.Colon) return "Resource bodies are separated by ';'.";
    return nestingChange(token) < 0 ? "Remove the ',' before it." : undefined;
  }
  const startsAnItem = belongsTo(token, Tokens.Scalar) || next?.tokenType === Tokens.FatArrow;
  if (CLOSERS.test(expected) && (startsAnItem || type === Tokens.StringStart)) return 'Is a comma missing before it?';
  if (previous && KEYWORDS.get(previous.image) === before && belongsTo(token, Tokens.Separator)) {
    return `'${previous.image}' is a keyword; quote it to use it as a string.`;
  }
  return wordBefore(tokens, index);
}
