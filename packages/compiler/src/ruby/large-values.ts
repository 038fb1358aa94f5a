/** A large array or hash that a compile hands to Ruby again and again crosses only twice. */
import { Hash, isArray, RichValue, type Value } from '@bunraku/values';
import type { CodeSource } from './code-source.ts';

export const LARGE_ELEMENTS = 200;

/** Stands for a value that Ruby fetches by number, unless it still has it. */
export class Kept extends RichValue {
  constructor(
    readonly number: number,
    readonly value: Value,
  ) {
    super();
  }

  get typeName(): string {
    return 'Runtime';
  }

  get identity(): string {
    return String(this.number);
  }

  toString(): string {
    return 'a large value';
  }
}

/** Stops counting once `budget` is spent. */
function budgetAfter(value: Value, budget: number): number {
  let left = budget - 1;
  if (typeof value !== 'object') return left;
  for (const item of isArray(value) ? value : value instanceof Hash ? value.values() : []) {
    if ((left = budgetAfter(item, left)) < 0) break;
  }
  return left;
}

export class LargeValues {
  /** Null for one that has been sent once. */
  private readonly seen = new WeakMap<object, Kept | null>();
  private readonly kept: Value[] = [];

  share(value: Value, reader?: CodeSource): Value {
    if (typeof value !== 'object' || value === null) return value;
    let kept = this.seen.get(value);
    if (kept === undefined) {
      if (budgetAfter(value, LARGE_ELEMENTS) < 0) this.seen.set(value, null);
      return value;
    }
    // YAML shows which parts of its input are one object, and that holds only within one message.
    if (reader?.writesYaml) return value;
    if (!kept) this.seen.set(value, (kept = new Kept(this.kept.push(value) - 1, value)));
    return kept;
  }

  numbered(number: number): Value {
    return this.kept[number]!;
  }
}
