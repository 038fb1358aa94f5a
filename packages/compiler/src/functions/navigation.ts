/** Reaching into nested data. */
import { Hash, inspect, isArray, isInteger, problem, T, typeOf, type Callable, type Value } from '@bunraku/values';
import { splitKey } from '../hiera/key.ts';
import { defineFunction, optional, optionalBlock, repeated, signature } from '../runtime/define.ts';

function obstacle(code: string, message: string, details: Record<string, Value>, rescue: Callable | undefined): Value {
  if (!rescue) throw problem('cannot-dig', message);
  const attributes = Hash.of({ msg: message, kind: 'SLICE_ERROR', details: Hash.of(details), issue_code: code });
  return rescue.invoke([T.error.build(attributes)]);
}

/** Gives `fallback` for undef. A step that cannot be taken is an error, or else whatever `rescue` makes of one. */
function descend(data: Value, path: readonly Value[], fallback: Value = null, rescue?: Callable): Value {
  let current = data;
  for (const [depth, key] of path.entries()) {
    if (current === null || key === null) return fallback;
    if (current instanceof Hash) current = current.get(key) ?? null;
    else if (isArray(current) && isInteger(key)) current = current.at(Number(key)) ?? null;
    else {
      const inArray = isArray(current);
      const walked = path.slice(0, inArray ? depth + 1 : depth);
      const type = typeOf(inArray ? key : current, 'reduced');
      const lack = inArray ? 'requires an Integer index' : 'does not contain a Collection';
      const message = `The given data ${lack} at ${inspect(walked)}, got '${type.toString()}'`;
      const details = { walked_path: walked, [inArray ? 'index_type' : 'value_type']: type };
      return obstacle(inArray ? 'EXPECTED_INTEGER_INDEX' : 'EXPECTED_COLLECTION', message, details, rescue);
    }
  }
  return current ?? fallback;
}

const dig = defineFunction('dig', {
  doc: 'Follows keys and indexes into nested data. Undef as soon as one is missing.',
  signatures: [
    signature([T.optional(T.collection), repeated(T.any)], T.any, (_call, data, path) => descend(data, path)),
  ],
});

function navigate(data: Value, dotted: string, fallback: Value = null, rescue?: Callable): Value {
  if (data === null || dotted === '') return data ?? fallback;
  // Only what lies deeper can be rescued.
  return descend(data, splitKey(`x.${dotted}`).slice(1), fallback, T.collection.isInstance(data) ? rescue : undefined);
}

const get = defineFunction('get', {
  doc: "Follows a dotted path such as `'a.0.b'` into a value, giving the third argument in place of undef. A block receives the Error if a step is impossible.",
  signatures: [
    signature([T.any, T.string, optional(T.any), optionalBlock(1)], T.any, (_call, data, dotted, fallback, rescue) =>
      navigate(data, dotted, fallback, rescue),
    ),
  ],
});

const getvar = defineFunction('getvar', {
  doc: 'As `get`, where the path starts with the name of a variable, which need not be set.',
  signatures: [
    signature([T.string, optional(T.any), optionalBlock(1)], T.any, ({ scope }, dotted, fallback, rescue) => {
      const [, name, path = ''] = /^((?:::)?(?:[a-z]\w*::)*[a-z_]\w*)(?:\.(.*))?$/.exec(dotted) ?? [];
      if (name === undefined)
        throw problem('argument-mismatch', `'getvar' expects '${dotted}' to start with a variable's name`);
      return navigate(scope.lookup(name) ?? null, path, fallback, rescue);
    }),
  ],
});

export const navigationFunctions = [dig, get, getvar];
