import type { Expression, Parameter } from '@bunraku/language';
import {
  DataType,
  Deferred,
  describeMismatch,
  didYouMean,
  interned,
  problem,
  type Span,
  type Value,
} from '@bunraku/values';
import { settingOf, type Setting } from '../assembly/resource.ts';
import { RESERVED_VARIABLES, reservedVariable, type Scope } from '../assembly/scope.ts';
import type { VariableLayout } from '../loader/variable-layout.ts';
import { located } from '../runtime/located.ts';
import { compileExpression, literalValue, spanOf, type Evaluate, type Unit } from './expression.ts';

export interface CompiledParameter {
  readonly name: string;
  readonly slot: number;
  /** What Hiera knows it by, for a class. */
  readonly key: string;
  readonly span: Span;
  readonly type: Evaluate<DataType> | undefined;
  readonly default: Evaluate | undefined;
  readonly defaultSpan: Span | undefined;
  /** The default's value, when it is a literal scalar. */
  readonly literal: Value | undefined;
  /** The setting that such a default gives, unless it is undef. */
  readonly literalSetting: Setting | undefined;
  readonly capturesRest: boolean;
  /** Whether its type is the same in every compile. */
  readonly hasFixedType: boolean;
  /** The last value that passed a fixed type. Defaults and data come again and again, and need no second check. */
  accepted: Value | undefined;
}

export interface Parameters {
  readonly list: readonly CompiledParameter[];
  readonly byName: ReadonlyMap<string, CompiledParameter>;
}

/** A parameter's or result's type. Like Puppet's, it is settled on first use. */
export function compileDeclaredType(node: Expression, unit: Unit): Evaluate<DataType> {
  let settled: DataType | undefined;
  return (scope) => {
    if (settled) return settled;
    const type = compileExpression(node, unit)(scope);
    if (!(type instanceof DataType)) throw problem('not-a-type', 'Expected a data type', { at: spanOf(node, unit) });
    if (isFixed(node)) settled = type;
    return type;
  };
}

/** Whether an expression has the same value in every compile. */
export function isFixed(node: Expression): boolean {
  switch (node.kind) {
    case 'typeName':
    case 'regex':
      return true;
    case 'negate':
    case 'parenthesized':
      return node.operand.kind !== 'string' && isFixed(node.operand);
    case 'array':
      return node.items.every(isFixed);
    case 'hash':
      return node.entries.every(({ key, value }) => isFixed(key) && isFixed(value));
    case 'access':
      return node.target.kind === 'typeName' && node.keys.every(isFixed);
    default:
      return literalValue(node) !== undefined;
  }
}

/** A reserved name is refused where the type would be checked, so only once the parameter gets a value. */
function compileParameterType(node: Parameter, unit: Unit): Evaluate<DataType> | undefined {
  if (!RESERVED_VARIABLES.has(node.name)) return node.type && compileDeclaredType(node.type, unit);
  return () => {
    throw located(reservedVariable(node.name), spanOf(node, unit));
  };
}

export function compileParameters(
  nodes: readonly Parameter[],
  unit: Unit | undefined,
  layout: VariableLayout,
  keyPrefix = '',
): Parameters {
  const list = nodes.map((node): CompiledParameter => {
    const name = interned(node.name);
    const defaultSpan = node.default && spanOf(node.default, unit!);
    const literal = node.default && literalValue(node.default);
    return {
      name,
      slot: layout.reserve(name),
      key: keyPrefix + name,
      span: spanOf(node, unit!),
      type: compileParameterType(node, unit!),
      default: node.default && compileExpression(node.default, unit!),
      defaultSpan,
      literal,
      literalSetting: (literal ?? null) === null ? undefined : settingOf(literal!, 'parameter-default', defaultSpan),
      capturesRest: node.capturesRest,
      hasFixedType: node.type === undefined || isFixed(node.type),
      accepted: undefined,
    };
  });
  return { list, byName: new Map(list.map((parameter) => [parameter.name, parameter])) };
}

/** Evaluates a default, keeping its captures to itself. */
export function evaluateDefault(parameter: CompiledParameter, scope: Scope): Value {
  if (parameter.literal !== undefined) return parameter.literal;
  const { captures } = scope;
  const value = parameter.default!(scope);
  scope.captures = captures;
  return value;
}

/** Why a value given by name is not acceptable; undefined when it is. */
export function namedArgumentFault(
  parameter: CompiledParameter,
  value: Value | undefined,
  scope: Scope,
): string | undefined {
  if (value === undefined) return `expects a value for parameter '${parameter.name}'`;
  if (value === parameter.accepted) return undefined;
  if (value instanceof Deferred && !value.name.startsWith('$') && !scope.compilation.hasFunction(value.name)) {
    return `parameter '${parameter.name}' defers the unknown function '${value.name}'`;
  }
  if (!parameter.type) return undefined;
  const type = parameter.type(scope);
  // Puppet asks here for a description of the mismatch, and has none for a bare `Optional`.
  if (type.isInstance(value) || (type.name === 'Optional' && type.parameters.length === 0)) {
    if (parameter.hasFixedType) parameter.accepted = value;
    return undefined;
  }
  const mismatch = value instanceof Deferred ? deferredMismatch(type, value, scope) : describeMismatch(type, value);
  return mismatch && `parameter '${parameter.name}' ${mismatch}`;
}

/** Only a function's declared result can be checked now. The agent checks the value itself. */
function deferredMismatch(type: DataType, deferred: Deferred, scope: Scope): string | undefined {
  const { compilation } = scope;
  const call = { compilation, scope, span: undefined };
  const promised = compilation.program.findFunction(deferred.name)?.promisedType?.(call, deferred.args);
  if (!promised || type.generalize().isAssignableFrom(promised.generalize())) return undefined;
  return `expects ${type.toString()}, but the deferred function '${deferred.name}' returns ${promised.toString()}`;
}

/** One error for everything that is wrong with the arguments of a class, defined type or template. */
export function argumentsProblem(
  subject: string,
  faults: readonly string[],
  unknown: readonly string[],
  parameters: Parameters,
  details: { at?: Span | undefined; related?: { label: string; at: Span | undefined }[] } = {},
): Error {
  const all = [...unknown.map((name) => `has no parameter named '${name}'`), ...faults];
  const message = all.length === 1 ? `${subject}: ${all[0]}` : `${subject}:\n  ${all.join('\n  ')}`;
  const hint = unknown[0] === undefined ? undefined : didYouMean(unknown[0], parameters.byName.keys());
  return problem(unknown.length > 0 ? 'unknown-attribute' : 'bad-argument', message, { ...details, hint });
}
