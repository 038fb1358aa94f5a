/** Functions that pass values on to a block or to another function. */
import { Deferred, Hash, isArray, Sensitive, T, type Value } from '@bunraku/values';
import type { Call } from '../call.ts';
import { block, defineFunction, optionalBlock, repeated, signature } from '../runtime/define.ts';

const then = defineFunction('then', {
  doc: "The block's result for a value, or undef if the value is undef.",
  signatures: [
    signature([T.any, block(1)], T.any, (_call, value, lambda) => (value === null ? null : lambda.invoke([value]))),
  ],
});

const lest = defineFunction('lest', {
  doc: "A value, or the block's result if the value is undef.",
  signatures: [signature([T.any, block(0)], T.any, (_call, value, lambda) => value ?? lambda.invoke([]))],
});

const withValues = defineFunction('with', {
  doc: 'Calls the block with the arguments, in a scope of its own.',
  signatures: [signature([repeated(T.any), block()], T.any, (_call, values, lambda) => lambda.invoke(values))],
});

const unwrap = defineFunction('unwrap', {
  doc: "What a Sensitive value holds, or the block's result for it. Other values pass through.",
  signatures: [
    signature([T.any, optionalBlock(1)], T.any, (_call, value, lambda) => {
      const plain = value instanceof Sensitive ? value.value : value;
      return lambda ? lambda.invoke([plain]) : plain;
    }),
  ],
});

/** Replaces every Deferred, at any depth, with its result. One named `$variable` digs into that variable. */
export function resolveNow(call: Call, value: Value): Value {
  const resolve = (inner: Value): Value => resolveNow(call, inner);
  if (isArray(value)) return value.map(resolve);
  if (value instanceof Hash) return new Hash([...value].map(([key, item]) => [resolve(key), resolve(item)]));
  if (value instanceof Sensitive) return new Sensitive(resolve(value.value));
  if (!(value instanceof Deferred)) return value;
  const args = value.args.map(resolve);
  if (!value.name.startsWith('$')) return call.scope.callFunction(value.name, args, call.span);
  const variable = call.compilation.topScope.lookup(value.name.slice(1)) ?? null;
  return args.length === 0 ? variable : call.scope.callFunction('dig', [variable, ...args], call.span);
}

const callByName = defineFunction('call', {
  doc: 'Calls a function by name, or resolves a Deferred value now.',
  signatures: [
    signature([T.string, repeated(T.any), optionalBlock()], T.any, (call, name, args, lambda) =>
      call.scope.callFunction(name, args, call.span, lambda),
    ),
    signature([T.deferred], T.any, resolveNow),
  ],
});

export const flowFunctions = [then, lest, withValues, unwrap, callByName];
