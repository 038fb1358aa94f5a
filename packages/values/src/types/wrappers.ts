/** Type, Sensitive and Iterator. */
import { Hash } from '../hash.ts';
import { Sensitive } from '../rich/sensitive.ts';
import { Sequence } from '../rich/sequence.ts';
import { integer, isArray, type Integer, type Value } from '../value.ts';
import { ANY } from './basic.ts';
import { DataType } from './data-type.ts';
import { IntegerType } from './numbers.ts';
import { EnumType } from './strings.ts';
import { WrapperType } from './unions.ts';

export class TypeType extends WrapperType<DataType> {
  readonly name = 'Type';

  protected around(inner: DataType): DataType {
    return new TypeType(inner);
  }

  isInstance(value: Value): boolean {
    return value instanceof DataType && (!this.inner || this.inner.isAssignableFrom(value));
  }

  accepts(other: DataType): boolean {
    return other instanceof TypeType && (!this.inner || (!!other.inner && this.inner.isAssignableFrom(other.inner)));
  }

  override get iterates(): DataType | undefined {
    return this.inner && iterate(this.inner) ? this.inner : undefined;
  }
}

export class SensitiveType extends WrapperType<Sensitive> {
  readonly name = 'Sensitive';

  /** The inner type is generalized, so that a type check cannot be used to guess at a secret. */
  constructor(inner: DataType = ANY) {
    super(inner === ANY ? undefined : inner.generalize());
  }

  protected around(inner: DataType): DataType {
    return new SensitiveType(inner);
  }

  isInstance(value: Value): boolean {
    return value instanceof Sensitive && (!this.inner || this.inner.isInstance(value.value));
  }

  accepts(other: DataType): boolean {
    return other instanceof SensitiveType && (!this.inner || this.inner.isAssignableFrom(other.inner ?? ANY));
  }
}

export class IteratorType extends WrapperType<Sequence> {
  readonly name = 'Iterator';

  protected around(inner: DataType): DataType {
    return new IteratorType(inner);
  }

  isInstance(value: Value): boolean {
    return value instanceof Sequence && (!this.inner || this.inner.isAssignableFrom(value.elementType ?? ANY));
  }

  accepts(other: DataType): boolean {
    return other instanceof IteratorType && (!this.inner || this.inner.isAssignableFrom(other.iterates));
  }

  override get iterates(): DataType {
    return this.inner ?? ANY;
  }
}

function* count(first: Integer, last: Integer): Generator<Integer> {
  if (typeof first === 'number' && typeof last === 'number') for (let next = first; next <= last; next++) yield next;
  else for (let next = BigInt(first); next <= last; next++) yield integer(next);
}

/**
 * The elements of an iterable value, or undefined for any other: a hash gives `[key, value]` pairs, a string its
 * characters, the integer n counts from 0 to n - 1, and an Enum or a finite Integer type gives its instances.
 */
export function iterate(value: Value): Iterable<Value> | undefined {
  if (isArray(value) || typeof value === 'string' || value instanceof Hash || value instanceof Sequence) return value;
  if (typeof value === 'number') return value >= 0 ? count(0, value - 1) : undefined;
  if (typeof value === 'bigint') return value >= 0 ? count(0, value - 1n) : undefined;
  const type = value instanceof DataType ? value.resolved : undefined;
  if (type instanceof EnumType) return type.values;
  return type instanceof IntegerType && type.bounds.isFinite ? count(type.bounds.min, type.bounds.max) : undefined;
}
