import {
  heredocFault,
  type Heredoc,
  type Interpolation,
  type RenderExpression,
  type RenderText,
} from '@bunraku/language';
import { limitExceeded, problem, Sensitive, stringify, VALUE_LIMITS, type Value } from '@bunraku/values';
import type { Scope } from '../assembly/scope.ts';
import { warnIfOctal } from '../hiera/octal-warning.ts';
import { compileExpression, spanOf, type Evaluate, type Unit } from './expression.ts';

function textOf(value: Value, scope: Scope): string {
  if (typeof value === 'string') return value;
  if (typeof value === 'number') warnIfOctal(scope.compilation, value);
  return stringify(value);
}

export function compileInterpolation(node: Interpolation, unit: Unit): Evaluate {
  const parts = node.parts.map((part) => (typeof part === 'string' ? part : compileExpression(part, unit)));
  return (scope) => {
    let text = '';
    for (const part of parts) text += typeof part === 'string' ? part : textOf(part(scope), scope);
    if (text.length > VALUE_LIMITS.stringLength) {
      throw limitExceeded('The length of a string', VALUE_LIMITS.stringLength).locate(spanOf(node, unit));
    }
    return text;
  };
}

export function compileHeredoc(node: Heredoc, unit: Unit): Evaluate {
  const evaluate = compileExpression(node.text, unit);
  // Text without interpolation was checked when it was parsed.
  if (node.text.kind === 'string') return evaluate;
  return (scope) => {
    const text = evaluate(scope) as string;
    const fault = heredocFault(node.syntax, text);
    if (fault === undefined) return text;
    throw problem('bad-heredoc', fault, { at: spanOf(node.text, unit) });
  };
}

export function compileRender(node: RenderText | RenderExpression, unit: Unit): Evaluate {
  if (node.kind === 'renderText') {
    const { text } = node;
    return (scope) => {
      scope.compilation.rendering.text += text;
      return null;
    };
  }
  const operand = compileExpression(node.operand, unit);
  return (scope) => {
    const value = operand(scope);
    const { rendering } = scope.compilation;
    if (value instanceof Sensitive) rendering.sensitive = true;
    rendering.text += textOf(value instanceof Sensitive ? value.value : value, scope);
    return null;
  };
}
