/** Functions that call a block for each element. Only those that Puppet lets `break` end catch it. */
import {
  codePointLength,
  elementTypeOf,
  Hash,
  isArray,
  isTruthy,
  iterate,
  problem,
  Sequence,
  strictEquals,
  T,
  type Callable,
  type DataType,
  type Value,
} from '@bunraku/values';
import type { Call } from '../call.ts';
import { Break } from '../runtime/control-flow.ts';
import { block, defineFunction, optionalBlock, signature, type Signature } from '../runtime/define.ts';

type Pair = readonly [Value, Value];
/** Calls the block for one element. */
type Apply = (element: Value, index: number) => Value;

const holdsEntries = (value: Value): boolean => value instanceof Hash || (value instanceof Sequence && value.ofEntries);

export function untilBreak(loop: () => void): void {
  try {
    loop();
  } catch (jump) {
    if (!(jump instanceof Break)) throw jump;
  }
}

/** Stops when `visit` returns true, and says whether it did. */
function walk(subject: Value, visit: (element: Value, index: number) => unknown): boolean {
  if (isArray(subject)) {
    for (let index = 0; index < subject.length; index++) if (visit(subject[index]!, index) === true) return true;
    return false;
  }
  let index = 0;
  for (const element of iterate(subject)!) if (visit(element, index++) === true) return true;
  return false;
}

/** A block with two parameters gets a key or an index first; one with a single parameter gets a hash's pairs whole. */
function byArity(
  over: DataType,
  returns: DataType,
  body: (subject: Value, apply: Apply, arity: number) => Value,
): Signature[] {
  const withTwo = (_call: Call, subject: Value, lambda: Callable): Value =>
    body(
      subject,
      holdsEntries(subject) ? (pair) => lambda.invoke(pair as Pair) : (item, at) => lambda.invoke([at, item]),
      2,
    );
  return [
    signature([over, block(2)], returns, withTwo),
    signature([over, block(1)], returns, (_call, subject, lambda) => body(subject, (item) => lambda.invoke([item]), 1)),
  ];
}

/** As in Puppet, `each`, `map` and `filter` use an Iterator up. */
const usingUp = (subject: Value): Value =>
  subject instanceof Sequence ? new Sequence(undefined, () => subject.remaining()) : subject;

const each = defineFunction('each', {
  doc: 'Calls the block for each element, and returns its argument.',
  signatures: byArity(T.iterable, T.iterable, (subject, apply) => {
    untilBreak(() => walk(usingUp(subject), (element, index) => void apply(element, index)));
    return subject;
  }),
});

const map = defineFunction('map', {
  doc: "An array of the block's result for each element.",
  signatures: byArity(T.iterable, T.array(), (subject, apply) => {
    const results: Value[] = [];
    untilBreak(() => walk(usingUp(subject), (element, index) => results.push(apply(element, index))));
    return results;
  }),
});

const filter = defineFunction('filter', {
  doc: 'The elements for which the block is true: a hash for a hash, otherwise an array.',
  signatures: byArity(T.iterable, T.collection, (subject, apply, arity) => {
    const kept: Value[] = [];
    const select = (): boolean =>
      walk(usingUp(subject), (element, index) => isTruthy(apply(element, index)) && kept.push(element));
    const givesHash = subject instanceof Hash || (arity === 2 && holdsEntries(subject));
    if (givesHash) select();
    else untilBreak(select);
    return givesHash ? new Hash(kept as unknown as Pair[]) : kept;
  }),
});

const any = defineFunction('any', {
  doc: 'Whether the block is true for some element. It stops at the first.',
  signatures: byArity(T.iterable, T.boolean, (subject, apply) =>
    walk(subject, (item, at) => isTruthy(apply(item, at))),
  ),
});

const all = defineFunction('all', {
  doc: 'Whether the block is true for every element. It stops at the first for which it is not.',
  signatures: byArity(
    T.iterable,
    T.boolean,
    (subject, apply) => !walk(subject, (item, at) => !isTruthy(apply(item, at))),
  ),
});

function fold(subject: Value, start: Value | undefined, lambda: Callable): Value {
  let memo = start;
  untilBreak(() => walk(subject, (item) => void (memo = memo === undefined ? item : lambda.invoke([memo, item]))));
  return memo ?? null;
}

const reduce = defineFunction('reduce', {
  doc: 'Calls the block with the result so far and each element. It starts from the second argument, or else the first element.',
  signatures: [
    signature([T.iterable, block(2)], T.any, (_call, subject, lambda) => fold(subject, undefined, lambda)),
    signature([T.iterable, T.any, block(2)], T.any, (_call, subject, start, lambda) => fold(subject, start, lambda)),
  ],
});

const groupBy = defineFunction('group_by', {
  doc: "A hash from each of the block's results to the elements that gave it.",
  signatures: byArity(T.collection, T.hash(), (subject, apply) => {
    const groups = new Hash();
    walk(subject, (element, index) => {
      const key = apply(element, index);
      const group = groups.get(key) as Value[] | undefined;
      if (group) group.push(element);
      else groups.set(key, [element]);
    });
    return groups;
  }).reverse(),
});

const partition = defineFunction('partition', {
  doc: 'Two arrays: the elements for which the block is true, then the others.',
  signatures: byArity(T.collection, T.tuple(T.array(), T.array()), (subject, apply) => {
    const parts: [Value[], Value[]] = [[], []];
    walk(subject, (element, index) => parts[isTruthy(apply(element, index)) ? 0 : 1].push(element));
    return parts;
  }).reverse(),
});

function firstKey(subject: Value, test: (key: Value, value: Value) => boolean): Value {
  const isKeyed = holdsEntries(subject);
  let found: Value = null;
  walk(subject, (element, position) => {
    const [key, value] = isKeyed ? (element as Pair) : [position, element];
    if (!test(key, value)) return false;
    found = key;
    return true;
  });
  return found;
}

const index = defineFunction('index', {
  doc: 'The first index or key whose value satisfies the block or equals the second argument; in a string, where text or a pattern first occurs. Undef if there is none. Case matters.',
  signatures: [
    signature([T.iterable, block(2)], T.any, (_call, subject, lambda) =>
      firstKey(subject, (key, value) => isTruthy(lambda.invoke([key, value]))),
    ),
    signature([T.iterable, block(1)], T.any, (_call, subject, lambda) =>
      firstKey(subject, (_key, value) => isTruthy(lambda.invoke([value]))),
    ),
    signature([T.string, T.variant(T.string, T.regexp)], T.optional(T.integer), (_call, text, sought) => {
      const offset = typeof sought === 'string' ? text.indexOf(sought) : (sought.match(text)?.index ?? -1);
      return offset === -1 ? null : codePointLength(text.slice(0, offset));
    }),
    signature([T.iterable, T.any], T.any, (_call, subject, sought) =>
      firstKey(subject, (_key, value) => strictEquals(value, sought)),
    ),
  ],
});

function* chunksOf(subject: Value, size: number): Generator<Value[]> {
  let chunk: Value[] = [];
  for (const element of iterate(subject)!) {
    if (chunk.push(element) < size) continue;
    yield chunk;
    chunk = [];
  }
  if (chunk.length > 0) yield chunk;
}

const slice = defineFunction('slice', {
  doc: 'Cuts into arrays of a given size. A block gets each whole, or as one parameter per element, and the argument is then returned.',
  signatures: [
    signature([T.iterable, T.integerBetween(1), optionalBlock()], T.iterable, (_call, subject, count, lambda) => {
      const size = Number(count);
      if (!lambda) return [...chunksOf(subject, size)];
      const arity = lambda.minArguments === lambda.maxArguments ? lambda.minArguments : size;
      if (arity !== 1 && arity !== size) {
        throw problem(
          'argument-mismatch',
          `'slice' expects a block with 1 or ${size} parameters, got one with ${arity}`,
        );
      }
      const filler = subject instanceof Hash ? [] : null;
      untilBreak(() => {
        for (const chunk of chunksOf(subject, size)) {
          lambda.invoke(
            arity === 1 ? [chunk] : Array.from({ length: size }, (_, at) => (at < chunk.length ? chunk[at]! : filler)),
          );
        }
      });
      return subject;
    }),
  ],
});

/** Without a block the elements are returned as an Iterator, for another function to go through. */
function iteratorOrEach(subject: Value, elements: () => Iterable<Value>, lambda: Callable | undefined): Value {
  if (!lambda) return new Sequence(elementTypeOf(subject), elements);
  untilBreak(() => {
    for (const element of elements()) lambda.invoke([element]);
  });
  return null;
}

const reverseEach = defineFunction('reverse_each', {
  doc: 'Goes through the elements backwards: with the block, or as an Iterator.',
  signatures: [
    signature([T.iterable, optionalBlock(1)], T.optional(T.iterator), (_call, subject, lambda) =>
      iteratorOrEach(subject, () => [...iterate(subject)!].reverse(), lambda),
    ),
  ],
});

function* everyNth(subject: Value, stride: number): Generator<Value> {
  let position = 0;
  for (const element of iterate(subject)!) if (position++ % stride === 0) yield element;
}

const step = defineFunction('step', {
  doc: 'Goes through the first element and every nth after it: with the block, or as an Iterator.',
  signatures: [
    signature(
      [T.iterable, T.integerBetween(1), optionalBlock(1)],
      T.optional(T.iterator),
      (_call, subject, stride, lambda) => iteratorOrEach(subject, () => everyNth(subject, Number(stride)), lambda),
    ),
  ],
});

export const iterationFunctions = [
  each,
  map,
  filter,
  any,
  all,
  reduce,
  groupBy,
  partition,
  index,
  slice,
  reverseEach,
  step,
];
