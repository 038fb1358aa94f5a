import { isBlank, type Cursor } from './cursor.ts';
import { readHeredoc } from './heredoc.ts';
import { DOUBLE_QUOTED, readSingleQuoted, readText, VARIABLE_NAME } from './strings.ts';
import { KEYWORDS, PUNCTUATION, Tokens, type TokenType } from './tokens.ts';

const COMMENT = /#[^\n]*/y;
const BARE_WORD = /(?:::)?[a-z_](?:[\w-]*\w)?(?:::[a-z_](?:[\w-]*\w)?)*/y;
const NOT_A_NAME = /-|(?:^|:)_/;
const TYPE_NAME = /(?:::)?[A-Z]\w*(?:::[A-Z]\w*)*/y;
const NUMBER = /(?:0[xX][\da-fA-F]+|\d+(?:\.\d+)?(?:[eE]-?\d+)?)\b/y;
const OPERATOR = /<<\||\|>>|[-+=!<>]=|[=!<]~|[-+=~|>]>|<[-<|]|@@|[^]/uy;

/** After these a slash divides; anywhere else it begins a regular expression. */
const ENDS_A_VALUE: ReadonlySet<TokenType | undefined> = new Set([
  Tokens.Boolean,
  Tokens.CloseBracket,
  Tokens.CloseParenthesis,
  Tokens.CollectorClose,
  Tokens.Name,
  Tokens.Number,
  Tokens.Regex,
  Tokens.String,
  Tokens.StringEnd,
  Tokens.TypeName,
  Tokens.Variable,
  Tokens.Word,
]);

function readWord(cursor: Cursor): void {
  const start = cursor.position;
  const word = cursor.take(BARE_WORD);
  if (word !== undefined) {
    return cursor.emit(KEYWORDS.get(word) ?? (NOT_A_NAME.test(word) ? Tokens.Word : Tokens.Name), word, start);
  }
  const name = cursor.take(TYPE_NAME);
  if (name === undefined) {
    cursor.position += 2;
    return cursor.refuse('illegal-name', start, "A name must follow '::'");
  }
  if (cursor.text.startsWith('::', cursor.position)) {
    const written = name + cursor.take(/[\w:]+/y);
    const hint = "Every part of a type's name begins with a capital letter.";
    return cursor.refuse('illegal-name', start, `Illegal type name '${written}'`, hint);
  }
  cursor.emit(Tokens.TypeName, name, start);
}

function readNumber(cursor: Cursor): void {
  const start = cursor.position;
  const number = cursor.take(NUMBER);
  if (number !== undefined && (!/^0[^.xX]/.test(number) || /^[0-7]+$/.test(number))) {
    return cursor.emit(Tokens.Number, number, start);
  }
  const written = number ?? cursor.take(/\w+/y)!;
  const kind = /^0x/i.test(written) ? 'hexadecimal ' : written.startsWith('0') ? 'octal ' : '';
  const message = `Illegal number: '${written}' is not a valid ${kind}number`;
  cursor.refuse('illegal-number', start, message, 'Quote it if it is text.');
}

function readRegex(cursor: Cursor): boolean {
  const { text, position: start } = cursor;
  if (ENDS_A_VALUE.has(cursor.tokens.at(-1)?.tokenType)) return false;
  let end = start + 1;
  while (end < text.length && text[end] !== '/') end += text[end] === '\\' ? 2 : 1;
  if (end >= text.length) return false;
  cursor.position = end + 1;
  cursor.emit(Tokens.Regex, text.slice(start + 1, end).replaceAll('\\/', '/'), start);
  return true;
}

function skipComment(cursor: Cursor): void {
  const start = cursor.position;
  const comment = cursor.take(COMMENT)!;
  const lineEnd = comment.indexOf('\r');
  if (lineEnd === -1 || comment.slice(lineEnd).trim() === '') return;
  const message = 'A carriage return alone does not end a comment, so what follows it is not read';
  cursor.findings.warning('lone-carriage-return', cursor.span(start + lineEnd), message, 'End lines with LF or CRLF.');
}

function skipBlockComment(cursor: Cursor): void {
  const end = cursor.text.indexOf('*/', cursor.position + 2);
  if (end === -1)
    throw cursor.failure('unclosed-comment', cursor.span(cursor.position, 2), "Unclosed comment: no '*/'");
  cursor.position = end + 2;
}

function startNextLine(cursor: Cursor): void {
  const { position, afterHeredocs } = cursor;
  if (afterHeredocs !== 0 && afterHeredocs <= position) {
    const message = 'A string, a comment or template text runs on from a line that opens a heredoc';
    throw cursor.failure('invalid-heredoc', cursor.span(afterHeredocs), message, 'Begin it after the end tag.');
  }
  cursor.lineStart = cursor.position = afterHeredocs || position + 1;
  cursor.afterHeredocs = 0;
}

function startsItsLine({ text, position, lineStart }: Cursor): boolean {
  let before = position;
  while (before > lineStart && (isBlank(text[before - 1]) || text[before - 1] === '\r')) before--;
  return before === lineStart;
}

function readCharacter(cursor: Cursor, type: TokenType): void {
  const start = cursor.position++;
  cursor.emit(type, cursor.text[start]!, start);
}

/** Reads the next token, or all the tokens of the next string, or skips the next blank or comment. */
export function readCode(cursor: Cursor): void {
  const { text, position: start } = cursor;
  const character = text[start]!;
  switch (character) {
    case ' ':
    case '\t':
    case '\r':
      while (text[++cursor.position] === ' ');
      return;
    case '{':
    case '}':
    case ']':
    case ')':
    case ',':
      return readCharacter(cursor, PUNCTUATION.get(character)!);
    case '\n':
      return startNextLine(cursor);
    case '#':
      return skipComment(cursor);
    case '$':
      cursor.position++;
      return cursor.emit(Tokens.Variable, cursor.take(VARIABLE_NAME) ?? '', start);
    case "'":
      return readSingleQuoted(cursor);
    case '"':
      cursor.position++;
      return readText(cursor, DOUBLE_QUOTED, cursor.span(start), readCode);
    case '[': {
      const before = text[start - 1] ?? '\n';
      const isSpaced = before === '\n' || before === '\r' || isBlank(before);
      return readCharacter(cursor, isSpaced ? Tokens.SpacedBracket : Tokens.OpenBracket);
    }
    case '(':
      return readCharacter(cursor, startsItsLine(cursor) ? Tokens.LeadingParenthesis : Tokens.OpenParenthesis);
    case '/':
      if (text[start + 1] === '*') return skipBlockComment(cursor);
      if (readRegex(cursor)) return;
      break;
    case ':':
      if (text[start + 1] === ':') return readWord(cursor);
      break;
    case '@':
      if (text[start + 1] === '(') return readHeredoc(cursor, readCode);
      break;
    default:
      if ((character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z') || character === '_') {
        return readWord(cursor);
      }
      if (character >= '0' && character <= '9') return readNumber(cursor);
  }
  const operator = cursor.take(OPERATOR)!;
  if (!isBlank(character)) cursor.emit(PUNCTUATION.get(operator) ?? Tokens.Invalid, operator, start);
}
