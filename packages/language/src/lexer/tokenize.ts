import { FatalFinding, type Findings } from '../findings.ts';
import { readCode } from './code.ts';
import { Cursor } from './cursor.ts';
import { closeTag, readTemplateText, unclosedTag } from './template.ts';
import { invalidToken, type Token } from './tokens.ts';

export type Language = 'manifest' | 'template';

/** Where a string, comment, heredoc or tag has no end, the last token is `Invalid` and says so. */
export function tokenize(text: string, language: Language, findings: Findings): Token[] {
  const tokens: Token[] = [];
  const cursor = new Cursor(text, tokens, findings);
  if (text.startsWith('\ufeff')) cursor.position = cursor.lineStart = 1;
  let complete = 0;
  const step = (): void => {
    readCode(cursor);
    complete = tokens.length;
  };
  try {
    if (language === 'manifest') while (!cursor.atEnd) step();
    for (let tag = readTemplateText(cursor); tag; tag = readTemplateText(cursor)) {
      complete = tokens.length;
      while (!closeTag(cursor, tag)) {
        if (cursor.atEnd) throw unclosedTag(cursor, tag.start);
        step();
      }
      complete = tokens.length;
    }
    return tokens;
  } catch (failure) {
    if (!(failure instanceof FatalFinding)) throw failure;
    tokens.length = complete;
    return [...tokens, invalidToken(failure.finding)];
  }
}
