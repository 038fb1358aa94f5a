import { Hash } from '../hash.ts';
import { Binary } from '../rich/binary.ts';
import { Sensitive } from '../rich/sensitive.ts';
import { bytesOf, holdsBytes } from '../text/bytes.ts';
import { Deferred } from '../types/deferred.ts';
import { isArray, type Value } from '../value.ts';

function someHoldsBytes(value: Value): boolean {
  if (typeof value !== 'object') return typeof value === 'string' && holdsBytes(value);
  if (isArray(value)) return value.some(someHoldsBytes);
  if (value instanceof Sensitive) return someHoldsBytes(value.value);
  if (value instanceof Deferred) return someHoldsBytes(value.args);
  if (value instanceof Hash) for (const item of value.values()) if (someHoldsBytes(item)) return true;
  return false;
}

/** The value as a catalog carries it, in which a string that is not text is a Binary. */
export function bytesAsBinary(value: Value): Value {
  if (!someHoldsBytes(value)) return value;
  if (typeof value === 'string') return new Binary(bytesOf(value));
  if (isArray(value)) return value.map(bytesAsBinary);
  if (value instanceof Sensitive) return new Sensitive(bytesAsBinary(value.value));
  if (value instanceof Deferred) return new Deferred(value.name, value.args.map(bytesAsBinary));
  return new Hash(Array.from(value as Hash, ([key, item]) => [key, bytesAsBinary(item)]));
}
