/** Ruby's `uniq` and `<=>`, which unlike Puppet's operators respect case and look inside arrays. */
import {
  compare,
  compareText,
  identityOf,
  isArray,
  problem,
  strictEquals,
  typeNameOf,
  type Value,
} from '@bunraku/values';

/** The first of each set of items that have the same `keyOf`. */
export function distinct(items: Iterable<Value>, keyOf = (item: Value): Value => item): Value[] {
  const plain = new Set<Value>();
  const compound = new Set<Value>();
  const kept: Value[] = [];
  for (const item of items) {
    const key = keyOf(item);
    const seen = typeof key === 'object' ? compound : plain;
    const { size } = seen;
    if (seen.add(typeof key === 'object' ? identityOf(key) : key).size > size) kept.push(item);
  }
  return kept;
}

export function rubyCompare(left: Value, right: Value): number {
  if (typeof left === 'string' && typeof right === 'string') return compareText(left, right);
  if (isArray(left) && isArray(right)) {
    for (let index = 0; index < Math.min(left.length, right.length); index++) {
      const order = rubyCompare(left[index]!, right[index]!);
      if (order !== 0) return order;
    }
    return Math.sign(left.length - right.length);
  }
  const order = compare(left, right) ?? (strictEquals(left, right) ? 0 : undefined);
  if (order !== undefined) return Math.sign(order);
  throw problem('not-comparable', `Cannot compare ${typeNameOf(left)} with ${typeNameOf(right)}`);
}

export const sorted = (items: readonly Value[]): Value[] => items.toSorted(rubyCompare);
