import { FatalFinding, MAX_NESTING, nestedTooDeeply } from '../findings.ts';
import type { Located } from '../ast.ts';
import type { Cursor } from './cursor.ts';
import { KEYWORDS, makeToken, Tokens } from './tokens.ts';

/** Reads the next token, or skips the next blank or comment. */
export type CodeReader = (cursor: Cursor) => void;

export interface TextRules {
  /** A quoted string ends at its `"`; a heredoc ends with its text. */
  readonly quoted: boolean;
  readonly interpolates: boolean;
  /** What may follow a backslash; `L` stands for a line break. */
  readonly escapes: string;
}

export const DOUBLE_QUOTED: TextRules = { quoted: true, interpolates: true, escapes: '\\$\'"rntsuL' };

const ESCAPED: Readonly<Record<string, string>> = { r: '\r', n: '\n', t: '\t', s: ' ' };
const PLAIN_TEXT = /[^\\$"]+/y;
const LINE_BREAK = /\r?\n/y;
const CODE_POINT = /u(?:[\da-fA-F]{4}|\{[\da-fA-F]{1,6}\})/y;
export const VARIABLE_NAME = /(?:::)?\w+(?:::\w+)*/y;

function unclosed(at: Located, opened?: Located): FatalFinding {
  return new FatalFinding({ code: 'unclosed-quote', message: 'Unclosed quote: the string never ends', at, opened });
}

/** Puppet (slurp_support.rb) reads `'''` as one quote, so code with that slip is in use. Gives the length to skip. */
function strayQuote(cursor: Cursor, position: number, doubled: string): number {
  if (!cursor.text.startsWith(doubled, position)) return 0;
  const message = 'This quote is read as part of the string, because another follows it';
  cursor.findings.warning('stray-quote', cursor.span(position), message, 'Remove it, or put a backslash before it.');
  return 1;
}

export function readSingleQuoted(cursor: Cursor): void {
  const { text, position: start } = cursor;
  let end = start + 1 + strayQuote(cursor, start + 1, "''");
  while (end < text.length && text[end] !== "'") end += text[end] === '\\' ? 2 : 1;
  if (end >= text.length) throw unclosed(cursor.span(start));
  cursor.position = end + 1;
  const raw = text.slice(start + 1, end);
  cursor.emit(Tokens.String, raw.includes('\\') ? raw.replaceAll(/\\([\\'])/g, '$1') : raw, start);
}

function readCodePoint(cursor: Cursor, backslash: number): string {
  const escape = cursor.take(CODE_POINT);
  if (escape === undefined) {
    const message = 'A \\u escape needs 4 hex digits, or 1 to 6 of them in braces';
    cursor.findings.warning('invalid-unicode-escape', cursor.span(backslash, 2), message);
    return '\\';
  }
  const point = Number.parseInt(escape.replaceAll(/[u{}]/g, ''), 16);
  if (point <= 0x10ffff && (point < 0xd800 || point > 0xdfff)) return String.fromCodePoint(point);
  const at = cursor.span(backslash, escape.length + 1);
  cursor.findings.error('invalid-unicode-escape', at, `\\${escape} is not a Unicode character`);
  return '';
}

/** What a backslash and the text after it stand for. One that escapes nothing stands for itself. */
function readEscape(cursor: Cursor, { escapes, quoted }: TextRules): string {
  const backslash = cursor.position++;
  if (escapes.includes('L') && cursor.take(LINE_BREAK)) return '';
  const next = cursor.text[cursor.position];
  if (next === undefined) return '\\';
  if (next !== 'L' && escapes.includes(next)) {
    if (next === 'u') return readCodePoint(cursor, backslash);
    cursor.position++;
    return ESCAPED[next] ?? next;
  }
  if (quoted && next !== '\r') {
    const shown = String.fromCodePoint(cursor.text.codePointAt(cursor.position)!);
    const message = `Unrecognized escape sequence '\\${shown}'`;
    cursor.findings.warning('unknown-escape', cursor.span(backslash, 2), message, 'Write \\\\ for a backslash.');
  }
  return '\\';
}

/** Literal text, up to an interpolation or the end of the string. */
function readLiteralText(cursor: Cursor, rules: TextRules): string {
  const { text } = cursor;
  let value = rules.quoted && strayQuote(cursor, cursor.position, '""') ? text[cursor.position++]! : '';
  for (;;) {
    value += cursor.take(PLAIN_TEXT) ?? '';
    const character = text[cursor.position];
    if (character === undefined || (character === '"' && rules.quoted)) return value;
    if (character === '\\') {
      value += readEscape(cursor, rules);
      continue;
    }
    if (character === '$' && rules.interpolates) {
      VARIABLE_NAME.lastIndex = cursor.position + 1;
      if (text[cursor.position + 1] === '{' || VARIABLE_NAME.test(text)) return value;
    }
    value += character;
    cursor.position++;
  }
}

/** In `${name}`, `${name[…]}` and `${name.f}` the first word is a variable, even if it is a keyword or a number. */
function promoteLeadingWord({ tokens, findings }: Cursor, index: number): void {
  const first = tokens[index];
  const following = tokens[index + 1]?.tokenType;
  if (!first || (following && following !== Tokens.Dot && following !== Tokens.OpenBracket)) return;
  const type = first.tokenType;
  if (type === Tokens.Boolean) {
    const message = `'${first.image}' cannot begin an interpolation`;
    findings.error('illegal-variable-name', first, message, `Write \${(${first.image})}.`);
  } else if (
    type === Tokens.Name ||
    type === Tokens.Word ||
    type === Tokens.Number ||
    type === KEYWORDS.get(first.image)
  ) {
    tokens[index] = makeToken(Tokens.Variable, first.image, first.offset, first.length);
  }
}

function readInterpolation(cursor: Cursor, readCode: CodeReader): void {
  const { tokens } = cursor;
  const dollar = cursor.position++;
  const name = cursor.take(VARIABLE_NAME);
  if (name !== undefined) return cursor.emit(Tokens.Variable, name, dollar);

  if (++cursor.depth > MAX_NESTING) throw nestedTooDeeply(cursor.span(dollar, 2));
  cursor.position++;
  const first = tokens.length;
  let openBraces = 1;
  while (openBraces > 0 && !cursor.atEnd) {
    const character = cursor.text[cursor.position];
    if (character === '{') openBraces++;
    if (character === '}' && --openBraces === 0) cursor.position++;
    else readCode(cursor);
  }
  cursor.depth--;
  promoteLeadingWord(cursor, first);
}

/**
 * Reads from inside the opening quote, which stands at `opening`. Gives one String token, or StringStart, the
 * tokens of each interpolation with a StringMiddle between them, and StringEnd.
 */
export function readText(cursor: Cursor, rules: TextRules, opening: Located, readCode: CodeReader): void {
  for (let isFirst = true; ; isFirst = false) {
    const start = cursor.position;
    const value = readLiteralText(cursor, rules);
    const isLast = cursor.text[cursor.position] !== '$';
    if (isLast && rules.quoted) {
      if (cursor.atEnd) throw isFirst ? unclosed(opening) : unclosed(cursor.span(start), opening);
      cursor.position++;
    }
    if (isFirst) {
      const length = rules.quoted ? cursor.position - start + 1 : opening.length;
      cursor.tokens.push(makeToken(isLast ? Tokens.String : Tokens.StringStart, value, opening.offset, length));
    } else {
      cursor.emit(isLast ? Tokens.StringEnd : Tokens.StringMiddle, value, start);
    }
    if (isLast) return;
    readInterpolation(cursor, readCode);
  }
}
