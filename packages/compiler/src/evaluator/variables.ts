import type { Assignment, Expression, Variable } from '@bunraku/language';
import { ClassType, Hash, interned, isArray, problem, type Value } from '@bunraku/values';
import { mayTellPlace, noteVariable } from '../assembly/place-variables.ts';
import { isCaptureName, RESERVED_VARIABLES, type Scope } from '../assembly/scope.ts';
import { qualifierOf } from '../loader/names.ts';
import type { VariableLayout } from '../loader/variable-layout.ts';
import { located } from '../runtime/located.ts';
import { compileExpression, spanOf, type Evaluate, type Unit } from './expression.ts';
import { unknownVariable } from './unknown-variable.ts';

export function compileVariable(node: Variable, unit: Unit): Evaluate {
  const read = compileRead(node, unit);
  if (!mayTellPlace(node.name)) return read;
  return (scope) => {
    const value = read(scope);
    noteVariable(scope.compilation, node.name, value);
    return value;
  };
}

function compileRead(node: Variable, unit: Unit): Evaluate {
  const name = interned(node.name);
  if (isCaptureName(name)) {
    const index = Number(name);
    return (scope) => scope.findCapture(index) ?? null;
  }
  if (name.includes('::')) {
    const className = interned(qualifierOf(name));
    const leaf = interned(name.slice(name.lastIndexOf('::') + 2));
    return (scope) => {
      const value = scope.findQualified(className, leaf);
      return value === undefined ? unknownVariable(scope, name, spanOf(node, unit)) : value;
    };
  }
  // Where it was last found in the innermost frame.
  let layout: VariableLayout | undefined;
  let slot = 0;
  return (scope) => {
    const { frame } = scope;
    let value = frame.layout === layout ? frame.at(slot) : undefined;
    if (value !== undefined) return value;
    value = frame.get(name);
    if (value === undefined) return searchOutwards(scope, name, node, unit);
    ({ layout } = frame);
    slot = layout.reserve(name);
    return value;
  };
}

function searchOutwards(scope: Scope, name: string, node: Variable, unit: Unit): Value {
  try {
    const value = scope.find(name);
    return value === undefined ? unknownVariable(scope, name, spanOf(node, unit)) : value;
  } catch (error) {
    throw located(error, spanOf(node, unit));
  }
}

/** The value that each target of `[$a, $b] = …` takes. */
function destructure(scope: Scope, targets: readonly Expression[], value: Value): readonly Value[] {
  const names = targets.map((target) => (target.kind === 'variable' ? target.name : '[…]'));
  if (value instanceof Hash) {
    return names.map((name) => {
      if (!value.has(name))
        throw problem('bad-assignment', `No value for required key '${name}' in assignment to variables from hash`);
      return value.get(name)!;
    });
  }
  if (value instanceof ClassType) {
    const className = value.className ?? '';
    if (!scope.compilation.findResource('Class', className)) {
      throw problem('unknown-resource', `Resource not found: Class['${className}']`);
    }
    return names.map((name) => {
      const found = scope.findQualified(className, name);
      noteVariable(scope.compilation, name, found ?? null);
      if (found !== undefined) return found;
      throw problem(
        'bad-assignment',
        `No value for required variable '$${className}::${name}' in assignment from a class`,
      );
    });
  }
  const values = isArray(value) ? value : [value];
  if (values.length === targets.length) return values;
  throw problem(
    'bad-assignment',
    `Mismatched number of variables and values: expected ${targets.length}, got ${values.length}`,
  );
}

function assign(scope: Scope, target: Expression, value: Value): void {
  if (target.kind === 'variable') return scope.assign(target.name, value);
  if (target.kind !== 'array')
    throw problem('bad-assignment', 'Only a variable or an array of variables can be assigned to');
  const values = destructure(scope, target.items, value);
  for (const [index, item] of target.items.entries()) assign(scope, item, values[index]!);
}

export function compileAssignment(node: Assignment, unit: Unit): Evaluate {
  const evaluate = compileExpression(node.value, unit);
  const { target } = node;
  const name = target.kind === 'variable' && !RESERVED_VARIABLES.has(target.name) ? interned(target.name) : undefined;
  let layout: VariableLayout | undefined;
  let slot = 0;
  return (scope) => {
    const value = evaluate(scope);
    const { frame } = scope;
    if (name !== undefined) {
      if (frame.layout !== layout) slot = (layout = frame.layout).reserve(name);
      if (frame.add(name, value, slot)) return value;
    }
    try {
      assign(scope, target, value);
    } catch (error) {
      throw located(error, spanOf(node, unit));
    }
    return value;
  };
}
