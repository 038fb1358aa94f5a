/** Turns a syntax tree into closures, once; every compile then only calls them. */
import type { Block, Expression, HashLiteral, Located } from '@bunraku/language';
import {
  DEFAULT,
  Float,
  Hash,
  integer,
  interned,
  isTruthy,
  Regexp,
  type DataType,
  type Source,
  type Span,
  type Value,
} from '@bunraku/values';
import type { Program } from '../assembly/program.ts';
import type { Scope } from '../assembly/scope.ts';
import { located } from '../runtime/located.ts';
import { compileCall } from './calls.ts';
import { compileCollector } from './collector-expression.ts';
import { compileCase, compileConditional, compileSelector } from './conditionals.ts';
import { compileAmendment, compileDeclaration, compileRelationship } from './declarations.ts';
import { compileList, unfold } from './lists.ts';
import { compileAccess, compileBinary, compileNegation } from './operations.ts';
import { compileHeredoc, compileInterpolation, compileRender } from './text.ts';
import { compileTypeName } from './type-names.ts';
import { compileAssignment, compileVariable } from './variables.ts';

export type Evaluate<Result = Value> = (scope: Scope) => Result;

/** The file that a tree came from, and the program in which its names are looked up. */
export interface Unit {
  readonly source: Source;
  readonly program: Program;
  /** Type aliases that only this text can see. */
  readonly localTypes?: ReadonlyMap<string, DataType>;
  /** In an alias's definition, an unknown type matches nothing where elsewhere it is an error. */
  readonly definesAlias?: boolean;
}

export const spanOf = ({ offset, length }: Located, { source }: Unit): Span => ({ source, offset, length });

/** The value of a literal scalar. Collections are built anew each time, since a module's Ruby may change one. */
export function literalValue(node: Expression): Value | undefined {
  switch (node.kind) {
    case 'string':
    case 'word':
    case 'boolean':
      return node.value;
    case 'integer':
      return node.digits.length < 16 ? Number(node.digits) : integer(BigInt(node.digits));
    case 'float':
      return new Float(node.value);
    case 'undef':
      return null;
    case 'default':
      return DEFAULT;
    default:
      return undefined;
  }
}

export function withoutParentheses(node: Expression): Expression {
  return node.kind === 'parenthesized' ? withoutParentheses(node.operand) : node;
}

/** Evaluates on first use only. */
export function once(evaluate: Evaluate): Evaluate {
  let value: Value | undefined;
  return (scope) => (value === undefined ? (value = evaluate(scope)) : value);
}

/** Compiles on first use, so that a branch that no node takes costs nothing. */
export function compileLazily(node: Expression, unit: Unit): Evaluate {
  let evaluate: Evaluate | undefined;
  return (scope) => (evaluate ??= compileExpression(node, unit))(scope);
}

const LONG_BLOCK = 100;

const evaluateUndef: Evaluate = () => null;

/** Most long blocks run once, as a site manifest does under `apply`, so their closures are kept only from the second time. */
function compileLongBlock(statements: readonly Expression[], unit: Unit): Evaluate {
  let hasRun = false;
  let kept: Evaluate | undefined;
  return (scope) => {
    if (hasRun) return (kept ??= compileStatements(statements, unit))(scope);
    hasRun = true;
    let value: Value = null;
    for (const statement of statements) value = compileExpression(statement, unit)(scope);
    return value;
  };
}

const compileBlock = ({ statements }: Block, unit: Unit): Evaluate =>
  (statements.length < LONG_BLOCK ? compileStatements : compileLongBlock)(statements, unit);

function compileStatements(statements: readonly Expression[], unit: Unit): Evaluate {
  const steps = statements.map((statement) => compileExpression(statement, unit));
  if (steps.length <= 1) return steps[0] ?? evaluateUndef;
  return (scope) => {
    let value: Value = null;
    for (const step of steps) value = step(scope);
    return value;
  };
}

function compileHash(node: HashLiteral, unit: Unit): Evaluate {
  const entries = node.entries.map(({ key, value }) => ({
    key: compileExpression(
      key.kind === 'string' || key.kind === 'word' ? { ...key, value: interned(key.value) } : key,
      unit,
    ),
    value: compileExpression(value, unit),
  }));
  return (scope) => {
    const hash = new Hash();
    for (const { key, value } of entries) hash.set(key(scope), value(scope));
    return hash;
  };
}

export function compileExpression(node: Expression, unit: Unit): Evaluate {
  switch (node.kind) {
    case 'string':
    case 'word':
    case 'boolean':
    case 'integer':
    case 'float':
    case 'undef':
    case 'default': {
      const value = literalValue(node)!;
      return () => value;
    }
    case 'regex':
      return once(() => {
        try {
          return Regexp.of(node.pattern);
        } catch (error) {
          throw located(error, spanOf(node, unit));
        }
      });
    case 'typeName':
      return compileTypeName(node, unit);
    case 'variable':
      return compileVariable(node, unit);
    case 'interpolation':
      return compileInterpolation(node, unit);
    case 'heredoc':
      return compileHeredoc(node, unit);
    case 'array':
      return compileList(node.items, unit);
    case 'hash':
      return compileHash(node, unit);
    case 'parenthesized':
      return compileExpression(node.operand, unit);
    case 'not': {
      const operand = compileExpression(node.operand, unit);
      return (scope) => !isTruthy(operand(scope));
    }
    case 'splat': {
      const operand = compileExpression(node.operand, unit);
      return (scope) => unfold(operand(scope));
    }
    case 'negate':
      return compileNegation(node, unit);
    case 'binary':
      return compileBinary(node, unit);
    case 'access':
      return compileAccess(node, unit);
    case 'assignment':
      return compileAssignment(node, unit);
    case 'call':
      return compileCall(node, unit);
    case 'block':
      return compileBlock(node, unit);
    case 'if':
    case 'unless':
      return compileConditional(node, unit);
    case 'case':
      return compileCase(node, unit);
    case 'selector':
      return compileSelector(node, unit);
    case 'resource':
      return compileDeclaration(node, unit);
    case 'defaults':
    case 'override':
      return compileAmendment(node, unit);
    case 'collector':
      return compileCollector(node, unit);
    case 'relationship':
      return compileRelationship(node, unit);
    case 'renderText':
    case 'renderExpression':
      return compileRender(node, unit);
    case 'class':
    case 'define':
    case 'node':
    case 'function':
    case 'typeAlias':
      return evaluateUndef;
    case 'invalid':
      throw new Error('A tree with a syntax error was evaluated');
  }
}
