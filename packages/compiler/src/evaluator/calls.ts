import type { Call } from '@bunraku/language';
import { RichValue, type Value } from '@bunraku/values';
import type { ScopedCall } from '../assembly/program.ts';
import type { Scope } from '../assembly/scope.ts';
import type { PuppetFunction } from '../call.ts';
import { LookupContext } from '../hiera/lookup-context.ts';
import { located } from '../runtime/located.ts';
import { Closure, Routine } from './callable.ts';
import { spanOf, type Evaluate, type Unit } from './expression.ts';
import { compileList } from './lists.ts';

const MAX_KEPT_LENGTH = 200;

/** A pure function's latest call from one place. A defined type or a loop often makes it again. */
interface Answered {
  readonly args: readonly Value[];
  readonly result: Value;
}

const isSmallScalar = (value: Value): boolean =>
  typeof value === 'string' ? value.length <= MAX_KEPT_LENGTH : typeof value !== 'object' || value === null;

/** Undefined when the receiver has no such member, which leaves the call to a function of that name. */
function callMember(receiver: RichValue, name: string, args: Value[], block: Closure | undefined): Value | undefined {
  if (receiver instanceof LookupContext) return receiver.method(name)?.(args, block);
  return args.length === 0 && !block ? receiver.attribute(name) : undefined;
}

export function compileCall(node: Call, unit: Unit): Evaluate {
  const { callee, isMethod } = node;
  const span = spanOf(node, unit);
  // `T(a)` is short for `new(T, a)`.
  const name = callee.kind === 'word' ? callee.value : 'new';
  const evaluateArguments = compileList(callee.kind === 'word' ? node.args : [callee, ...node.args], unit);
  const lambda = node.lambda && new Routine(undefined, node.lambda, unit);
  // A lambda's own lines are its place, so the call around it would add nothing to a stack.
  const label = lambda ? undefined : `${name}() called`;
  let target: PuppetFunction<ScopedCall> | undefined;
  let last: Answered | undefined;

  function invoke(scope: Scope, args: readonly Value[], closure: Closure | undefined): Value {
    if (last?.args.length === args.length && last.args.every((earlier, at) => earlier === args[at])) return last.result;
    const result = target!.invoke({ compilation: scope.compilation, scope, span }, args, closure);
    if (target!.isPure && !closure && isSmallScalar(result) && args.every(isSmallScalar)) last = { args, result };
    return result;
  }

  return (scope) => {
    const args = evaluateArguments(scope);
    try {
      const closure = lambda && new Closure(lambda, scope);
      if (isMethod && args[0] instanceof RichValue) {
        const result = callMember(args[0], name, args.slice(1), closure);
        if (result !== undefined) return result;
      }
      target ??= unit.program.requireFunction(name);
      const { compilation } = scope;
      if (!compilation.watcher) return invoke(scope, args, closure);
      return compilation.watcher.calling(name, args, closure !== undefined, () => invoke(scope, args, closure));
    } catch (error) {
      throw located(error, span, label);
    }
  };
}
