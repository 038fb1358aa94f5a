import { isArray, type Value } from '@bunraku/values';
import type { EntityName, FieldType } from '../entities.ts';
import { keepWithin, refusal } from '../limits.ts';
import type { Aggregate, Column, Expression } from '../tree.ts';
import { readField, readSearchable, shown } from './field.ts';

const NUMERIC: readonly FieldType[] = ['number', 'value', 'document'];
/** The types of field that each takes. */
const FUNCTIONS: Readonly<Record<Aggregate | 'to_string', readonly FieldType[]>> = {
  count: [...NUMERIC, 'text', 'time', 'boolean', 'list', 'path'],
  avg: NUMERIC,
  sum: NUMERIC,
  min: [...NUMERIC, 'text', 'time'],
  max: [...NUMERIC, 'text', 'time'],
  to_string: ['time'],
};

function readCall(entity: EntityName, [name, argument, ...rest]: readonly Value[]): Expression {
  const known = (Object.keys(FUNCTIONS) as (keyof typeof FUNCTIONS)[]).find((each) => each === name);
  if (!known) {
    throw refusal(`There is no function ${shown(name)}`, { hint: `There are: ${Object.keys(FUNCTIONS).join(', ')}.` });
  }
  if (known === 'count' && argument === undefined) return { kind: 'aggregate', name: known, field: undefined };
  const field = readSearchable(entity, argument);
  if (!FUNCTIONS[known].includes(field.type)) throw refusal(`${known}() cannot be used on the field '${field.name}'`);
  const [format] = rest;
  if (known !== 'to_string' && rest.length === 0) return { kind: 'aggregate', name: known, field };
  if (known === 'to_string' && rest.length === 1 && typeof format === 'string') return { kind: known, field, format };
  throw refusal(`${known}() takes ${known === 'to_string' ? 'a field and a format' : 'one field'}`);
}

export function readColumn(entity: EntityName, written: Value): Column {
  if (isArray(written) && written[0] === 'function') {
    return { expression: readCall(entity, written.slice(1)), label: written[1] as string };
  }
  return { expression: { kind: 'field', field: readField(entity, written) }, label: written as string };
}

/** A label that comes again is numbered: `count`, `count_2`. */
export function readColumns(entity: EntityName, written: readonly Value[]): Column[] {
  keepWithin('columns', written.length, 'The number of fields to return');
  const uses = new Map<string, number>();
  return written.map((each) => {
    const { label, expression } = readColumn(entity, each);
    const use = (uses.get(label) ?? 0) + 1;
    uses.set(label, use);
    return { label: use === 1 ? label : `${label}_${use}`, expression };
  });
}

/** A field or function to order or group by, which may be given by its label among `columns`. */
export function readKey(entity: EntityName, columns: readonly Column[], written: Value): Expression {
  const bare = isArray(written) && written.length === 2 && written[0] === 'function' ? written[1] : written;
  const { expression } = columns.find(({ label }) => label === bare) ?? readColumn(entity, written);
  if (expression.field?.type !== 'children') return expression;
  throw refusal(`The field '${expression.field.name}' of ${entity} can only be returned`);
}
