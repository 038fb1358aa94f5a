/** Converts any Ruby pattern with oniguruma-to-es, after restating what Ruby's fork of Oniguruma reads differently. */
import type * as Oniguruma from 'oniguruma-to-es';
import { messageOf, problem } from '../diagnostics/diagnostic.ts';

const WORD = '[\\p{Alphabetic}\\p{M}\\p{Nd}\\p{Pc}]';
const TOKEN = /\\u\{[\da-fA-F]+\}|\\[pP]\{\^?\w+\}|\\.|\[:\^?[a-z]+:\]|\[\^?\]?|\]|\{\d+\}\?/gs;

/** Oniguruma's flags that keep `\d`, `\s` and `\w` to ASCII, as Ruby does. They narrow the named classes too, as Ruby does not. */
export const ASCII_SHORTHANDS = 'DSW';

const NAMED_CLASSES = new Map([
  ['word', WORD],
  ['digit', '[\\p{Nd}]'],
  ['space', '[\\p{White_Space}]'],
]);

const POSIX_PUNCTUATION = '[\\p{P}$+<=>^`|~]';

/** What `[:name:]`, `\p{Name}` or an escape without meaning stands for, inside a class and outside. */
function synonymOf(token: string): string | undefined {
  if (/^\\[yYNO]$/.test(token)) return token[1];
  const [, opener, caret, name = ''] = /^(\[:|\\[pP]\{)(\^?)(\w+)/.exec(token) ?? [];
  const members = opener === '[:' && name === 'punct' ? POSIX_PUNCTUATION : NAMED_CLASSES.get(name.toLowerCase());
  return members && ((caret === '^') === (opener === '\\P{') ? members : `[^${members.slice(1)}`);
}

/** Ruby's `\w` is ASCII only, but its `\b` is not. */
const BOUNDARIES = new Map([
  ['\\b', `(?:(?<=${WORD})(?!${WORD})|(?<!${WORD})(?=${WORD}))`],
  ['\\B', `(?:(?<=${WORD})(?=${WORD})|(?<!${WORD})(?!${WORD}))`],
]);

export function inOnigurumaDialect(source: string, isAsciiText: boolean): string {
  let classDepth = 0;
  return source.replace(TOKEN, (token) => {
    if (token.startsWith('\\u{')) return `\\x${token.slice(2)}`;
    if (token.startsWith('[:') && classDepth === 0) return token;
    const synonym = synonymOf(token);
    if (synonym !== undefined) return synonym;
    if (token.startsWith('[:')) return token;
    if (token.startsWith('[')) classDepth++;
    else if (token === ']' && classDepth > 0) classDepth--;
    if (classDepth > 0) return token;
    // In Ruby `a{2}?` is optional, and not lazy.
    if (token.startsWith('{')) return `${token.slice(0, -1)}{0,1}`;
    return (!isAsciiText && BOUNDARIES.get(token)) || token;
  });
}

export function convertOniguruma(source: string, options = ''): RegExp {
  // Required on first need: loading it takes longer than most compiles.
  const { EmulatedRegExp, toRegExpDetails } = require('oniguruma-to-es') as typeof Oniguruma;
  const details = toRegExpDetails(source, {
    flags: ASCII_SHORTHANDS + options,
    global: true,
    rules: { allowOrphanBackrefs: false },
  });
  // Under the flag v, Node 20 miscounts a repeated `[^]`.
  const pattern = details.pattern.replace(/\\.|\[\^\]/gs, (token) => (token === '[^]' ? '\\p{Any}' : token));
  return details.options
    ? new EmulatedRegExp(pattern, details.flags, details.options)
    : new RegExp(pattern, details.flags);
}

/** With `isAsciiText`, the result may be used only on ASCII text. */
export function convertPattern(source: string, isAsciiText: boolean): RegExp {
  try {
    return convertOniguruma(inOnigurumaDialect(source, isAsciiText));
  } catch (error) {
    throw problem('invalid-regexp', `Cannot use the regular expression /${source}/: ${messageOf(error)}`);
  }
}
