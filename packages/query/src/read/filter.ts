import { isArray, isNumeric, type Value } from '@bunraku/values';
import { joinOf, ROUTE, typeOf, type EntityName } from '../entities.ts';
import { refusal } from '../limits.ts';
import type { Field, Filter, JsonType, Operator, Query } from '../tree.ts';
import { readEntity, readField, readSearchable, shown, splitField } from './field.ts';
import { joined, negation } from './logic.ts';
import type { Reader } from './query.ts';
import { readAmong, readPathTest, readPattern, readTest } from './test.ts';

const JSON_TYPES: readonly JsonType[] = ['null', 'string', 'number', 'boolean', 'array', 'object'];

/** The rows whose node has a row in `inner` that passes `filter`. */
function ofSameNode(entity: EntityName, inner: EntityName, filter: Filter | undefined): Filter {
  const field = readField(entity, 'certname');
  const query: Query = {
    entity: inner,
    columns: [{ label: 'certname', expression: { kind: 'field', field } }],
    filter,
  };
  return { kind: 'in', fields: [field], query };
}

const inside = (name: string, key: string): Field => ({ name, type: 'document', steps: [{ kind: 'key', key }] });

/** `["fact", name]`, where the name may be that of a fact, or a path into one. */
function byFact(entity: EntityName, name: string, test: (field: Field) => Filter): Filter {
  const fields = [inside('facts', name), ...(name.includes('.') ? [readField('inventory', `facts.${name}`)] : [])];
  return ofSameNode(entity, 'inventory', joined('or', fields.map(test)));
}

/** Like PuppetDB, this runs one pattern over the path of each leaf, joined by `#~`. */
function byMatchedPath(entity: EntityName, text: string, operator: Operator | '~', value: Value): Filter | undefined {
  const [name, written] = splitField(text);
  if (entity !== 'inventory' || !written.some(({ kind }) => kind === 'match')) return undefined;
  const steps =
    readField(entity, name).name === 'trusted' ? [{ kind: 'key', key: name } as const, ...written] : written;
  const parts = steps.map((step) => {
    if (step.kind === 'match') return `(?:${step.pattern})`;
    return step.kind === 'index' ? step.index : step.key.replaceAll(/[$(-+.?[-^{-}]/g, '\\$&');
  });
  const [first] = steps;
  const filters = [
    first?.kind === 'key' ? readTest('=', readField('fact_contents', 'name'), first.key) : undefined,
    readTest('~', { name: ROUTE, type: 'text', steps: [] }, readPattern(parts.join('#~'))),
    readTest(operator, { name: 'value', type: 'document', steps: [] }, value),
  ];
  return ofSameNode(entity, 'fact_contents', joined('and', filters));
}

function nodeState(reader: Reader, entity: EntityName, state: Value): Filter | undefined {
  reader.namesNodeState = true;
  const name = typeof state === 'string' ? state.toLowerCase() : state;
  if (name === 'any') return undefined;
  if (name !== 'active' && name !== 'inactive') {
    throw refusal(`node_state is "active", "inactive" or "any", not ${shown(state)}`);
  }
  if (!typeOf(entity, 'certname')) throw refusal(`'node_state' is not a field of ${entity}`);
  return name === 'inactive' ? { kind: 'inactive' } : negation({ kind: 'inactive' });
}

/** The older spellings, in which an array stands for the field. */
function byArray(entity: EntityName, operator: Operator | '~', subject: readonly Value[], value: Value): Filter {
  const [kind, name, argument] = subject;
  if (kind === 'fact' && typeof name === 'string') {
    if (operator !== '=' && operator !== '~' && !isNumeric(value)) {
      throw refusal(`The operator '${operator}' needs a number here, not ${shown(value)}`);
    }
    return byFact(entity, name, (field) => readTest(operator, field, value));
  }
  if (kind === 'parameter' && typeof name === 'string') {
    const field = inside(readField(entity, 'parameters').name, name);
    const test = readTest(operator, field, value);
    // Unlike a dotted path, this compares an array or a hash whole.
    return operator === '=' ? { kind: 'and', filters: [test, { kind: 'compare', operator, field, value }] } : test;
  }
  const type = JSON_TYPES.find((known) => known === value);
  if (kind === 'function' && name === 'jsonb_typeof' && operator === '=' && type) {
    const field = readField(entity, argument);
    if (field.type === 'value' || field.type === 'document') return { kind: 'json-type', field, type };
  }
  throw refusal(`${shown(subject)} cannot be compared with '${operator}' and ${shown(value)}`);
}

const searched = (entity: EntityName, name: Value | undefined): Field =>
  readSearchable(entity, entity === 'resources' && name === 'tag' ? 'tags' : name);

const asStored = (subject: Value, value: Value): Value =>
  subject === 'tag' && typeof value === 'string' ? value.toLowerCase() : value;

function comparison(reader: Reader, entity: EntityName, clause: readonly Value[]): Filter | undefined {
  const [operator, subject, value] = clause as [Operator | '~', Value, Value];
  if (operator === '=' && subject === 'node_state') return nodeState(reader, entity, value);
  if (operator === '=' && shown(subject) === '["node","active"]') {
    return nodeState(reader, entity, value ? 'active' : 'inactive');
  }
  if (isArray(subject)) return byArray(entity, operator, subject, value);
  if (entity === 'reports' && operator === '=' && subject === 'type' && value === 'any') {
    return negation({ kind: 'null', field: readField(entity, subject) });
  }
  const matched = typeof subject === 'string' ? byMatchedPath(entity, subject, operator, value) : undefined;
  return matched ?? readTest(operator, searched(entity, subject), asStored(subject, value));
}

function membership(reader: Reader, entity: EntityName, subject: Value, members: Value): Filter {
  if (isArray(members) && members[0] === 'array') {
    const [, values] = members;
    if (!isArray(values)) throw refusal(`'array' needs a list of values, not ${shown(values)}`);
    const [kind, name] = isArray(subject) ? subject : [];
    if (kind === 'fact' && typeof name === 'string') return byFact(entity, name, (field) => readAmong(field, values));
    return readAmong(
      searched(entity, subject),
      values.map((value) => asStored(subject, value)),
    );
  }
  const fields = (isArray(subject) ? subject : [subject]).map((name) => readSearchable(entity, name));
  const query = reader.subquery(members);
  if (query.columns.length === fields.length) return { kind: 'in', fields, query };
  throw refusal(`The subquery must return as many fields as are compared with it, which is ${fields.length}`);
}

function implicitSubquery(reader: Reader, entity: EntityName, [name, ...filter]: readonly Value[]): Filter {
  const inner = readEntity(name);
  const join = joinOf(entity, inner);
  if (!join) throw refusal(`There is no implicit relationship between ${entity} and ${inner}`);
  return membership(reader, entity, join[0], ['from', inner, ['extract', join[1], ...filter]]);
}

export function readFilter(reader: Reader, entity: EntityName, clause: Value): Filter | undefined {
  return reader.within(clause, () => {
    if (!isArray(clause) || typeof clause[0] !== 'string') {
      throw refusal(`${shown(clause)} is not a condition: expected an array that starts with an operator`);
    }
    const [operator, ...operands] = clause as readonly [string, ...Value[]];
    const [subject = null, value = null] = operands;
    const needs = (least: number, most = least): void => {
      if (operands.length >= least && operands.length <= most) return;
      const count = `${most === least ? 'exactly' : 'at least'} ${least} argument${least === 1 ? '' : 's'}`;
      throw refusal(`'${operator}' takes ${count}, but has ${operands.length} in ${shown(clause)}`);
    };
    const read = (operand: Value): Filter | undefined => readFilter(reader, entity, operand);
    switch (operator) {
      case 'and':
      case 'or':
        needs(1, Infinity);
        return joined(operator, operands.map(read));
      case 'not':
        needs(1);
        return negation(read(subject));
      case '=':
      case '<':
      case '<=':
      case '>':
      case '>=':
      case '~':
        needs(2);
        return comparison(reader, entity, clause);
      case '~>':
        needs(2);
        return readPathTest(searched(entity, subject), value, entity === 'fact_paths');
      case 'null?': {
        needs(2);
        const test: Filter = { kind: 'null', field: searched(entity, subject) };
        return value ? test : negation(test);
      }
      case 'in':
        needs(2);
        return membership(reader, entity, subject, value);
      case 'subquery':
        needs(1, 2);
        return implicitSubquery(reader, entity, operands);
      default:
        throw refusal(`'${operator}' is not an operator, in ${shown(clause)}`);
    }
  });
}
