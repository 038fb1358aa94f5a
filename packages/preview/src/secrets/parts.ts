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

/** The texts that a value shows; bytes show as Base64. */
export const textsOf = (value: Value | undefined): string[] =>
  leavesOf(value).flatMap((leaf) => (typeof leaf === 'string' || leaf instanceof Binary ? leaf.toString() : []));

/** Those, and the ones that Sensitive values hide. */
export const allTextsOf = (value: Value | undefined): string[] =>
  leavesOf(value).flatMap((leaf) => (leaf instanceof Sensitive ? allTextsOf(leaf.value) : textsOf(leaf)));
