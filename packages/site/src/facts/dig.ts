import { Hash, isArray, type Value } from '@bunraku/values';

/** The fact of that name, or else at that dotted path. */
export function dig(facts: Hash, path: string): Value | undefined {
  let value: Value | undefined = facts;
  for (const key of facts.has(path) ? [path] : path.split('.')) {
    value = value instanceof Hash ? value.get(key) : isArray(value) ? value[Number(key)] : undefined;
  }
  return value;
}
