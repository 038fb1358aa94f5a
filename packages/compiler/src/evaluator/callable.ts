/** Lambdas and functions written in Puppet: bodies that take their arguments by position. */
import { firstVariable, type FunctionDefinition, type Lambda } from '@bunraku/language';
import { Callable, describeMismatch, isArray, problem, type DataType, type Value } from '@bunraku/values';
import type { ScopedCall } from '../assembly/program.ts';
import type { Scope } from '../assembly/scope.ts';
import type { PuppetFunction } from '../call.ts';
import { VariableLayout } from '../loader/variable-layout.ts';
import { Next, Return } from '../runtime/control-flow.ts';
import { compileLazily, spanOf, type Evaluate, type Unit } from './expression.ts';
import {
  compileDeclaredType,
  compileParameters,
  evaluateDefault,
  type CompiledParameter,
  type Parameters,
} from './parameters.ts';

export class Routine {
  readonly layout = new VariableLayout();
  readonly minArguments: number;
  readonly maxArguments: number;
  readonly returnType: Evaluate<DataType> | undefined;
  /** A required parameter that follows an optional one. */
  readonly misplaced: CompiledParameter | undefined;

  private readonly parameters: Parameters;
  private readonly body: Evaluate;

  constructor(
    /** Undefined for a lambda. */
    private readonly name: string | undefined,
    node: Lambda,
    unit: Unit,
  ) {
    this.parameters = compileParameters(node.parameters, unit, this.layout);
    this.body = compileLazily(node.body, unit);
    const variable = name !== undefined && node.returnType && firstVariable(node.returnType);
    if (variable) {
      throw problem('not-a-type', "A function's result type cannot use a variable", { at: spanOf(variable, unit) });
    }
    this.returnType = node.returnType && compileDeclaredType(node.returnType, unit);
    this.minArguments = node.parameters.filter((parameter) => !parameter.default && !parameter.capturesRest).length;
    this.maxArguments = node.parameters.at(-1)?.capturesRest ? Infinity : node.parameters.length;
    this.misplaced = this.parameters.list.find(
      (parameter, index, list) => !parameter.default && !parameter.capturesRest && list[index - 1]?.default,
    );
  }

  /** Runs in the frame that the caller has opened in `scope`. */
  run(scope: Scope, args: readonly Value[]): Value {
    this.bind(scope, args);
    let result: Value;
    try {
      result = this.body(scope);
    } catch (jump) {
      // Puppet does not check what `return` gives against the declared type.
      if (jump instanceof Return && this.name !== undefined) return jump.value;
      if (!(jump instanceof Next)) throw jump;
      result = jump.value;
    }
    const type = this.returnType?.(scope);
    if (!type || type.isInstance(result)) return result;
    throw problem(
      'bad-return-value',
      `The value returned from ${this.subject} has the wrong type, ${describeMismatch(type, result)}`,
    );
  }

  checkCount(count: number): void {
    const { minArguments: min, maxArguments: max } = this;
    if (count >= min && count <= max) return;
    let expected = min === max ? `${min}` : `between ${min} and ${max}`;
    if (max === Infinity) expected = `at least ${min}`;
    const noun = /(?:^|least )1$/.test(expected) ? 'argument' : 'arguments';
    throw problem('bad-argument', `${this.subject} expects ${expected} ${noun}, got ${count}`);
  }

  private get subject(): string {
    return this.name === undefined ? 'the lambda' : `'${this.name}'`;
  }

  private bind(scope: Scope, args: readonly Value[]): void {
    const { frame } = scope;
    const { list, byName } = this.parameters;
    frame.binding = byName;
    for (let index = 0; index < list.length; index++) {
      const parameter = list[index]!;
      let value = args[index];
      if (parameter.capturesRest) {
        value = this.rest(parameter, args.slice(index), scope);
      } else {
        if (value === undefined && !parameter.default) this.checkCount(args.length);
        if (value === undefined) value = evaluateDefault(parameter, scope);
        if (parameter.type) this.check(parameter, parameter.type(scope), value);
      }
      frame.set(parameter.name, value, parameter.slot);
    }
    frame.binding = undefined;
  }

  private rest(parameter: CompiledParameter, given: readonly Value[], scope: Scope): Value {
    let values = given;
    if (parameter.default && (given.length === 0 || (given.length === 1 && given[0] === null))) {
      const fallback = evaluateDefault(parameter, scope);
      values = isArray(fallback) ? fallback : [fallback];
    }
    // The type is that of each value, unless it is an array's.
    const type = parameter.type?.(scope);
    if (type?.name === 'Array') this.check(parameter, type, values);
    else if (type) for (const value of values) this.check(parameter, type, value);
    return values;
  }

  private check({ name }: CompiledParameter, type: DataType, value: Value): void {
    if (type.isInstance(value)) return;
    throw problem('bad-argument', `${this.subject} parameter '${name}' ${describeMismatch(type, value)}`);
  }
}

/** A lambda, tied to the scope of the call that it follows. */
export class Closure extends Callable {
  constructor(
    private readonly routine: Routine,
    private readonly scope: Scope,
  ) {
    super();
    const { misplaced } = routine;
    if (misplaced) {
      throw problem('bad-parameter', `The parameter $${misplaced.name} is required, but follows an optional one`, {
        at: misplaced.span,
      });
    }
  }

  get minArguments(): number {
    return this.routine.minArguments;
  }

  get maxArguments(): number {
    return this.routine.maxArguments;
  }

  invoke(args: readonly Value[]): Value {
    const { scope, routine } = this;
    return scope.inFrame(routine.layout, scope.frame, scope.captures, () => routine.run(scope, args));
  }
}

export function compileFunction(node: FunctionDefinition, unit: Unit): PuppetFunction<ScopedCall> {
  let routine: Routine | undefined;
  return {
    name: node.name,
    promisedType: ({ scope }) => (routine ??= new Routine(node.name, node, unit)).returnType?.(scope),
    invoke({ compilation: { topScope } }, args, block) {
      const compiled = (routine ??= new Routine(node.name, node, unit));
      compiled.checkCount(args.length);
      if (block) throw problem('bad-argument', `'${node.name}' does not expect a block`);
      // A function sees the top scope's own variables and nothing of its caller.
      return topScope.inFrame(compiled.layout, topScope.own, undefined, () => compiled.run(topScope, args));
    },
  };
}
