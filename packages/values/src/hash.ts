import { Float, isArray, type Value } from './value.ts';

/** Text that two values share exactly when they are the same hash key: case matters, and `1` is not `1.0`. */
export function identityOf(value: Value): string {
  if (typeof value === 'string') return `s${value.length}:${value}`;
  if (typeof value !== 'object' || value === null) return `${value};`;
  if (isArray(value)) return `[${value.map(identityOf).join('')}]`;
  if (value instanceof Float) return `f${value.value};`;
  if (value instanceof Hash) {
    const entries = Array.from(value, ([key, item]) => identityOf(key) + identityOf(item));
    return `{${entries.sort().join('')}}`;
  }
  return `${value.typeName}(${identityOf(value.identity)})`;
}

/** An ordered map that takes any value as a key. Call `set` and `delete` only while building one. */
export class Hash {
  static readonly EMPTY = new Hash();

  private readonly map = new Map<Value, Value>();
  /** A Map compares objects by address, so equal compound keys are all replaced by the first one seen. */
  private compoundKeys: Map<string, Value> | undefined = undefined;

  constructor(entries?: Iterable<readonly [Value, Value]>) {
    if (entries) for (const [key, value] of entries) this.set(key, value);
  }

  /** For keys written in our own source. JavaScript reorders keys that look like integers. */
  static of(fields: Readonly<Record<string, Value | undefined>>): Hash {
    const hash = new Hash();
    for (const [key, value] of Object.entries(fields)) if (value !== undefined) hash.map.set(key, value);
    return hash;
  }

  get size(): number {
    return this.map.size;
  }

  get(key: Value): Value | undefined {
    return this.map.get(typeof key === 'object' && key !== null ? this.stored(key) : key);
  }

  has(key: Value): boolean {
    return this.get(key) !== undefined;
  }

  set(key: Value, value: Value): this {
    if (typeof key !== 'object' || key === null) {
      this.map.set(key, value);
      return this;
    }
    const identity = identityOf(key);
    this.compoundKeys ??= new Map();
    const stored = this.compoundKeys.get(identity) ?? key;
    this.compoundKeys.set(identity, stored);
    this.map.set(stored, value);
    return this;
  }

  delete(key: Value): boolean {
    if (typeof key !== 'object' || key === null) return this.map.delete(key);
    const stored = this.stored(key);
    this.compoundKeys?.delete(identityOf(key));
    return this.map.delete(stored);
  }

  keys(): MapIterator<Value> {
    return this.map.keys();
  }

  values(): MapIterator<Value> {
    return this.map.values();
  }

  forEach(visit: (value: Value, key: Value) => void): void {
    this.map.forEach(visit);
  }

  [Symbol.iterator](): MapIterator<[Value, Value]> {
    return this.map.entries();
  }

  copy(): Hash {
    return new Hash().absorb(this);
  }

  /** A new hash in which `other` wins; keys keep their first position. */
  merge(other: Hash): Hash {
    return this.copy().absorb(other);
  }

  private absorb(other: Hash): this {
    other.map.forEach((value, key) => this.set(key, value));
    return this;
  }

  private stored(key: Value): Value {
    return this.compoundKeys?.get(identityOf(key)) ?? key;
  }
}
