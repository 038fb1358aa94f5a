import { DEFAULT, Float, isInteger, isNumeric, toDouble, type Integer, type Numeric, type Value } from '../value.ts';
import { Bounds } from './bounds.ts';
import { DataType } from './data-type.ts';
import { badParameter, countedParameters } from './parameters.ts';

/** A type whose instances lie between two bounds. */
export abstract class RangedType<Instance extends Value = Value> extends DataType<Instance> {
  constructor(readonly bounds = Bounds.ALL) {
    super();
  }

  abstract within(bounds: Bounds): RangedType<Instance>;

  /** Turns a bound into the value that a manifest would write for it. */
  abstract boundValue(bound: Integer): Value;

  protected abstract readBound(given: Value): Integer;

  accepts(other: DataType): boolean {
    return other instanceof RangedType && other.name === this.name && this.bounds.covers(other.bounds);
  }

  override get parameters(): readonly Value[] {
    return this.bounds.toParameters((bound) => this.boundValue(bound));
  }

  override parameterize(args: readonly Value[]): RangedType<Instance> {
    const [min = DEFAULT, max = DEFAULT] = countedParameters(this, args, 1, 2);
    return this.within(
      new Bounds(min === DEFAULT ? -Infinity : this.readBound(min), max === DEFAULT ? Infinity : this.readBound(max)),
    );
  }

  override generalize(): DataType {
    return this.within(Bounds.ALL);
  }
}

export class IntegerType extends RangedType<Integer> {
  readonly name = 'Integer';

  isInstance(value: Value): boolean {
    return (typeof value === 'number' || typeof value === 'bigint') && this.bounds.includes(value);
  }

  within(bounds: Bounds): IntegerType {
    return new IntegerType(bounds);
  }

  boundValue(bound: Integer): Value {
    return bound;
  }

  protected readBound(given: Value): Integer {
    if (isInteger(given)) return given;
    throw badParameter(this, 'an Integer or default', given);
  }

  override get iterates(): DataType {
    return INTEGER;
  }
}

export class FloatType extends RangedType<Float> {
  readonly name = 'Float';

  isInstance(value: Value): boolean {
    return value instanceof Float && this.bounds.includes(value.value);
  }

  within(bounds: Bounds): FloatType {
    return new FloatType(bounds);
  }

  boundValue(bound: Integer): Value {
    return new Float(Number(bound));
  }

  protected readBound(given: Value): number {
    if (isNumeric(given)) return toDouble(given);
    throw badParameter(this, 'a number or default', given);
  }
}

class NumericType extends DataType<Numeric> {
  readonly name = 'Numeric';

  isInstance(value: Value): boolean {
    return isNumeric(value);
  }

  accepts(other: DataType): boolean {
    return other === this || other instanceof IntegerType || other instanceof FloatType;
  }
}

export const INTEGER = new IntegerType();
export const FLOAT = new FloatType();
export const NUMERIC: DataType<Numeric> = new NumericType();

export const isBound = (given: Value | undefined): boolean => isInteger(given) || given === DEFAULT;

/** The size that trails a type's parameters: nothing, a minimum, a minimum and a maximum, or an Integer type. */
export function sizeParameters(type: DataType, given: readonly Value[]): Bounds | undefined {
  if (given.length === 0) return undefined;
  if (given.length === 1 && given[0] instanceof IntegerType) return given[0].bounds.asSize();
  const wrong = given.find((bound) => !isBound(bound));
  if (wrong !== undefined) throw badParameter(type, 'an Integer or default as its size', wrong);
  return INTEGER.parameterize(given).bounds.asSize();
}
