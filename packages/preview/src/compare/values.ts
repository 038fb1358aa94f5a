import { structuredPatch } from 'diff';
import { Hash, isArray, printLiteral, strictEquals, type Value } from '@bunraku/values';
import type { ValueChange } from './changes.ts';

const CONTEXT_LINES = 3;
/** Finding the least difference takes quadratic time. Past this many changed lines a text is shown as replaced. */
const MAX_EDITED_LINES = 2000;
/** A longer list is compared item by item. */
const MAX_INLINE_LIST_LENGTH = 80;

export function unifiedPatch(before: string, after: string): string[] {
  const options = { context: CONTEXT_LINES, maxEditLength: MAX_EDITED_LINES };
  const hunks = before && after && structuredPatch('', '', before, after, undefined, undefined, options)?.hunks;
  if (hunks) {
    return hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
      `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
      ...lines,
    ]);
  }
  const marked = (mark: string, text: string): string[] =>
    text === ''
      ? []
      : text
          .replace(/\n$/, '')
          .split('\n')
          .map((line) => mark + line);
  const [removed, added] = [marked('-', before), marked('+', after)];
  const range = ({ length }: readonly string[]): string => `${Math.min(length, 1)},${length}`;
  return [`@@ -${range(removed)} +${range(added)} @@`, ...removed, ...added];
}

/** `1` is not `1.0`, since a provider writes them differently. The order of a hash's keys does not count. */
export function isSameValue(before: Value | undefined, after: Value | undefined): boolean {
  if (before === after) return true;
  if (typeof before !== 'object' || typeof after !== 'object') return false;
  if (isArray(before)) {
    return isArray(after) && before.length === after.length && before.every((item, at) => isSameValue(item, after[at]));
  }
  if (!(before instanceof Hash)) return strictEquals(before, after);
  if (!(after instanceof Hash) || before.size !== after.size) return false;
  for (const key of before.keys()) if (!isSameValue(before.get(key), after.get(key))) return false;
  return true;
}

const isTextOrAbsent = (value: Value | undefined): value is string | undefined =>
  value === undefined || typeof value === 'string';

const itemLines = (items: readonly Value[]): string => items.map((item) => `${printLiteral(item)},\n`).join('');

/** The innermost differences, so that one edit reads the same on nodes whose values differ elsewhere. */
export function compareValues(name: string, before: Value | undefined, after: Value | undefined): ValueChange[] {
  if (isSameValue(before, after)) return [];
  if (before instanceof Hash && after instanceof Hash) {
    const keys = [...before.keys(), ...[...after.keys()].filter((key) => !before.has(key))];
    return keys.flatMap((key) => compareValues(`${name}[${printLiteral(key)}]`, before.get(key), after.get(key)));
  }
  if (isTextOrAbsent(before) && isTextOrAbsent(after) && (before?.includes('\n') || after?.includes('\n'))) {
    return [{ name, patch: unifiedPatch(before ?? '', after ?? '') }];
  }
  const [older, newer] = [before, after].map((value) => (value === undefined ? undefined : printLiteral(value)));
  if (isArray(before) && isArray(after) && Math.max(older!.length, newer!.length) > MAX_INLINE_LIST_LENGTH) {
    return [{ name, patch: unifiedPatch(itemLines(before), itemLines(after)) }];
  }
  return [{ name, before: older, after: newer }];
}
