import { didYouMean, toJson, type Value } from '@bunraku/values';
import { ENTITY_NAMES, fieldNames, ROUTE, typeOf, type EntityName } from '../entities.ts';
import { keepWithin, refusal } from '../limits.ts';
import type { Field, Step } from '../tree.ts';

/** For a message. */
export function shown(value: Value | undefined): string {
  const text = value === undefined ? 'nothing' : toJson(value);
  return text.length > 200 ? `${text.slice(0, 200)}…` : text;
}

export function readEntity(name: Value | undefined): EntityName {
  const entity = ENTITY_NAMES.find((known) => typeof name === 'string' && known === name.replaceAll('-', '_'));
  if (entity) return entity;
  const hint = (typeof name === 'string' && didYouMean(name, ENTITY_NAMES)) || `There are: ${ENTITY_NAMES.join(', ')}.`;
  throw refusal(`There is no entity ${shown(name)}`, { hint });
}

/** A step as it is written, which may be `match("pattern")`. */
export type WrittenStep = Step | { readonly kind: 'match'; readonly pattern: string };

const STEP = /\.(?:match\("(.*?)"\)|"(.*?[^\\])"|([^.]+?))(?:\[(\d{1,9})\])?(?=\.|$)/sy;

export function splitField(text: string): [name: string, steps: WrittenStep[]] {
  const [name = ''] = text.split('.', 1);
  const steps: WrittenStep[] = [];
  for (STEP.lastIndex = name.length; STEP.lastIndex < text.length;) {
    const [, pattern, quoted, bare, index] = STEP.exec(text) ?? [];
    const key = quoted?.replaceAll('\\"', '"') ?? bare;
    if (pattern !== undefined) steps.push({ kind: 'match', pattern });
    else if (key !== undefined) steps.push({ kind: 'key', key });
    else throw refusal(`The field '${text}' has an empty part`);
    if (index !== undefined) steps.push({ kind: 'index', index: Number(index) });
    keepWithin('steps', steps.length, 'The length of a dotted path');
  }
  return [name, steps];
}

export function readField(entity: EntityName, text: Value | undefined): Field {
  if (typeof text !== 'string') throw refusal(`Expected the name of a field, but found ${shown(text)}`);
  const [name, written] = splitField(text);
  const type = name === ROUTE ? undefined : typeOf(entity, name);
  if (!type) {
    const hint = /^(?:facts|trusted)\./.test(text)
      ? 'Ask inventory, or use a subquery: inventory { facts.… }'
      : (didYouMean(name, fieldNames(entity)) ?? `Its fields are: ${fieldNames(entity).join(', ')}.`);
    throw refusal(`'${text}' is not a field of ${entity}`, { hint });
  }
  if (written.length > 0 && type !== 'document') throw refusal(`The field '${name}' of ${entity} has no dotted paths`);
  const steps = written.filter((step) => step.kind !== 'match');
  if (steps.length < written.length) throw refusal('match() serves only to compare facts and trusted facts');
  return { name, type, steps };
}

/** A field that a filter or an order can use. */
export function readSearchable(entity: EntityName, text: Value | undefined): Field {
  const field = readField(entity, text);
  if (field.type === 'children') throw refusal(`The field '${field.name}' of ${entity} can only be returned`);
  return field;
}
