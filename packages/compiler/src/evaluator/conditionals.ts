import type { Case, Conditional, Expression, Selector } from '@bunraku/language';
import { isTruthy, problem, stringify, type Value } from '@bunraku/values';
import type { Scope } from '../assembly/scope.ts';
import { matches } from '../runtime/matching.ts';
import {
  compileExpression,
  compileLazily,
  spanOf,
  withoutParentheses,
  type Evaluate,
  type Unit,
} from './expression.ts';
import { isSplat } from './lists.ts';

// Each of these keeps the captures of its test to itself. A jump or error that skips the restoring also leaves the
// frame, which restores them.

export function compileConditional(node: Conditional, unit: Unit): Evaluate {
  const test = compileExpression(node.test, unit);
  const wanted = node.kind === 'if';
  const { otherwise: otherNode } = node;
  let body: Evaluate | undefined;
  let otherwise: Evaluate | undefined;
  return (scope) => {
    const { captures } = scope;
    let value: Value = null;
    if (isTruthy(test(scope)) === wanted) value = (body ??= compileExpression(node.body, unit))(scope);
    else if (otherNode) value = (otherwise ??= compileExpression(otherNode, unit))(scope);
    scope.captures = captures;
    return value;
  };
}

interface Option {
  readonly values: readonly Expression[];
  readonly body: Expression;
}

function compileChoice(
  testNode: Expression,
  options: readonly Option[],
  unit: Unit,
  unmatched: (subject: Value) => Value,
): Evaluate {
  const test = compileExpression(testNode, unit);
  const branches: { pattern: Evaluate; splat: boolean; body: Evaluate }[] = [];
  let fallback: Evaluate | undefined;
  for (const option of options) {
    const body = compileLazily(option.body, unit);
    for (const value of option.values) {
      if (withoutParentheses(value).kind === 'default') fallback = body;
      else branches.push({ pattern: compileExpression(value, unit), splat: isSplat(value), body });
    }
  }
  const choose = (scope: Scope, subject: Value): Evaluate | undefined => {
    for (const { pattern, splat, body } of branches) {
      const value = pattern(scope);
      if (splat ? (value as Value[]).some((item) => matches(subject, item, scope)) : matches(subject, value, scope)) {
        return body;
      }
    }
    return fallback;
  };
  return (scope) => {
    const { captures } = scope;
    const subject = test(scope);
    const branch = choose(scope, subject);
    const value = branch ? branch(scope) : unmatched(subject);
    scope.captures = captures;
    return value;
  };
}

export const compileCase = ({ test, options }: Case, unit: Unit): Evaluate =>
  compileChoice(test, options, unit, () => null);

export function compileSelector(node: Selector, unit: Unit): Evaluate {
  const options = node.options.map(({ match, value }) => ({ values: [match], body: value }));
  return compileChoice(node.test, options, unit, (subject) => {
    throw problem('unmatched-selector', `No matching entry for selector parameter with value '${stringify(subject)}'`, {
      at: spanOf(node.test, unit),
      hint: 'Add a default.',
    });
  });
}
