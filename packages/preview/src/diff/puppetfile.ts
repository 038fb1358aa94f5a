import fs from 'node:fs';
import path from 'node:path';
import { readSource } from '@bunraku/values';

/** The key of all that is not a module's entry. */
export const OTHER_STATEMENTS = '';

/** Each module's entry by its name, without layout and comments. A Puppetfile is Ruby, and is not run. */
export function puppetfileEntries(root: string | undefined): Map<string, string> {
  const entries = new Map<string, string>();
  const file = root && path.join(root, 'Puppetfile');
  if (!file || !fs.existsSync(file)) return entries;
  const code = readSource(file).text.replaceAll(/('[^'\n]*'|"[^"\n]*")|#.*/g, '$1');
  for (const statement of code.split(/^(?=[ \t]*(?:mod|forge|moduledir)\b)/m)) {
    const name = /^\s*mod[\s(]+["'](?:[^"']*[-/])?(\w+)["']/.exec(statement)?.[1] ?? OTHER_STATEMENTS;
    const plain = statement.replaceAll(/\s+/g, '').replaceAll('"', "'");
    if (plain !== '') entries.set(name, (entries.get(name) ?? '') + plain);
  }
  return entries;
}
