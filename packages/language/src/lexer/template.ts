import { FatalFinding } from '../findings.ts';
import type { Cursor } from './cursor.ts';
import { Tokens } from './tokens.ts';

const TRIMMED_AFTER_TAG = /[ \t]*\r?\n?/y;
const COMMENT_END = /[^%]%>/g;
const TAG_END = /-?%>/y;

/** A tag whose code is being read. */
export interface OpenTag {
  readonly start: number;
  readonly renders: boolean;
}

function trimTrailingBlanks(text: string): string {
  let end = text.length;
  while (text[end - 1] === ' ' || text[end - 1] === '\t') end--;
  return text.slice(0, end);
}

function skipComment(cursor: Cursor, tag: number): void {
  COMMENT_END.lastIndex = tag + 2;
  if (!COMMENT_END.test(cursor.text)) {
    throw cursor.failure('unclosed-tag', cursor.span(tag, 3), "Unclosed comment: no '%>' follows");
  }
  cursor.position = COMMENT_END.lastIndex;
}

export function unclosedTag(cursor: Cursor, start: number): FatalFinding {
  const message = "Unbalanced tag: the template ends before '%>'";
  const at = cursor.span(cursor.text.length);
  return new FatalFinding({ code: 'unclosed-tag', message, at, opened: cursor.span(start, 2) });
}

/** Reads literal text, with any comments in it, up to the next tag of code. Undefined at the template's end. */
export function readTemplateText(cursor: Cursor): OpenTag | undefined {
  const { text, position: start } = cursor;
  let value = '';
  while (!cursor.atEnd) {
    const { position } = cursor;
    if (position >= 3 && text.startsWith('-%>', position - 3)) cursor.take(TRIMMED_AFTER_TAG);
    const tag = text.indexOf('<%', cursor.position);
    value += text.slice(cursor.position, tag === -1 ? undefined : tag).replaceAll('%%>', '%>');
    if (tag === -1) {
      cursor.position = text.length;
      cursor.emit(Tokens.RenderText, value, start);
      return undefined;
    }

    const marker = text[tag + 2];
    cursor.position = tag + (marker === '%' || marker === '-' || marker === '=' ? 3 : 2);
    if (marker === '-' || text.startsWith('#-', tag + 2)) value = trimTrailingBlanks(value);
    if (marker === '%') value += '<%';
    else if (marker === '#') skipComment(cursor, tag);
    else {
      if (value !== '') cursor.emit(Tokens.RenderText, value, start);
      if (marker === '=') cursor.emit(Tokens.RenderOpen, '<%=', tag);
      return { start: tag, renders: marker === '=' };
    }
  }
  if (value !== '') {
    // Puppet's epp_support.rb loses this text, and a file's content must not differ from Puppet's.
    const message = "This text is not rendered, because the template ends directly after a comment or '<%%'";
    cursor.findings.warning(
      'dropped-template-text',
      cursor.span(start),
      message,
      'End the template with a line break.',
    );
  }
  return undefined;
}

/** Moves past the end of the open tag, if it is here. */
export function closeTag(cursor: Cursor, { renders }: OpenTag): boolean {
  const start = cursor.position;
  if (cursor.text[start] !== '%' && cursor.text[start] !== '-') return false;
  const end = cursor.take(TAG_END);
  if (end !== undefined && renders) cursor.emit(Tokens.RenderClose, end, start);
  return end !== undefined;
}
