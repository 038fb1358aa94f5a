import { problem } from '../diagnostics/diagnostic.ts';
import { DEFAULT, type Integer, type Value } from '../value.ts';

/** A closed range of numbers, sizes or nanoseconds. An open end is an infinity. */
export class Bounds {
  static readonly ALL = new Bounds(-Infinity, Infinity);
  static readonly ANY_SIZE = new Bounds(0, Infinity);

  constructor(
    readonly min: Integer,
    readonly max: Integer = min,
  ) {
    if (min > max) throw problem('invalid-type-parameter', `A range's minimum (${min}) is above its maximum (${max})`);
  }

  get isFinite(): boolean {
    return this.min !== -Infinity && this.max !== Infinity;
  }

  includes(value: Integer): boolean {
    return value >= this.min && value <= this.max;
  }

  covers(other: Bounds): boolean {
    return this.min <= other.min && this.max >= other.max;
  }

  overlaps(other: Bounds): boolean {
    return this.min <= other.max && other.min <= this.max;
  }

  span(other: Bounds): Bounds {
    return new Bounds(this.min < other.min ? this.min : other.min, this.max > other.max ? this.max : other.max);
  }

  asSize(): Bounds {
    return this.min >= 0 ? this : new Bounds(0, this.max < 0 ? 0 : this.max);
  }

  /** As a type's parameters, with open ends left out where they can be. */
  toParameters(wrap: (bound: Integer) => Value = (bound) => bound): Value[] {
    const min = this.min === -Infinity ? DEFAULT : wrap(this.min);
    if (this.max !== Infinity) return [min, wrap(this.max)];
    return min === DEFAULT ? [] : [min];
  }
}
