import type { Located } from '../ast.ts';
import { FatalFinding } from '../findings.ts';
import { Cursor, isBlank } from './cursor.ts';
import { readText, type CodeReader, type TextRules } from './strings.ts';
import { Tokens } from './tokens.ts';

const HEADER = /^@\(([^:/\r\n)]+)(?::[ \t]*([a-z][\w+]+)[ \t]*)?(?:\/([\w$]*)[ \t]*)?\)$/;
const ALL_ESCAPES = 'trnsuL$';

interface Header {
  readonly tag: string;
  readonly syntax: string | undefined;
  readonly rules: TextRules;
  readonly at: Located;
}

interface EndLine {
  readonly margin: string;
  readonly dropsLastBreak: boolean;
  /** How many characters stand before the end marker. */
  readonly strayLength: number;
}

function readHeader(cursor: Cursor): Header {
  const start = cursor.position;
  const close = cursor.text.indexOf(')', start);
  const invalid = (message: string): FatalFinding => {
    const hint = 'A heredoc begins @(TAG[:syntax][/escapes]), all on one line.';
    const opened = cursor.span(start, 2);
    const at = close === -1 ? opened : cursor.span(close);
    return new FatalFinding({ code: 'invalid-heredoc', message, at, hint, opened });
  };
  if (close === -1) throw invalid("Unclosed parenthesis after '@('");
  const match = HEADER.exec(cursor.text.slice(start, close + 1));
  if (!match) throw invalid('Invalid heredoc header');
  cursor.position = close + 1;

  const [, written = '', syntax, switches] = match;
  const unquoted = /^"(.*)"$/.exec(written.trim())?.[1];
  const tag = (unquoted ?? written).trim();
  if (tag === '') throw invalid('The heredoc has an empty end tag');
  for (const [index, letter] of [...(switches ?? '')].entries()) {
    if (!ALL_ESCAPES.includes(letter)) throw invalid(`Invalid heredoc escape '${letter}': use t, r, n, s, u, L or $`);
    if (switches?.indexOf(letter) !== index) throw invalid(`The heredoc escape '${letter}' is given more than once`);
  }
  const escapes = switches === undefined ? '' : `\\${switches || ALL_ESCAPES}`;
  const rules = { quoted: false, interpolates: unquoted !== undefined, escapes };
  return { tag, syntax, rules, at: cursor.span(start, cursor.position - start) };
}

/** As in Puppet, any line that ends with the tag ends the heredoc, whatever stands before it. */
function asEndLine(line: string, tag: string): EndLine | undefined {
  let end = line.length;
  const skip = (text: string): boolean => {
    const found = line.endsWith(text, end);
    if (found) end -= text.length;
    return found;
  };
  const skipBlanks = (): string => {
    const from = end;
    while (isBlank(line[end - 1])) end--;
    return line.slice(end, from);
  };
  skip('\n');
  skip('\r');
  skipBlanks();
  if (!skip(tag)) return undefined;
  skipBlanks();
  const dropsLastBreak = skip('-');
  skipBlanks();
  const margin = skip('|') ? skipBlanks() : '';
  return { margin, dropsLastBreak, strayLength: end };
}

/** A cursor over the lines without their margin, whose tokens still point into the source. */
function withoutMargin(outer: Cursor, start: number, lines: readonly string[], end: EndLine): Cursor {
  const starts: number[] = [];
  const shifts: number[] = [];
  let text = '';
  let shift = start;
  for (const line of lines) {
    const cut = line.startsWith(end.margin) ? end.margin.length : 0;
    starts.push(text.length);
    shifts.push((shift += cut));
    text += line.slice(cut);
  }
  if (end.dropsLastBreak) text = text.slice(0, text.endsWith('\r\n') ? -2 : -1);

  // Tokens come nearly in order, so the line is found by stepping from the last one.
  let line = 0;
  const toOffset = (position: number): number => {
    while (line > 0 && starts[line]! > position) line--;
    while ((starts[line + 1] ?? Infinity) <= position) line++;
    return outer.toOffset(position + (shifts[line] ?? start));
  };
  return new Cursor(text, outer.tokens, outer.findings, toOffset, outer.depth);
}

export function readHeredoc(cursor: Cursor, readCode: CodeReader): void {
  const { text } = cursor;
  const headerStart = cursor.position;
  const { tag, syntax, rules, at } = readHeader(cursor);
  const start = cursor.afterHeredocs || text.indexOf('\n', cursor.position) + 1;
  if (start === 0) throw cursor.failure('unclosed-heredoc', at, 'The heredoc has no lines of text after it');

  const lines: string[] = [];
  for (let position = start; position < text.length;) {
    const line = text.slice(position, text.indexOf('\n', position) + 1 || text.length);
    const end = asEndLine(line, tag);
    if (end) {
      if (end.strayLength > 0) {
        const message = `This line ends with '${tag}', so it ends the heredoc and its text is dropped`;
        cursor.findings.warning('text-before-end-tag', cursor.span(position, end.strayLength), message);
      }
      cursor.afterHeredocs = position + line.length;
      if (syntax !== undefined) cursor.emit(Tokens.HeredocSyntax, syntax, headerStart);
      const opening = syntax === undefined ? at : cursor.span(start);
      return readText(withoutMargin(cursor, start, lines, end), rules, opening, readCode);
    }
    lines.push(line);
    position += line.length;
  }
  const message = `The heredoc has no line with its end tag '${tag}'`;
  throw new FatalFinding({ code: 'unclosed-heredoc', message, at: cursor.span(start), opened: at });
}
