import { RichValue, type Value } from '../value.ts';

const serials = new WeakMap<RichValue, number>();
let lastSerial = 0;

/** An identity for a value that equals nothing but itself. */
export function serialOf(value: RichValue): string {
  if (!serials.has(value)) serials.set(value, ++lastSerial);
  return String(serials.get(value));
}

/** A lambda, or anything else that a function can call back. */
export abstract class Callable extends RichValue {
  abstract readonly minArguments: number;
  /** Infinity when the last parameter captures the rest. */
  abstract readonly maxArguments: number;

  abstract invoke(args: readonly Value[]): Value;

  get typeName(): string {
    return 'Callable';
  }

  get identity(): string {
    return serialOf(this);
  }

  toString(): string {
    return 'Callable';
  }
}
