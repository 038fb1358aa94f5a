import { Hash } from '../hash.ts';
import { isArray, type Value } from '../value.ts';
import { alternativesOf } from './alias.ts';
import { UNDEF } from './basic.ts';
import type { Bounds } from './bounds.ts';
import { ArrayType, CollectionType, HashType, StructType, TupleType } from './collections.ts';
import { DataType, printLiteral, typeNameOf } from './data-type.ts';
import { UnresolvedType } from './foreign.ts';
import { describeActual, describeExpected, shorten } from './mismatch-wording.ts';
import { isStringType } from './strings.ts';
import { NotUndefType } from './unions.ts';

interface Mismatch {
  /** From the outside in: `index 2`, `entry 'port'`. */
  readonly path: readonly string[];
  readonly complaint: string;
}

/** Whether the value is the right kind of thing for the type, so that only its size or content can be wrong. */
function isSameKind(type: DataType, value: Value): boolean {
  if (typeof value === 'string') return isStringType(type);
  if (type instanceof ArrayType || type instanceof TupleType) return isArray(value);
  if (type instanceof HashType || type instanceof StructType) return value instanceof Hash;
  if (type instanceof CollectionType) return isArray(value) || value instanceof Hash;
  return type.name === typeNameOf(value);
}

function describeSizes({ min, max }: Bounds): string {
  if (min === max) return `${min}`;
  if (max === Infinity) return `at least ${min}`;
  return min === 0 ? `at most ${max}` : `between ${min} and ${max}`;
}

function inside(step: string, type: DataType, value: Value): Mismatch | undefined {
  if (type.isInstance(value)) return undefined;
  const { path, complaint } = find(type, value);
  return { path: [step, ...path], complaint };
}

function findInStruct(type: StructType, hash: Hash): Mismatch | undefined {
  for (const key of hash.keys()) {
    if (type.member(key)) continue;
    const known = type.members.map(({ name }) => `'${name}'`).join(', ');
    return { path: [], complaint: `unrecognized key ${printLiteral(key)} (known keys: ${shorten(known)})` };
  }
  for (const { name, type: expected, optional } of type.members) {
    const item = hash.get(name);
    if (item === undefined && !optional) return { path: [], complaint: `expects a value for key '${name}'` };
    const mismatch = item === undefined ? undefined : inside(`entry '${name}'`, expected, item);
    if (mismatch) return mismatch;
  }
  return undefined;
}

function findInCollection(type: CollectionType, value: readonly Value[] | Hash): Mismatch | undefined {
  if (type instanceof StructType) return findInStruct(type, value as Hash);
  const size = isArray(value) ? value.length : value.size;
  if (!type.sizes.includes(size)) {
    return { path: [], complaint: `expects size to be ${describeSizes(type.sizes)}, got ${size}` };
  }
  for (const [key, item] of isArray(value) ? value.entries() : value) {
    const mismatch =
      type instanceof HashType
        ? (inside(`key of entry ${printLiteral(key)}`, type.key, key) ??
          inside(`entry ${printLiteral(key)}`, type.value, item))
        : inside(
            `index ${key as number}`,
            type instanceof TupleType ? type.elementAt(key as number) : type.iterates,
            item,
          );
    if (mismatch) return mismatch;
  }
  return undefined;
}

/** The types that an instance may have, looking through aliases, Variant, Optional and NotUndef. */
const leavesOf = (type: DataType, seen = new Set<DataType>()): DataType[] =>
  alternativesOf(type, seen).flatMap((option) =>
    option instanceof NotUndefType && option.inner ? leavesOf(option.inner, seen) : [option],
  );

function find(type: DataType, value: Value): Mismatch {
  const leaves = leavesOf(type);
  const candidates = leaves.filter((option) => option !== UNDEF && isSameKind(option, value));
  if (isArray(value) || value instanceof Hash) {
    // Of several alternatives, the one that the value follows furthest is most likely the one that was meant.
    const [deepest] = candidates
      .flatMap((option) => findInCollection(option as CollectionType, value) ?? [])
      .sort((left, right) => right.path.length - left.path.length);
    if (deepest) return deepest;
  }
  const unresolved = leaves.find((option) => option instanceof UnresolvedType);
  if (unresolved) return { path: [], complaint: `references an unresolved type '${unresolved.missing}'` };
  const expected = describeExpected(type, candidates.length > 0);
  return { path: [], complaint: `expects ${expected}, got ${describeActual(value, candidates)}` };
}

/**
 * Why `value` is not an instance of `type`, worded to follow a subject: "entry 'ports' index 1 expects an Integer
 * value, got String". It points at the innermost wrong value and never looks inside a Sensitive one.
 */
export function describeMismatch(type: DataType, value: Value): string {
  const { path, complaint } = find(type, value);
  return [...path, complaint].join(' ');
}
