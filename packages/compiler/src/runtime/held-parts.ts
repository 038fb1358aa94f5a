import { Hash, isArray, Sensitive, type Value } from '@bunraku/values';

/** The values of a collection, and the one that a Sensitive hides. */
export function membersOf(value: Value): Iterable<Value> {
  if (isArray(value)) return value;
  return value instanceof Hash ? value.values() : value instanceof Sensitive ? [value.value] : [];
}

function gather(value: Value, parts: Set<Value>): Set<Value> {
  if (parts.has(value)) return parts;
  parts.add(value);
  for (const member of membersOf(value)) gather(member, parts);
  return parts;
}

const known = new WeakMap<object, ReadonlySet<Value>>();

/** A value and all that it holds at any depth. It is worked out once, so that a large value can be asked often. */
export function heldParts(value: Value & object): ReadonlySet<Value> {
  if (!known.has(value)) known.set(value, gather(value, new Set()));
  return known.get(value)!;
}
