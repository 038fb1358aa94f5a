import type { Expression } from '@bunraku/language';
import { Hash, isArray, Sequence, type Value } from '@bunraku/values';
import { compileExpression, withoutParentheses, type Evaluate, type Unit } from './expression.ts';

/** What `*value` stands for. */
export function unfold(value: Value): readonly Value[] {
  if (value === null) return [];
  if (isArray(value)) return value;
  return value instanceof Hash || value instanceof Sequence ? [...value] : [value];
}

export const isSplat = (node: Expression): boolean => withoutParentheses(node).kind === 'splat';

/** The items of an array or the arguments of a call, with splats spread out. */
export function compileList(nodes: readonly Expression[], unit: Unit): Evaluate<Value[]> {
  const items = nodes.map((node) => compileExpression(node, unit));
  if (nodes.some(isSplat)) {
    const spread = nodes.map(isSplat);
    return (scope) => items.flatMap((item, index) => (spread[index] ? (item(scope) as Value[]) : [item(scope)]));
  }
  const [first, second, third] = items;
  if (!first) return () => [];
  if (!second) return (scope) => [first(scope)];
  if (!third) return (scope) => [first(scope), second(scope)];
  if (items.length === 3) return (scope) => [first(scope), second(scope), third(scope)];
  return (scope) => items.map((item) => item(scope));
}
