/** Converts any Ruby pattern with oniguruma-to-es, after restating what Ruby's fork of Oniguruma reads differently. */
import type * as Oniguruma from 'oniguruma-to-es';
import { messageOf, problem } from '../diagnostics/diagnostic.ts';

const WORD = '[\\p{Alphabetic}\\p{M}\\p{Nd}\\p{Pc}]';
const TOKEN = /\\u\{[\da-fA-F]+\}|\\p\{Word\}|\\.|\[:(?:word|punct):\]|\[\^?\]?|\]|\{\d+\}\?/gs;

/** These mean the same inside and outside a class. */
const SYNONYMS = new Map([
  ['[:word:]', WORD],
  ['\\p{Word}', WORD],
  ['[:punct:]', '[\\p{P}$+<=>^`|~]'],
  ...Array.from('yYNO', (letter) => [`\\${letter}`, letter] as const),
]);

/** Ruby's `\w` is ASCII only, but its `\b` is not. */
const BOUNDARIES = new Map([
  ['\\b', `(?:(?<=${WORD})(?!${WORD})|(?<!${WORD})(?=${WORD}))`],
  ['\\B', `(?:(?<=${WORD})(?=${WORD})|(?<!${WORD})(?!${WORD}))`],
]);

function inOnigurumaDialect(source: string, isAsciiText: boolean): string {
  let classDepth = 0;
  return source.replace(TOKEN, (token) => {
    if (token.startsWith('\\u{')) return `\\x${token.slice(2)}`;
    if (token.startsWith('[:') && classDepth === 0) return token;
    if (SYNONYMS.has(token)) return SYNONYMS.get(token)!;
    if (token.startsWith('[')) classDepth++;
    else if (token === ']' && classDepth > 0) classDepth--;
    if (classDepth > 0) return token;
    // In Ruby `a{2}?` is optional, and not lazy.
    if (token.startsWith('{')) return `${token.slice(0, -1)}{0,1}`;
    return (!isAsciiText && BOUNDARIES.get(token)) || token;
  });
}

/** With `isAsciiText`, the result may be used only on ASCII text. */
export function convertPattern(source: string, isAsciiText: boolean): RegExp {
  // Required on first need: loading it takes longer than most compiles.
  const { EmulatedRegExp, toRegExpDetails } = require('oniguruma-to-es') as typeof Oniguruma;
  try {
    const { pattern, flags, options } = toRegExpDetails(inOnigurumaDialect(source, isAsciiText), {
      flags: 'DSW',
      global: true,
      rules: { allowOrphanBackrefs: false },
    });
    // Under the flag v, Node 20 miscounts a repeated `[^]`.
    const repaired = pattern.replace(/\\.|\[\^\]/gs, (token) => (token === '[^]' ? '\\p{Any}' : token));
    return options ? new EmulatedRegExp(repaired, flags, options) : new RegExp(repaired, flags);
  } catch (error) {
    throw problem('invalid-regexp', `Cannot use the regular expression /${source}/: ${messageOf(error)}`);
  }
}
