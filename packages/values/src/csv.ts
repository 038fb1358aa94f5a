import { toJson } from './json/write.ts';
import type { Value } from './value.ts';

/** Text is always in quotes, and gets an apostrophe where a spreadsheet would take it for a formula. */
function csvCell(value: Value): string {
  if (value === null) return '';
  const text = typeof value === 'string' ? value : toJson(value);
  if (typeof value !== 'string' && !/^[[{]/.test(text)) return text;
  return `"${/^\s*[-+=@]|^[\t\r]/.test(text) ? "'" : ''}${text.replaceAll('"', '""')}"`;
}

export const csvLine = (cells: readonly Value[]): string => `${cells.map(csvCell).join()}\r\n`;
