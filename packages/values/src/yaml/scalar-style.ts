/** Which of YAML's ways of writing a string Ruby picks: Psych has a preference, and libyaml may overrule it. */
import { plainKind } from './plain-scalar.ts';

export type Style = 'plain' | 'single' | 'double' | 'literal' | 'folded';

export const LINE_BREAK = /[\n\r\x85\u2028\u2029]/;
export const UNPRINTABLE = /[^\n\x20-\x7e\xa0-\ud7ff\ue000-\ufefe\uff00-\ufffd]/;

const STARTS_A_LINE_WITH_PUNCTUATION = /(?<![^\n])[^\p{Alphabetic}\p{M}\p{Nd}\p{Pc}][^"]*(?![^\n])/u;
const READS_AS_SYNTAX = /^(?:---|\.\.\.|[#,[\]{}&*!|>'"%@` ]|[-?](?: |$))|:(?: |$)| #| $/;

function preferredStyle(text: string, foldAbove: number): Style {
  if (/\n(?!\n?$)/.test(text)) return 'literal';
  if (text === '<<') return 'single';
  if (text === 'y' || text === 'n') return 'double';
  if (text.length > foldAbove && [...text].length > foldAbove) return 'folded';
  if (STARTS_A_LINE_WITH_PUNCTUATION.test(text)) return 'double';
  return plainKind(text) !== 'string' || /^0[0-7]*[89]/.test(text) ? 'single' : 'plain';
}

export function chooseStyle(text: string, isKey: boolean, foldAbove: number): Style {
  const style = preferredStyle(text, foldAbove);
  if (UNPRINTABLE.test(text) || / [\n\u2028\u2029]/.test(text)) return 'double';
  if (style === 'literal' || style === 'folded') return isKey || text.endsWith(' ') ? 'double' : style;
  if (style === 'double' || /[\n\u2028\u2029] /.test(text)) return 'double';
  return style === 'plain' && !LINE_BREAK.test(text) && !READS_AS_SYNTAX.test(text) ? 'plain' : 'single';
}
