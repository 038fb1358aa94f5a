import { Hash } from '../hash.ts';
import { compareText, foldCase } from '../text/characters.ts';
import { Float, isArray, isNumeric, RichValue, type Value } from '../value.ts';
import { DataType } from './data-type.ts';

type Equality = (left: Value, right: Value) => boolean;

function order(left: number | bigint, right: number | bigint): number | undefined {
  return left < right ? -1 : left > right ? 1 : left >= right ? 0 : undefined;
}

const plain = (value: Float | number | bigint): number | bigint => (value instanceof Float ? value.value : value);

/** What the two equalities share: `1` is `1.0`, and containers are compared with `inner`. */
function equalsWith(left: Value, right: Value, inner: Equality): boolean {
  if (isNumeric(left)) return compare(left, right) === 0;
  if (isArray(left)) {
    return isArray(right) && left.length === right.length && left.every((item, index) => inner(item, right[index]!));
  }
  if (left instanceof Hash) {
    if (!(right instanceof Hash) || left.size !== right.size) return false;
    for (const [key, item] of left) {
      // Puppet's `==` takes a missing key for undef.
      const other = right.get(key);
      if (other === undefined ? item !== null || inner === strictEquals : !inner(item, other)) return false;
    }
    return true;
  }
  if (!(left instanceof RichValue)) return false;
  if (isNumeric(right)) return left.compareTo(right) === 0;
  return right instanceof RichValue && left.typeName === right.typeName && left.identity === right.identity;
}

function equalsIgnoringCase(left: Value, right: Value): boolean {
  if (left === right) return true;
  if (left === null || typeof left === 'boolean') return false;
  if (typeof left !== 'string') return equalsWith(left, right, equalsIgnoringCase);
  if (typeof right !== 'string' || left.length !== right.length) return false;
  for (let at = 0; at < left.length; at++) {
    const unit = left.charCodeAt(at);
    const difference = unit ^ right.charCodeAt(at);
    if (difference !== 0 && (difference !== 0x20 || (unit | 0x20) < 0x61 || (unit | 0x20) > 0x7a)) return false;
  }
  return true;
}

/** Puppet's `==`: strings ignore the case of A to Z, and two types are equal when each accepts the other. */
export function equals(left: Value, right: Value): boolean {
  if (equalsIgnoringCase(left, right)) return true;
  return (
    left instanceof DataType &&
    right instanceof DataType &&
    left.isAssignableFrom(right) &&
    right.isAssignableFrom(left)
  );
}

/** Ruby's `==`: case matters, though `1` is still `1.0`. For Ruby's `eql?`, compare `identityOf` each value. */
export function strictEquals(left: Value, right: Value): boolean {
  return left === right || (typeof left !== 'string' && equalsWith(left, right, strictEquals));
}

/**
 * The order behind Puppet's `<` and `>`: -1, 0 or 1, or undefined for values that have none.
 * Types are ordered only in part, by `isAssignableFrom`, so they have none here.
 */
export function compare(left: Value, right: Value): number | undefined {
  if (typeof left === 'string') {
    return typeof right === 'string' ? compareText(foldCase(left), foldCase(right)) : undefined;
  }
  if (left instanceof RichValue) return left.compareTo(right);
  if (!isNumeric(left)) return undefined;
  if (isNumeric(right)) return order(plain(left), plain(right));
  const reversed = right instanceof RichValue ? right.compareTo(left) : undefined;
  return reversed && -reversed;
}
