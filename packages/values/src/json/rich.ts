/** Puppet's rich JSON: plain JSON in which other values are objects tagged with `__ptype`. */
import { builtinType } from '../conversions/builtin-types.ts';
import { newInstance } from '../conversions/new-instance.ts';
import type { TypeResolver } from '../conversions/parse-type.ts';
import { problem } from '../diagnostics/diagnostic.ts';
import { Hash } from '../hash.ts';
import { Regexp } from '../rich/regexp.ts';
import { Sensitive } from '../rich/sensitive.ts';
import { Timespan } from '../time/timespan.ts';
import { TypeAlias } from '../types/alias.ts';
import { DataType } from '../types/data-type.ts';
import { ObjectValue } from '../types/objects.ts';
import { DEFAULT, Float, isArray, RichValue, type Value } from '../value.ts';
import { describeType, readType, STRUCT_ELEMENT } from './pcore.ts';
import { jsonFloat, jsonString, toJson } from './write.ts';

const TYPE_KEY = '__ptype';
const VALUE_KEY = '__pvalue';

/** The types whose values travel as their text. */
const TEXTUAL = new Set(['Binary', 'Regexp', 'SemVer', 'SemVerRange', 'Timespan', 'Timestamp', 'URI']);

const tagged = (name: string, value: Value): Hash => new Hash().set(TYPE_KEY, name).set(VALUE_KEY, value);

function hasPlainKeys(hash: Hash): boolean {
  for (const key of hash.keys()) if (typeof key !== 'string' || key === TYPE_KEY) return false;
  return true;
}

function taggedFields(name: string, fields: Hash, convert: (value: Value) => Value): Hash {
  const data = new Hash().set(TYPE_KEY, name);
  fields.forEach((field, key) => data.set(key, convert(field)));
  return data;
}

/** `enclosing` holds the aliases being written, to notice one that contains itself. */
function typeToData(type: DataType, enclosing: readonly DataType[]): Hash {
  if (enclosing.includes(type)) {
    throw problem('not-serializable', `The recursive type ${type.name} cannot be written to a catalog`);
  }
  const inner = type instanceof TypeAlias ? [...enclosing, type] : enclosing;
  const elements = new Set<Value>();
  const convert = (value: Value): Value => {
    if (value instanceof DataType) return typeToData(value, inner);
    if (elements.has(value)) return taggedFields(STRUCT_ELEMENT, value as Hash, convert);
    if (value instanceof Hash) return new Hash(Array.from(value, ([key, item]) => [key, convert(item)]));
    return isArray(value) ? value.map(convert) : toRichData(value);
  };
  const [model, fields] = describeType(type, (element) => (elements.add(element), element));
  return taggedFields(model, fields, convert);
}

function richToData(value: RichValue): Value {
  if (value instanceof Sensitive) return tagged('Sensitive', toRichData(value.value));
  if (value instanceof ObjectValue) return taggedFields(value.typeName, value.attributes, toRichData);
  if (value instanceof DataType) return typeToData(value, []);
  if (value === DEFAULT) return new Hash().set(TYPE_KEY, 'Default');
  if (value instanceof Regexp) return tagged('Regexp', value.source);
  if (value instanceof Timespan) return tagged('Timespan', value.toExactString());
  // A Ruby object, such as a symbol in parsed YAML.
  if (value.typeName === 'Runtime') return value.toString();
  if (TEXTUAL.has(value.typeName)) return tagged(value.typeName, value.toString());
  throw problem('not-serializable', `A value of type ${value.typeName} cannot be written to a catalog`);
}

/** The value as plain data. Sensitive content is in the clear. */
export function toRichData(value: Value): Value {
  if (typeof value !== 'object' || value === null || value instanceof Float) return value;
  if (isArray(value)) return value.map(toRichData);
  if (value instanceof RichValue) return richToData(value);
  if (!hasPlainKeys(value)) return tagged('Hash', [...value].flat().map(toRichData));
  return new Hash(Array.from(value, ([key, item]) => [key, toRichData(item)]));
}

/** The JSON of `toRichData(value)`. Every catalog passes through here, so plain data is written without a copy. */
export function toRichJson(value: Value): string {
  if (typeof value === 'string') return jsonString(value);
  if (typeof value !== 'object' || value === null) return String(value);
  if (value instanceof Float) return jsonFloat(value);
  let text = '';
  if (isArray(value)) {
    for (const item of value) text += (text === '' ? '' : ',') + toRichJson(item);
    return `[${text}]`;
  }
  if (value instanceof RichValue || !hasPlainKeys(value)) return toJson(toRichData(value));
  value.forEach((item, key) => {
    text += `${text === '' ? '' : ','}${jsonString(key as string)}:${toRichJson(item)}`;
  });
  return `{${text}}`;
}

function readTagged(name: Value, fields: Hash, resolveType: TypeResolver | undefined): Value {
  if (typeof name !== 'string') throw problem('invalid-rich-data', `${TYPE_KEY} must be the name of a type`);
  const value = fields.get(VALUE_KEY);
  if (name === 'Default') return DEFAULT;
  if (name === 'Sensitive') return new Sensitive(value ?? null);
  // Puppet's servers write Ruby's symbols so.
  if (name === 'Symbol' && typeof value === 'string') return value;
  if (name === 'Hash' && isArray(value) && value.length % 2 === 0) {
    return new Hash(value.flatMap((key, at) => (at % 2 === 0 ? [[key, value[at + 1]!] as const] : [])));
  }
  const described = readType(name, fields);
  if (described !== undefined) return described;
  const type = builtinType(name) ?? resolveType?.(name);
  if (!type) throw problem('invalid-rich-data', `The data holds a value of the unknown type '${name}'`);
  return newInstance(type, [value === undefined ? fields : value]);
}

/** Revives the tagged objects in parsed JSON. Parts that hold none are shared with `data`. */
export function fromRichData(data: Value, resolveType?: TypeResolver): Value {
  if (typeof data !== 'object') return data;
  if (isArray(data)) {
    const items = data.map((item) => fromRichData(item, resolveType));
    return items.every((item, index) => item === data[index]) ? data : items;
  }
  if (!(data instanceof Hash)) return data;
  const name = data.get(TYPE_KEY);
  let revived = name === undefined ? undefined : data.copy();
  data.forEach((item, key) => {
    const value = fromRichData(item, resolveType);
    if (value !== item) (revived ??= data.copy()).set(key, value);
  });
  if (name === undefined) return revived ?? data;
  revived!.delete(TYPE_KEY);
  return readTagged(name, revived!, resolveType);
}
