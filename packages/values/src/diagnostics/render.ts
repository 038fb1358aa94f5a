import type { Diagnostic } from './diagnostic.ts';
import { formatPlace, type Place } from './source.ts';

const EXCERPT_WIDTH = 160;

function renderExcerpt({ line, column, excerpt }: Place): string[] {
  if (!excerpt || column === undefined) return [];
  const skipped = Math.max(0, column - EXCERPT_WIDTH + 40);
  // A generated file may be one enormous line, so only the part that is shown is taken apart.
  const shown: string[] = [];
  let position = 0;
  for (const character of excerpt.text) {
    if (position++ < skipped) continue;
    if (shown.push(/[\0-\x08\x0a-\x1f\x7f]/.test(character) ? '\ufffd' : character) === EXCERPT_WIDTH) break;
  }
  const before = shown.slice(0, column - 1 - skipped);
  const indent = before.map((character) => (character === '\t' ? '\t' : ' ')).join('');
  const carets = '^'.repeat(Math.max(1, Math.min(excerpt.length, shown.length - before.length)));
  const gutter = `  ${line}`;
  return [`${gutter} | ${shown.join('')}`, `${' '.repeat(gutter.length)} | ${indent}${carets}`];
}

/** The message with its place, the source line under a caret, the hint and related places; no level, no newline. */
export function renderDiagnostic({ message, place, hint, related = [] }: Diagnostic): string {
  return [
    place ? `${formatPlace(place)}: ${message}` : message,
    ...(place ? renderExcerpt(place) : []),
    ...(hint ? [`  ${hint}`] : []),
    ...related.map((entry) => `  ${entry.label} at ${formatPlace(entry.place)}`),
  ].join('\n');
}

/** The same on one line and without source text, for logs and for replies to other machines. */
export function summarizeDiagnostic({ message, place, hint, related = [] }: Diagnostic): string {
  const others = related.map((entry) => `${entry.label} at ${formatPlace(entry.place)}`).join('; ');
  return [place && `${formatPlace(place)}:`, message, others && `(${others})`, hint].filter(Boolean).join(' ');
}
