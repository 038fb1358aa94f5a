/** The `deep` merge. Sites depend on the exact results of Ruby's deep_merge gem, so its accidents are kept. */
import { Hash, isArray, isTruthy, Regexp, type Value } from '@bunraku/values';
import { distinct, sorted } from '../runtime/ruby-order.ts';

export interface DeepOptions {
  readonly knockoutPrefix: string | undefined;
  readonly sortArrays: boolean;
  readonly mergeHashArrays: boolean;
}

const allHashes = (items: readonly Value[]): boolean => items.every((item) => item instanceof Hash);

export class DeepMerge {
  /** Knockouts that found nothing to remove. */
  readonly idle = new Set<string>();
  /** The prefix is a regular expression. */
  private readonly prefix: Regexp | undefined;

  constructor(private readonly options: DeepOptions) {
    this.prefix = options.knockoutPrefix === undefined ? undefined : Regexp.of(`^${options.knockoutPrefix}`);
  }

  merge(high: Value, low: Value): Value {
    if (high === null) return low;
    if (!isTruthy(low)) return high;
    if (high instanceof Hash) return low instanceof Hash ? this.hashes(high, low) : this.hashOverOther(high, low);
    if (!isArray(high)) return this.isKnockout(high) ? '' : high;
    return isArray(low) ? this.arrays(high, low) : high.filter((item) => !this.isKnockout(item));
  }

  /** Notes the knockouts that are still in a finished value: as keys, or in an array that met no other. */
  noteLeftovers(value: Value): void {
    if (!this.prefix || !(isArray(value) || value instanceof Hash)) return;
    for (const name of isArray(value) ? value : value.keys()) if (this.isKnockout(name)) this.idle.add(name as string);
    for (const item of value.values()) this.noteLeftovers(item);
  }

  private isKnockout(value: Value): boolean {
    return typeof value === 'string' && this.prefix !== undefined && this.prefix.test(value);
  }

  private targetOf(knockout: string): string {
    const { index, 0: marker } = this.prefix!.match(knockout)!;
    return knockout.slice(0, index) + knockout.slice(index + marker.length);
  }

  private hashes(high: Hash, low: Hash): Hash {
    const result = low.copy();
    for (const [key, item] of high) {
      const under = low.get(key) ?? null;
      if (isTruthy(under)) result.set(key, this.merge(item, under));
      else result.set(key, isArray(item) ? this.arrays(item, item) : this.withItself(item));
    }
    return result;
  }

  private hashOverOther(high: Hash, low: Value): Value {
    if (high.size === 0) return low;
    return new Hash([...high].map(([key, item], index) => [key, index === 0 ? item : this.withItself(item)]));
  }

  private arrays(high: readonly Value[], low: readonly Value[]): Value {
    const { knockoutPrefix } = this.options;
    let kept = knockoutPrefix !== undefined && high.includes(knockoutPrefix) ? [] : low;
    const added = high.filter((item) => {
      if (!this.isKnockout(item)) return true;
      const target = this.targetOf(item as string);
      if (item !== knockoutPrefix && !low.includes(target)) this.idle.add(item as string);
      kept = kept.filter((other) => other !== target && other !== item);
      return false;
    });
    if (!this.options.mergeHashArrays || !allHashes(added) || !allHashes(kept)) {
      return this.ordered(distinct([...kept, ...added]));
    }
    const paired = kept.map((item, index) =>
      high === low ? this.withItself(item) : this.merge(added[index] ?? Hash.EMPTY, item),
    );
    return this.ordered([...paired, ...added.slice(kept.length)]);
  }

  /** What only the higher level has is merged with itself, which drops duplicates and spends its knockouts. */
  private withItself(value: Value): Value {
    if (value instanceof Hash) return new Hash([...value].map(([key, item]) => [key, this.withItself(item)]));
    if (!isArray(value)) return this.isKnockout(value) ? '' : value;
    const items = this.prefix ? this.knockOutInPlace(value) : value;
    const isPaired = this.options.mergeHashArrays && allHashes(items);
    return this.ordered(isPaired ? items.map((item) => this.withItself(item)) : distinct(items));
  }

  /** The gem deletes from the array that it is walking, so each knockout also takes an innocent neighbour. */
  private knockOutInPlace(original: readonly Value[]): Value[] {
    if (original.includes(this.options.knockoutPrefix!)) return [];
    let items = [...original];
    let [read, written] = [0, 0];
    for (; read < items.length; read++) {
      const item = items[read]!;
      if (this.isKnockout(item)) {
        const target = this.targetOf(item as string);
        this.idle.add(item as string);
        items = items.filter((other) => other !== target && other !== item);
      } else items[written++] = item;
    }
    return [...items.slice(0, written), ...items.slice(read)];
  }

  private ordered(items: readonly Value[]): readonly Value[] {
    return this.options.sortArrays ? sorted(items) : items;
  }
}
