import type { DataType } from '../types/data-type.ts';
import { RichValue, type Value } from '../value.ts';
import { serialOf } from './callable.ts';

/** A value of Puppet's type `Iterator`: what `reverse_each`, `step` and `tree_each` return without a lambda. */
export class Sequence extends RichValue {
  private cursor: Iterator<Value> | undefined;

  /** `ofEntries` says that the elements are a hash's `[key, value]` pairs. */
  constructor(
    readonly elementType: DataType | undefined,
    private readonly elements: () => Iterable<Value>,
    readonly ofEntries = false,
  ) {
    super();
  }

  get typeName(): string {
    return 'Iterator';
  }

  get identity(): string {
    return serialOf(this);
  }

  [Symbol.iterator](): Iterator<Value> {
    return this.elements()[Symbol.iterator]();
  }

  /** The elements that no earlier call has handed out. */
  remaining(): Iterable<Value> {
    const cursor = (this.cursor ??= this[Symbol.iterator]());
    return { [Symbol.iterator]: () => ({ next: () => cursor.next() }) };
  }

  toString(): string {
    return this.elementType ? `Iterator[${this.elementType.generalize().toString()}]-Value` : 'Iterator-Value';
  }
}
