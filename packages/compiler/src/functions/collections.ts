import {
  codePointLength,
  flatten as leavesOf,
  Hash,
  isArray,
  isNumeric,
  iterate,
  problem,
  rubyString,
  T,
  toDouble,
  typeNameOf,
  type Callable,
  type Value,
} from '@bunraku/values';
import { warnIfOctal } from '../hiera/octal-warning.ts';
import { defineFunction, optional, optionalBlock, repeated, signature } from '../runtime/define.ts';
import { distinct, rubyCompare } from '../runtime/ruby-order.ts';
import { warnDeprecated } from './logging.ts';

const LENGTH_SIGNATURES = [
  signature([T.array()], T.integer, (_call, items) => items.length),
  signature([T.hash()], T.integer, (_call, hash) => hash.size),
  signature([T.string], T.integer, (_call, text) => codePointLength(text)),
  signature([T.binary], T.integer, (_call, { bytes }) => bytes.length),
];

const length = defineFunction('length', {
  doc: 'The number of elements, entries, characters or bytes.',
  signatures: LENGTH_SIGNATURES,
});

const size = defineFunction('size', { doc: 'The same as `length`.', signatures: LENGTH_SIGNATURES });

const empty = defineFunction('empty', {
  doc: 'Whether a value has no elements or characters. Undef is empty; a number never is.',
  signatures: [
    signature([T.array()], T.boolean, (_call, items) => items.length === 0),
    signature([T.hash()], T.boolean, (_call, hash) => hash.size === 0),
    signature([T.optional(T.string)], T.boolean, (_call, text) => !text),
    signature([T.sensitive(T.string)], T.boolean, (_call, { value }) => value === ''),
    signature([T.binary], T.boolean, (_call, { bytes }) => bytes.length === 0),
    signature([T.numeric], T.boolean, (call) => {
      warnDeprecated(call, 'Calling empty() with a number is deprecated');
      return false;
    }),
  ],
});

const keys = defineFunction('keys', {
  doc: "A hash's keys, in order.",
  signatures: [signature([T.hash()], T.array(), (_call, hash) => [...hash.keys()])],
});

const values = defineFunction('values', {
  doc: "A hash's values, in order.",
  signatures: [signature([T.hash()], T.array(), (_call, hash) => [...hash.values()])],
});

const flatten = defineFunction('flatten', {
  doc: 'One array of the arguments, with nested arrays opened.',
  signatures: [signature([repeated(T.any)], T.array(), (_call, items) => leavesOf(items))],
});

/** Ruby's `Array#join`, in which a nested empty array still takes a place. */
export const joined = (items: readonly Value[], separator: string): string =>
  items.map((item) => (isArray(item) ? joined(item, separator) : rubyString(item))).join(separator);

const join = defineFunction('join', {
  doc: 'The elements as one string, with the second argument between them. Nested arrays are opened.',
  signatures: [
    signature([T.array(), optional(T.string)], T.string, ({ compilation }, items, separator) => {
      for (const item of items) warnIfOctal(compilation, item);
      return joined(items, separator ?? '');
    }),
  ],
});

const keyBy = (lambda: Callable | undefined): ((item: Value) => Value) | undefined =>
  lambda && ((item) => lambda.invoke([item]));

function uniqueValues(hash: Hash, lambda: Callable | undefined): Hash {
  const groups = new Hash();
  for (const [key, value] of hash) {
    const identity = lambda ? lambda.invoke([value]) : value;
    const group = (groups.get(identity) ?? [[], []]) as [Value[], Value[]];
    group[0].push(key);
    group[1].push(value);
    groups.set(identity, group);
  }
  return new Hash(
    Array.from(groups.values() as Iterable<[Value[], Value[]]>, ([names, items]) => [names, distinct(items)]),
  );
}

const unique = defineFunction('unique', {
  doc: "Drops repeated elements or characters, judged by the block's result if there is one. Case matters. A hash becomes one from arrays of keys to arrays of the values they share.",
  signatures: [
    signature([T.string, optionalBlock(1)], T.string, (_call, text, lambda) =>
      joined(distinct(text, keyBy(lambda)), ''),
    ),
    signature([T.hash(), optionalBlock(1)], T.hash(), (_call, hash, lambda) => uniqueValues(hash, lambda)),
    signature([T.iterable, optionalBlock(1)], T.array(), (_call, items, lambda) =>
      distinct(iterate(items)!, keyBy(lambda)),
    ),
  ],
});

/** The order that a block gives, as `compare` would, or else Ruby's. */
export function orderBy(lambda: Callable | undefined): (left: Value, right: Value) => number {
  if (!lambda) return rubyCompare;
  return (left, right) => {
    const order = lambda.invoke([left, right]);
    if (isNumeric(order)) return toDouble(order);
    throw problem('not-comparable', `A block that compares must return a number, got ${typeNameOf(order)}`);
  };
}

function sortedBy(items: readonly Value[], lambda: Callable | undefined): Value[] {
  if (items.length < 2) return [...items];
  // A merge sort that asks what Ruby's asks, so that even a block that is not a true ordering gives Ruby's result.
  const order = orderBy(lambda);
  const half = items.length >> 1;
  const [left, right] = [sortedBy(items.slice(0, half), lambda), sortedBy(items.slice(half), lambda)];
  const merged: Value[] = [];
  let [fromLeft, fromRight] = [0, 0];
  while (fromLeft < left.length && fromRight < right.length) {
    merged.push(order(left[fromLeft]!, right[fromRight]!) <= 0 ? left[fromLeft++]! : right[fromRight++]!);
  }
  return merged.concat(left.slice(fromLeft), right.slice(fromRight));
}

const sort = defineFunction('sort', {
  doc: 'Sorts elements or characters, upper case before lower. A block compares two, returning -1, 0 or 1.',
  signatures: [
    signature([T.array(), optionalBlock(2)], T.array(), (_call, items, lambda) => sortedBy(items, lambda)),
    signature([T.string, optionalBlock(2)], T.string, (_call, text, lambda) => joined(sortedBy([...text], lambda), '')),
  ],
});

export const collectionFunctions = [length, size, empty, keys, values, flatten, join, unique, sort];
