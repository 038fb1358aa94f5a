import type { ExportFilter } from '@bunraku/catalog';
import type { Collector as CollectorNode, Expression } from '@bunraku/language';
import { flatten, isNumeric, problem, stringify } from '@bunraku/values';
import { Collector } from '../assembly/collector.ts';
import { requireKind } from '../assembly/declare.ts';
import { located } from '../runtime/located.ts';
import { compileAttributes } from './declarations.ts';
import { compileExpression, spanOf, withoutParentheses, type Evaluate, type Unit } from './expression.ts';

const OPERAND_KINDS = new Set([
  'access',
  'variable',
  'boolean',
  'string',
  'interpolation',
  'integer',
  'float',
  'undef',
  'word',
]);

function compileOperand(written: Expression, unit: Unit): Evaluate {
  const node = withoutParentheses(written);
  if (OPERAND_KINDS.has(node.kind)) return compileExpression(node, unit);
  return () => {
    throw problem('bad-query', 'A query can compare only with a string, number, boolean, variable or reference', {
      at: spanOf(node, unit),
    });
  };
}

function compileQuery(written: Expression, unit: Unit): Evaluate<ExportFilter> {
  const node = withoutParentheses(written);
  if (node.kind === 'binary' && (node.operator === 'and' || node.operator === 'or')) {
    const { operator } = node;
    const [left, right] = [compileQuery(node.left, unit), compileQuery(node.right, unit)];
    return (scope) => ({ operator, left: left(scope), right: right(scope) });
  }
  if (node.kind === 'binary' && (node.operator === '==' || node.operator === '!=')) {
    const { operator } = node;
    const [left, right] = [compileOperand(node.left, unit), compileOperand(node.right, unit)];
    return (scope) => {
      const [attribute, value] = [stringify(left(scope)), right(scope)];
      if (attribute === 'tag' && operator === '==' && flatten(value).some(isNumeric)) {
        throw problem('bad-query', 'A tag cannot be a number', { hint: 'Put it in quotes.' });
      }
      return { operator, attribute, value };
    };
  }
  return () => {
    throw problem('bad-query', "A query is made of '==', '!=', 'and' and 'or'", { at: spanOf(node, unit) });
  };
}

export function compileCollector(node: CollectorNode, unit: Unit): Evaluate {
  const span = spanOf(node, unit);
  const { type, exported } = node;
  const query = node.query && compileQuery(node.query, unit);
  const attributes = node.attributes.length > 0 ? compileAttributes(node.attributes, unit, 'override') : undefined;
  return (scope) => {
    try {
      if (type.kind !== 'typeName')
        throw problem('bad-query', 'A collector must begin with the name of a resource type');
      const kind = requireKind(unit.program, type.name);
      if (kind.type === 'Class') throw problem('bad-query', 'Classes cannot be collected');
      const overrides = attributes?.(scope);
      const collector = new Collector({ scope, kind, exported, filter: query?.(scope), overrides, span });
      scope.compilation.collections.push(collector);
      return collector;
    } catch (error) {
      throw located(error, span);
    }
  };
}
