import { Binary, Deferred, Hash, isArray, Sensitive, type Value } from '@bunraku/values';

/** What a value directly holds, a hash's keys too. A Sensitive value is not opened. */
export function contentsOf(value: Value | undefined): readonly Value[] | undefined {
  if (isArray(value)) return value;
  if (value instanceof Hash) return [...value.keys(), ...value.values()];
  return value instanceof Deferred ? value.args : undefined;
}

/** Everything in a value that is no collection. */
export function leavesOf(value: Value | undefined): Value[] {
  return contentsOf(value)?.flatMap(leavesOf) ?? (value === undefined ? [] : [value]);
}

function anyHoldsSensitive(values: Iterable<Value>): boolean {
  for (const value of values) if (typeof value === 'object' && holdsSensitive(value)) return true;
  return false;
}

/** Whether one is among its leaves. This copies nothing, since every value of a catalog is asked. */
export function holdsSensitive(value: Value | undefined): boolean {
  if (typeof value !== 'object') return false;
  if (isArray(value)) return anyHoldsSensitive(value);
  if (value instanceof Hash) return anyHoldsSensitive(value.values()) || anyHoldsSensitive(value.keys());
  return value instanceof Deferred ? anyHoldsSensitive(value.args) : value instanceof Sensitive;
}

/** The texts that a value shows; bytes show as Base64. */
export const textsOf = (value: Value | undefined): string[] =>
  leavesOf(value).flatMap((leaf) => (typeof leaf === 'string' || leaf instanceof Binary ? leaf.toString() : []));

/** Those, and the ones that Sensitive values hide. */
export const allTextsOf = (value: Value | undefined): string[] =>
  leavesOf(value).flatMap((leaf) => (leaf instanceof Sensitive ? allTextsOf(leaf.value) : textsOf(leaf)));
