import { referenceTo, type CatalogResource } from '@bunraku/catalog';
import { isSameValue } from './values.ts';

export const isSameResource = (a: CatalogResource, b: CatalogResource): boolean =>
  a.title === b.title && a.type === b.type;

type Pair = readonly [before: CatalogResource | undefined, after: CatalogResource];

/** Each newer resource with its older self, and the older ones that are left. Mostly they stand in the same places. */
export function pairUp(
  older: readonly CatalogResource[],
  newer: readonly CatalogResource[],
): [Pair[], CatalogResource[]] {
  const hasMoved = (resource: CatalogResource, other: CatalogResource | undefined): boolean =>
    !other || !isSameResource(resource, other);
  const moved = older.filter((before, at) => hasMoved(before, newer[at]));
  const left = new Map(moved.map((before) => [referenceTo(before), before]));
  const pairs = newer.map((after, at): Pair => {
    if (!hasMoved(after, older[at])) return [older[at], after];
    const before = left.get(referenceTo(after));
    left.delete(referenceTo(after));
    return [before, after];
  });
  return [pairs, [...left.values()]];
}

/** A quick look, which most resources pass. */
export function isUntouched(before: CatalogResource, after: CatalogResource): boolean {
  if (before === after) return true;
  if (before.sensitiveParameters.length + after.sensitiveParameters.length > 0) return false;
  let isSame = before.parameters.size === after.parameters.size;
  after.parameters.forEach((value, name) => {
    isSame &&= isSameValue(before.parameters.get(name), value);
  });
  return isSame;
}
