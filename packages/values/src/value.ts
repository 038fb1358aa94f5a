import type { Hash } from './hash.ts';
import { limitExceeded, VALUE_LIMITS } from './limits.ts';

/**
 * A Puppet value.
 *
 * - `null` is `undef`. JavaScript's `undefined` is never a value: it means "absent".
 * - An Integer is a `number` while it is a safe integer and a `bigint` only beyond, so `===` compares integers.
 *   Build one with `integer()` wherever the size is not known.
 * - A Float is boxed, which keeps `1.0` apart from `1` and leaves the common integer unboxed.
 * - Arrays and hashes are never changed once another part of the program can see them.
 */
export type Value = null | boolean | string | Integer | Float | readonly Value[] | Hash | RichValue;

export type Integer = number | bigint;
export type Numeric = Integer | Float;

export const MAX_INTEGER = 2n ** 63n - 1n;
export const MIN_INTEGER = -(2n ** 63n);

const MAX_SAFE = BigInt(Number.MAX_SAFE_INTEGER);

export class Float {
  // Makes the class nominal, so that other objects with a `value` are not taken for it.
  declare protected readonly isFloat: true;

  constructor(readonly value: number) {}
}

/** Every value that JSON has no plain form for: types, Sensitive, Deferred, Regexp, Timestamp and the rest. */
export abstract class RichValue {
  /** The name of the value's data type, such as `Sensitive`, or `Type` for a type. */
  abstract get typeName(): string;

  /** Text that two values of one `typeName` share exactly when they are the same hash key. */
  abstract get identity(): string;

  /** What string interpolation shows. */
  abstract toString(): string;

  /** True of an object that a catalog can carry only as its text, and that is more than that text. */
  get losesItsType(): boolean {
    return false;
  }

  /** -1, 0 or 1 for the values that have an order; undefined when this one cannot be compared with `other`. */
  compareTo(_other: Value): number | undefined {
    return undefined;
  }

  /** What `$value.name` reads; undefined when the value has no such attribute. */
  attribute(_name: string): Value | undefined {
    return undefined;
  }
}

class Default extends RichValue {
  get typeName(): string {
    return 'Default';
  }

  get identity(): string {
    return '';
  }

  toString(): string {
    return 'default';
  }
}

/** The literal `default`. */
export const DEFAULT: RichValue = new Default();

/** The one representation of an integer of any size. */
export function integer(value: bigint): Integer {
  return value >= -MAX_SAFE && value <= MAX_SAFE ? Number(value) : value;
}

export const isInteger = (value: Value | undefined): value is Integer =>
  typeof value === 'number' || typeof value === 'bigint';

export const isNumeric = (value: Value | undefined): value is Numeric => isInteger(value) || value instanceof Float;

export const isArray = Array.isArray as (value: Value | undefined) => value is readonly Value[];

/** Only `undef` and `false` are false. */
export const isTruthy = (value: Value): boolean => value !== null && value !== false;

export const toDouble = (value: Numeric): number => (value instanceof Float ? value.value : Number(value));

/** The leaves of nested arrays, in order; any other value is its own single leaf. */
export function flatten(value: Value, leaves: Value[] = []): Value[] {
  if (isArray(value)) for (const item of value) flatten(item, leaves);
  else if (leaves.push(value) > VALUE_LIMITS.elements)
    throw limitExceeded('The length of an array', VALUE_LIMITS.elements);
  return leaves;
}
