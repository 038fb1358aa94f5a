import type { Access, Binary, Expression, TypeName, Unary } from '@bunraku/language';
import { equals, Hash, isTruthy, problem, type Value } from '@bunraku/values';
import type { Scope } from '../assembly/scope.ts';
import { located } from '../runtime/located.ts';
import { isIn, matchesPattern, order } from '../runtime/matching.ts';
import { compileExpression, once, spanOf, type Evaluate, type Unit } from './expression.ts';
import { access } from './operators/access.ts';
import { calculate, negate, type Site } from './operators/arithmetic.ts';
import { isFixed } from './parameters.ts';

type Operation = (left: Value, right: Value, scope: Scope) => Value;

function operationOf({ operator }: Binary, site: Site): Operation {
  switch (operator) {
    case '=~':
      return matchesPattern;
    case '!~':
      return (left, right, scope) => !matchesPattern(left, right, scope);
    case 'in':
      return isIn;
    case '<':
    case '<=':
    case '>':
    case '>=':
      return (left, right) => order(operator, left, right);
    default:
      return (left, right, scope) => calculate(operator, left, right, scope, site);
  }
}

export function compileBinary(node: Binary, unit: Unit): Evaluate {
  const left = compileExpression(node.left, unit);
  const right = compileExpression(node.right, unit);
  if (node.operator === 'and') return (scope) => isTruthy(left(scope)) && isTruthy(right(scope));
  if (node.operator === 'or') return (scope) => isTruthy(left(scope)) || isTruthy(right(scope));
  if (node.operator === '==') return (scope) => equals(left(scope), right(scope));
  if (node.operator === '!=') return (scope) => !equals(left(scope), right(scope));
  const operation = operationOf(node, { left: spanOf(node.left, unit), right: spanOf(node.right, unit) });
  return (scope) => {
    try {
      return operation(left(scope), right(scope), scope);
    } catch (error) {
      throw located(error, spanOf(node, unit));
    }
  };
}

export function compileNegation(node: Unary, unit: Unit): Evaluate {
  const operand = compileExpression(node.operand, unit);
  const span = spanOf(node, unit);
  return (scope) => negate(operand(scope), scope, span);
}

const isTypeName = (node: Expression): node is TypeName => node.kind === 'typeName';

function refuseTypeAsClassName(node: TypeName, unit: Unit): never {
  throw problem('bad-class-name', `A class is named by a string, and ${node.name} is a type`, {
    at: spanOf(node, unit),
    hint: `Write Class['${node.name.toLowerCase()}'].`,
  });
}

export function compileAccess(node: Access, unit: Unit): Evaluate {
  const target = compileExpression(node.target, unit);
  const misspelt = node.target.kind === 'typeName' && node.target.name === 'Class' && node.keys.find(isTypeName);
  if (misspelt) return () => refuseTypeAsClassName(misspelt, unit);
  const keys = node.keys.map((key) => compileExpression(key, unit));
  const span = spanOf(node, unit);
  const only = keys.length === 1 ? keys[0] : undefined;
  const evaluate: Evaluate = (scope) => {
    try {
      const subject = target(scope);
      if (only && subject instanceof Hash) return subject.get(only(scope)) ?? null;
      return access(subject, only ? [only(scope)] : keys.map((key) => key(scope)), scope, span);
    } catch (error) {
      throw located(error, span);
    }
  };
  return isFixed(node) ? once(evaluate) : evaluate;
}
