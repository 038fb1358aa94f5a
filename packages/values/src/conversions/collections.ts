/** `new` for Array and Hash. */
import { problem } from '../diagnostics/diagnostic.ts';
import { Hash } from '../hash.ts';
import { VALUE_LIMITS } from '../limits.ts';
import { Binary } from '../rich/binary.ts';
import { BooleanType } from '../types/basic.ts';
import { T } from '../types/builders.ts';
import { iterate } from '../types/wrappers.ts';
import { isArray, type Value } from '../value.ts';
import { cannotConvert, positional, type Constructor } from './constructor.ts';

function elementsOf(from: Value, typeName: string): readonly Value[] {
  if (isArray(from)) return from;
  const iterable = from instanceof Binary ? from.bytes : iterate(from);
  if (iterable === undefined) throw cannotConvert(from, typeName);
  const elements: Value[] = [];
  for (const element of iterable) {
    if (elements.push(element) > VALUE_LIMITS.elements) {
      throw problem('too-large', `${typeName}.new makes at most ${VALUE_LIMITS.elements} elements`);
    }
  }
  return elements;
}

export const arrayConstructors = (): Constructor[] => [
  positional([T.variant(T.iterable, T.binary)], [new BooleanType(false)], (from) => elementsOf(from, 'Array')),
  positional([T.any, new BooleanType(true)], [], (from) => (isArray(from) ? from : [from])),
];

function pairUp(from: Value): Hash {
  if (from instanceof Hash) return from;
  const flat = elementsOf(from, 'Hash');
  if (flat.length % 2 !== 0) throw problem('invalid-conversion', 'Hash.new got an odd number of keys and values');
  const hash = new Hash();
  for (let at = 0; at < flat.length; at += 2) hash.set(flat[at]!, flat[at + 1]!);
  return hash;
}

const arraysAsHashes = (value: Value): Value =>
  isArray(value) ? new Hash(value.map((item, index) => [index, arraysAsHashes(item)])) : value;

/** A copy of `tree` with `value` at `path`. */
function withValueAt(tree: Value | undefined, [key, ...rest]: readonly Value[], value: Value): Value {
  if (key === undefined) return value;
  if (isArray(tree) && typeof key === 'number' && key >= 0 && key <= tree.length) {
    return tree.toSpliced(key, 1, withValueAt(tree[key], rest, value));
  }
  if (tree !== undefined && !(tree instanceof Hash)) throw cannotConvert(tree, 'a branch of a tree');
  return (tree?.copy() ?? new Hash()).set(key, withValueAt(tree?.get(key), rest, value));
}

/** Builds a hash from the `[path, value]` pairs that `tree_each` yields. */
function fromTree(entries: readonly (readonly [readonly Value[], Value])[], onlyHashes: boolean): Value {
  return entries.reduce<Value>((tree, [path, value]) => {
    if (path.length > 0) return withValueAt(tree, path, onlyHashes ? arraysAsHashes(value) : value);
    return (tree as Hash).merge(isArray(value) ? new Hash(value.entries()) : pairUp(value));
  }, new Hash());
}

export const hashConstructors = (): Constructor[] => [
  positional([T.array(T.tuple(T.array(), T.any), 1), T.enum('tree', 'hash_tree')], [], (entries, option) =>
    fromTree(entries, option === 'hash_tree'),
  ),
  positional([T.array(T.tuple(T.any, T.any), 1)], [], (entries) => new Hash(entries)),
  positional([T.any], [], pairUp),
];
