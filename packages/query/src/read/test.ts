/** Conditions on one field. */
import { isArray, isNumeric, toJson, type Value } from '@bunraku/values';
import { keepWithin, refusal } from '../limits.ts';
import { toRegExp } from '../pattern.ts';
import type { Field, Filter, Operator, PathPattern, Step, Test } from '../tree.ts';
import { shown } from './field.ts';
import { readTime } from './time.ts';

const isIndex = (value: Value): boolean => typeof value === 'number' && value >= 0 && value < 2 ** 31;

const isPath = (value: Value): value is readonly Value[] =>
  isArray(value) && value.length > 0 && value.every((element) => typeof element === 'string' || isIndex(element));

/** The value as the type of `field` has it. */
function fitted({ name, type }: Field, value: Value): Value {
  if (type === 'time') return readTime(value);
  if (type === 'boolean' && (value === 'true' || value === 'false')) return value === 'true';
  const [fits, expected] =
    type === 'number'
      ? [isNumeric(value), 'a number']
      : type === 'boolean'
        ? [typeof value === 'boolean', 'true or false']
        : type === 'path'
          ? [isPath(value), 'a list of keys and indexes']
          : [type === 'value' || type === 'document' || typeof value === 'string', 'a string'];
  if (!fits) throw refusal(`The field '${name}' is compared with ${expected}, not with ${shown(value)}`);
  return value;
}

export function readPattern(pattern: Value): string {
  if (typeof pattern !== 'string') throw refusal(`A pattern is a string, not ${shown(pattern)}`);
  toRegExp(pattern);
  return pattern;
}

function equality(field: Field, value: Value): Test {
  if (value === null && field.type !== 'document') return { kind: 'null', field };
  if (field.type !== 'document' || field.steps.some(({ kind }) => kind === 'index')) {
    return { kind: 'compare', operator: '=', field, value: fitted(field, value) };
  }
  const steps = field.steps.map((step, position): Step =>
    position > 0 && step.kind === 'key' && /^\d{1,9}$/.test(step.key) ? { kind: 'digits', key: step.key } : step,
  );
  const digits = steps.filter(({ kind }) => kind === 'digits').length;
  keepWithin('digitSteps', digits, 'The number of keys of digits in a dotted path');
  // PuppetDB tests whether the document contains the value, wherever no index is in the way.
  if (digits === 0) return { kind: 'contains', field, value };
  return { kind: 'compare', operator: '=', field: { ...field, steps }, value };
}

function inequality(operator: Operator, field: Field, value: Value): Filter {
  if (!['number', 'time', 'value', 'document'].includes(field.type)) {
    throw refusal(`The operator '${operator}' cannot be used on the field '${field.name}'`);
  }
  const test: Test = { kind: 'compare', operator, field, value: fitted(field, value) };
  if (field.type !== 'value') return test;
  if (!isNumeric(value)) throw refusal(`The operator '${operator}' needs a number here, not ${shown(value)}`);
  return { kind: 'and', filters: [{ kind: 'json-type', field, type: 'number' }, test] };
}

function match(field: Field, pattern: string): Test {
  if (['number', 'time', 'boolean'].includes(field.type)) {
    throw refusal(`The operator '~' cannot be used on the field '${field.name}'`);
  }
  return { kind: 'matches', field, pattern };
}

export function readTest(operator: Operator | '~', field: Field, value: Value): Filter {
  if (operator === '~') return match(field, readPattern(value));
  return operator === '=' ? equality(field, value) : inequality(operator, field, value);
}

export function readAmong(field: Field, values: readonly Value[]): Filter {
  if (field.type === 'list') return { kind: 'or', filters: values.map((value) => equality(field, value)) };
  const asText = (value: Value): Value => (field.type === 'text' && isNumeric(value) ? toJson(value) : value);
  return { kind: 'among', field, values: values.map((value) => fitted(field, asText(value))) };
}

/** The patterns of `fact_paths` must match whole elements, and those of `fact_contents` need not. */
export function readPathTest(field: Field, patterns: Value, anchored: boolean): Test {
  if (field.type !== 'path') throw refusal(`The operator '~>' cannot be used on the field '${field.name}'`);
  if (!isPath(patterns)) throw refusal(`The operator '~>' needs a list of patterns, not ${shown(patterns)}`);
  keepWithin('steps', patterns.length, 'The length of a path');
  const elements = patterns.map((element): PathPattern => {
    const pattern = readPattern(typeof element === 'string' ? element : toJson(element));
    const type = typeof element === 'string' ? (/^\d+$/.test(element) ? 'string' : undefined) : 'number';
    return {
      pattern: anchored ? readPattern(pattern.replace(/^(\(\?[a-z]+\))?(.*)$/s, '$1^(?:$2)$$')) : pattern,
      type,
    };
  });
  return { kind: 'path-matches', field, elements };
}
