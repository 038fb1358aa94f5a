/** A lookup as the functions and the command ask for one: several names, a type and a default. */
import {
  describeMismatch,
  didYouMean,
  problem,
  type DataType,
  type DiagnosticError,
  type Hash,
  type Value,
} from '@bunraku/values';
import type { Call } from '../call.ts';
import { hieraOf } from './hiera.ts';
import { moduleOf, parseKey } from './key.ts';
import { atCall, Search, type SearchSettings } from './search.ts';
import type { TraceStep } from './trace.ts';

export interface Query extends SearchSettings {
  readonly names: readonly string[];
  readonly type?: DataType | undefined;
  /** Undef leaves it to `lookup_options`. */
  readonly merge: Value;
  /** Gives the default. */
  readonly otherwise?: (() => Value) | undefined;
}

const listed = (names: readonly string[]): string => names.map((name) => `'${name}'`).join(', ');

function answer(call: Call, query: Query): Value | undefined {
  let found: Value | undefined;
  try {
    found = new Search(call, query).first(query.names, query.merge);
  } catch (error) {
    throw atCall(error, call);
  }
  const value = found === undefined ? query.otherwise?.() : found;
  if (value === undefined || !query.type || query.type.isInstance(value)) return value;
  const subject = `The ${found === undefined ? 'default' : 'found'} value of ${listed(query.names)}`;
  throw problem('type-mismatch', `${subject} has the wrong type: ${describeMismatch(query.type, value)}`);
}

export function keyNotFound(call: Call, names: readonly string[]): DiagnosticError {
  const [first = ''] = names;
  const { layers } = hieraOf(call.compilation).layers.stackFor(moduleOf(first));
  const sources = layers.flatMap((layer) => layer?.levels(call) ?? []).flatMap((level) => level.sources);
  const keys = sources.flatMap(({ file }) => [...(file?.data.keys() ?? [])]).filter((key) => typeof key === 'string');
  return problem('key-not-found', `Hiera has no value for ${names.length === 1 ? '' : 'any of '}${listed(names)}`, {
    hint: didYouMean(first, keys),
  });
}

export function lookUp(call: Call, query: Query): Value {
  const value = answer(call, query);
  if (value === undefined) throw keyNotFound(call, query.names);
  return value;
}

/** The value, undefined if there is none, and each step that led to it. */
export function explainLookup(call: Call, query: Query): { value: Value | undefined; steps: TraceStep[] } {
  const steps: TraceStep[] = [];
  return { value: hieraOf(call.compilation).tracing(steps, () => answer(call, query)), steps };
}

/** The entry of `lookup_options` that applies to a key. */
export function lookupOptionsFor(call: Call, name: string): Hash {
  const { module, root } = parseKey(name);
  return new Search(call).optionsFor(module).forKey(root);
}
