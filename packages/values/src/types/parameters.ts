/** Checks of what a manifest puts between a type's brackets. */
import { problem, type DiagnosticError } from '../diagnostics/diagnostic.ts';
import { flatten, type Value } from '../value.ts';
import { DataType, typeNameOf } from './data-type.ts';

export const badParameter = (type: DataType, expected: string, actual: Value): DiagnosticError =>
  problem('invalid-type-parameter', `${type.name}[] expects ${expected}, got ${typeNameOf(actual)}`);

/** The parameters with nested arrays flattened, of which there must be between `min` and `max`. */
export function countedParameters(type: DataType, args: readonly Value[], min: number, max = min): Value[] {
  const given = flatten(args);
  if (given.length >= min && given.length <= max) return given;
  const count = min === max ? `${min}` : max === Infinity ? `at least ${min}` : `${min} to ${max}`;
  const noun = (max === Infinity ? min : max) === 1 ? 'parameter' : 'parameters';
  throw problem('invalid-type-parameter', `${type.name}[] takes ${count} ${noun}, got ${given.length}`);
}

export function typeParameter(type: DataType, given: Value): DataType {
  if (given instanceof DataType) return given;
  throw badParameter(type, 'a type', given);
}

export function stringParameter(type: DataType, given: Value): string {
  if (typeof given === 'string') return given;
  throw badParameter(type, 'a String', given);
}
