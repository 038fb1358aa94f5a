/** The functions that read Hiera. */
import {
  flatten,
  Hash,
  isArray,
  problem,
  stringify,
  T,
  type Callable,
  type DataType,
  type Value,
} from '@bunraku/values';
import type { Call } from '../call.ts';
import { hieraOf } from '../hiera/hiera.ts';
import { lookUp } from '../hiera/lookup.ts';
import { block, defineFunction, optional, optionalBlock, signature, type BuiltinFunction } from '../runtime/define.ts';
import { warnDeprecated } from './logging.ts';

type Names = string | readonly string[];

const NAMES = T.variant(T.string, T.array(T.string));
const MERGE = T.variant(T.nonEmptyString, T.hash(T.string, T.scalar));
const OPTIONS = {
  value_type: T.optional(T.type),
  default_value: T.any,
  override: T.optional(T.hash(T.string)),
  default_values_hash: T.optional(T.hash(T.string)),
  merge: T.optional(MERGE),
};

const namesOf = (name: Names): readonly string[] => (typeof name === 'string' ? [name] : name);

function withOptions(call: Call, name: Names, options: Hash, lambda: Callable | undefined): Value {
  const fallback = options.get('default_value');
  return lookUp(call, {
    names: namesOf(name),
    type: (options.get('value_type') ?? undefined) as DataType | undefined,
    merge: options.get('merge') ?? null,
    overrides: (options.get('override') ?? undefined) as Hash | undefined,
    defaults: (options.get('default_values_hash') ?? undefined) as Hash | undefined,
    otherwise: lambda ? () => lambda.invoke([name]) : fallback === undefined ? undefined : () => fallback,
  });
}

const lookup = defineFunction('lookup', {
  doc: 'The value in [Hiera](hiera.md) of the first key that has one. The further arguments are its type, the merge and a default; a block gives the default for a key. Finding nothing, without a default, is an error.',
  signatures: [
    signature([NAMES, optional(T.type), optional(MERGE), optionalBlock(1)], T.any, (call, name, type, merge, lambda) =>
      lookUp(call, {
        names: namesOf(name),
        type,
        merge: merge ?? null,
        otherwise: lambda && (() => lambda.invoke([name])),
      }),
    ),
    signature([NAMES, T.optional(T.type), T.optional(MERGE), T.any], T.any, (call, name, type, merge, fallback) =>
      lookUp(call, { names: namesOf(name), type: type ?? undefined, merge, otherwise: () => fallback }),
    ),
    signature([NAMES, T.struct(OPTIONS), optionalBlock(1)], T.any, withOptions),
    signature([T.struct({ name: NAMES, ...OPTIONS }), optionalBlock(1)], T.any, (call, options, lambda) =>
      withOptions(call, options.get('name') as Names, options, lambda),
    ),
  ],
});

/** Without a version 5 `hiera.yaml` in the environment, Hiera 3's functions see the global layer alone. */
function hiera3Lookup(
  call: Call,
  key: string,
  merge: string,
  otherwise: (() => Value) | undefined,
  firstPaths: Value,
): Value {
  const { global, environment } = hieraOf(call.compilation).layers;
  const isVersion3 = global?.config.version === 3;
  const extra = isVersion3 && firstPaths !== null ? flatten(firstPaths).map(stringify) : [];
  const top = extra.length > 0 ? global!.withFirstPaths(extra) : global;
  const isGlobalOnly = environment?.config.version !== 5;
  return lookUp(call, {
    names: [key],
    merge,
    otherwise,
    global: top && { layer: top, isAlone: isGlobalOnly, merge: merge === 'hash' ? top.config.hashMerge : undefined },
  });
}

function hiera3Function(
  name: string,
  doc: string,
  merge: string,
  finish = (_call: Call, value: Value): Value => value,
): BuiltinFunction {
  const run = (call: Call, key: string, otherwise?: () => Value, firstPaths: Value = null): Value => {
    warnDeprecated(call, `The function '${name}' is deprecated in favour of 'lookup'`);
    return finish(call, hiera3Lookup(call, key, merge, otherwise, firstPaths));
  };
  const positional = (call: Call, key: string, fallback?: Value, firstPaths?: Value): Value =>
    run(call, key, fallback === undefined ? undefined : () => fallback, firstPaths);
  return defineFunction(name, {
    doc: `${doc} Deprecated. The arguments are the key, a default unless a block gives it, and a level to put first in a version 3 hierarchy.`,
    signatures: [
      signature([T.string, optional(T.any), optional(T.any)], T.any, positional),
      signature([T.string, optional(T.any), block(1)], T.any, (call, key, firstPaths, lambda) =>
        run(call, key, () => lambda.invoke([key]), firstPaths),
      ),
      signature([T.array(T.any, 1, 3)], T.any, (call, [key, fallback, firstPaths]) => {
        if (typeof key === 'string') return positional(call, key, fallback, firstPaths);
        throw problem('argument-mismatch', `'${name}' expects a String as the key`);
      }),
    ],
  });
}

function includeAll(call: Call, classes: Value): Value {
  if (classes === null) throw problem('key-not-found', "'hiera_include' found undef where it expects classes");
  return classes === '' || (isArray(classes) && classes.length === 0)
    ? null
    : call.scope.callFunction('include', [classes], call.span);
}

export const lookupFunctions = [
  lookup,
  hiera3Function('hiera', 'The first value of a key.', 'first'),
  hiera3Function('hiera_array', 'The `unique` merge of a key.', 'unique'),
  hiera3Function('hiera_hash', 'The `hash` merge of a key.', 'hash'),
  hiera3Function('hiera_include', 'Includes the classes in the `unique` merge of a key.', 'unique', includeAll),
];
