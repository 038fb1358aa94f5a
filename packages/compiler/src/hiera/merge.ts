/** The ways to make one value of those that several levels hold. */
import {
  describeMismatch,
  didYouMean,
  flatten,
  Hash,
  isArray,
  problem,
  stringify,
  T,
  type DataType,
  type Value,
} from '@bunraku/values';
import { distinct } from '../runtime/ruby-order.ts';
import { DeepMerge } from './deep-merge.ts';

export interface Strategy {
  readonly name: string;
  /** Absent when the first value found is the answer. */
  readonly merge?: (high: Value, low: Value, key: string) => Value;
  /** Applied to the highest value where several places could have had one. */
  readonly prepare?: (value: Value) => Value;
  /** Applied where only one place could. */
  readonly single?: (value: Value) => Value;
  readonly deep?: DeepMerge;
}

function mergeable<Checked extends Value>(type: DataType<Checked>, value: Value, name: string, key: string): Checked {
  if (type.isInstance(value)) return value as Checked;
  throw problem('bad-merge', `The ${name} merge of '${key}' ${describeMismatch(type, value)}`);
}

const FIRST: Strategy = { name: 'first' };

const DATA_HASH = T.hash(T.string, T.data);

export const HASH: Strategy = {
  name: 'hash',
  merge: (high, low, key) => mergeable(DATA_HASH, low, 'hash', key).merge(mergeable(DATA_HASH, high, 'hash', key)),
};

const LIST_OR_SCALAR = T.variant(T.scalar, T.array(T.data));

const UNIQUE: Strategy = {
  name: 'unique',
  merge: (high, low, key) =>
    distinct(flatten([high, low].map((value) => mergeable(LIST_OR_SCALAR, value, 'unique', key)))),
  prepare: (value) => flatten(value),
  single: (value) => (isArray(value) ? distinct(value) : value),
};

const DEEP_OPTIONS: Readonly<Record<string, DataType>> = {
  knockout_prefix: T.optional(T.stringOfLength(1)),
  merge_debug: T.optional(T.boolean),
  merge_hash_arrays: T.optional(T.boolean),
  sort_merged_arrays: T.optional(T.boolean),
};

function deepStrategy(name: string, options: Hash): Strategy {
  const deep = new DeepMerge({
    knockoutPrefix: (options.get('knockout_prefix') as string | null) ?? undefined,
    sortArrays: options.get('sort_merged_arrays') === true,
    mergeHashArrays: options.get('merge_hash_arrays') === true,
  });
  const isReversed = name === 'reverse_deep';
  return { name, deep, merge: (high, low) => (isReversed ? deep.merge(low, high) : deep.merge(high, low)) };
}

function checkOptions(strategy: string, options: Hash, known: Readonly<Record<string, DataType>>): void {
  for (const [key, value] of options) {
    const name = stringify(key);
    if (name === 'strategy') continue;
    if (!Object.hasOwn(known, name)) {
      throw problem('bad-merge', `The ${strategy} merge has no option '${name}'`, {
        hint: didYouMean(name, Object.keys(known)),
      });
    }
    if (!known[name]!.isInstance(value)) {
      throw problem('bad-merge', `The merge option '${name}' ${describeMismatch(known[name]!, value)}`);
    }
  }
}

const SIMPLE_STRATEGIES = new Map([FIRST, HASH, UNIQUE].map((strategy) => [strategy.name, strategy]));
/** The last two are what Hiera 3's `deeper` and `deep` mean. */
const DEEP_STRATEGIES = ['deep', 'unconstrained_deep', 'reverse_deep'];

/** From a name, or a hash with `strategy` and options. The result serves one lookup. */
export function strategyFor(merge: Value): Strategy {
  if (merge === null || merge === false || merge === 'default') return FIRST;
  const options = merge instanceof Hash ? merge : Hash.EMPTY;
  const name = stringify(merge instanceof Hash ? (merge.get('strategy') ?? null) : merge);
  const simple = SIMPLE_STRATEGIES.get(name);
  if (!simple && !DEEP_STRATEGIES.includes(name)) {
    const message = name ? `Unknown merge strategy '${name}'` : "A merge given as a hash needs the key 'strategy'";
    throw problem('bad-merge', message, { hint: 'The strategies are first, unique, hash and deep.' });
  }
  checkOptions(name, options, simple ? {} : DEEP_OPTIONS);
  return simple ?? deepStrategy(name, options);
}

/** Asks each place in turn, highest first. Undefined when none has a value. */
export function combine<Place>(
  strategy: Strategy,
  key: string,
  places: readonly Place[],
  find: (place: Place) => Value | undefined,
): Value | undefined {
  let result: Value | undefined;
  for (const place of places) {
    const value = find(place);
    if (value === undefined) continue;
    if (!strategy.merge) return value;
    if (result !== undefined) result = strategy.merge(result, value, key);
    else result = (places.length === 1 ? strategy.single : strategy.prepare)?.(value) ?? value;
  }
  return result;
}
