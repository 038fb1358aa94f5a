/** Functions about data types. */
import {
  builtinType,
  describeMismatch,
  newInstance,
  problem,
  T,
  typeOf,
  type Callable,
  type DataType,
  type Value,
} from '@bunraku/values';
import type { Call } from '../call.ts';
import { warnIfOctal } from '../hiera/octal-warning.ts';
import { defineFunction, optional, optionalBlock, repeated, signature } from '../runtime/define.ts';

const type = defineFunction('type', {
  doc: "A value's data type: `detailed` by default, `reduced` with one type for a collection's elements, or `generalized` without sizes and ranges.",
  signatures: [
    signature([T.any, optional(T.enum('detailed', 'reduced', 'generalized'))], T.type, (_call, value, detail) =>
      typeOf(value, detail ?? 'detailed'),
    ),
  ],
});

const assertType = defineFunction('assert_type', {
  doc: 'Returns the value if it is of the type. Otherwise it fails, or returns what the block makes of the expected and actual types.',
  signatures: [
    signature(
      [T.variant(T.type, T.string), T.any, optionalBlock(2)],
      T.any,
      ({ compilation }, given, value, lambda) => {
        const expected = typeof given === 'string' ? compilation.parseType(given) : given;
        if (expected.isInstance(value)) return value;
        if (lambda) return lambda.invoke([expected, typeOf(value, 'detailed')]);
        throw problem('type-mismatch', `assert_type(): ${describeMismatch(expected, value)}`);
      },
    ),
  ],
});

const newValue = defineFunction('new', {
  doc: "Makes a value of a type from others, or gives the block's result for it. `Integer('8')` is short for `new(Integer, '8')`.",
  signatures: [
    signature([T.type, repeated(T.any), optionalBlock(1)], T.any, ({ compilation }, target, args, lambda) => {
      // Puppet skips the block when there is nothing to convert.
      if (args.length === 1 && target.name !== 'Init' && target.isInstance(args[0]!)) return args[0]!;
      if (args.length === 1 && target.name === 'String') warnIfOctal(compilation, args[0]!);
      const made = newInstance(target, args);
      return lambda ? lambda.invoke([made]) : made;
    }),
  ],
});

const convertTo = defineFunction('convert_to', {
  doc: 'As `new`, with the value before the type.',
  signatures: [
    signature([T.any, T.type, repeated(T.any), optionalBlock(1)], T.any, (call, value, target, args, lambda) => {
      const made = newValue.invoke(call, [target, value, ...args], undefined);
      return lambda ? lambda.invoke([made]) : made;
    }),
  ],
});

/** By the annotated value itself, not by an equal one, and then by the annotation's type. */
const annotationsMade = (): Map<Value, Map<string, Value>> => new Map();

function annotationsOf({ compilation }: Call, subject: Value): Map<string, Value> {
  const all = compilation.state(annotationsMade);
  if (!all.has(subject)) all.set(subject, new Map());
  return all.get(subject)!;
}

function attach(call: Call, kind: DataType, subject: Value, attributes: Value): Value {
  const annotation = attributes === null || attributes === 'clear' ? null : newInstance(kind, [attributes]);
  annotationsOf(call, subject).set(kind.identity, annotation);
  return annotation;
}

const annotationOf = (call: Call, kind: DataType, subject: Value, lambda: Callable | undefined): Value =>
  annotationsOf(call, subject).get(kind.identity) ?? attach(call, kind, subject, lambda?.invoke([]) ?? null);

const ANNOTATION_TYPE = T.subtypeOf(builtinType('Annotation')!);

const annotate = defineFunction('annotate', {
  doc: "A value's annotation of a type. The block, or the third argument, gives the attributes of a new one; `'clear'` removes it.",
  signatures: [
    signature([ANNOTATION_TYPE, T.any, optionalBlock(0)], T.any, annotationOf),
    signature([ANNOTATION_TYPE, T.any, T.variant(T.enum('clear'), T.hash(T.string))], T.any, attach),
  ],
});

export const typeFunctions = [type, assertType, newValue, convertTo, annotate];
