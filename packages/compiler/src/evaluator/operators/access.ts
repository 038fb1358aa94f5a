/** The `[]` operator. */
import {
  Binary,
  builtinType,
  ClassType,
  DataType,
  flatten,
  Hash,
  isArray,
  isAscii,
  isInteger,
  parseNumber,
  problem,
  ResourceType,
  stringify,
  typeNameOf,
  typeOf,
  type Span,
  type Value,
} from '@bunraku/values';
import type { Scope } from '../../assembly/scope.ts';
import { toNumeric } from './arithmetic.ts';

/** The start and end of `[start, count]`, where a negative number counts from the end. */
function sliceBounds(length: number, start: number, count: number): [number, number] {
  const from = start < 0 ? length + start : start;
  const to = count < 0 ? length + count + 1 : from + count;
  return [Math.max(0, from), Math.max(0, to)];
}

function indexes(target: Value, keys: readonly Value[], convert: (key: Value) => Value | undefined): number[] {
  const flat = flatten(keys);
  if (flat.length !== 1 && flat.length !== 2) {
    throw problem('bad-access', `${typeNameOf(target)} supports [] with one or two arguments. Got ${flat.length}`);
  }
  return flat.map((key) => {
    const index = convert(key);
    if (isInteger(index)) return Number(index);
    throw problem('bad-access', `${typeNameOf(target)}[] cannot use ${typeNameOf(key)} where Integer is expected`);
  });
}

function textBounds(target: Value, length: number, keys: readonly Value[]): [number, number] {
  const [start = 0, count = 1] = indexes(target, keys, (key) => (typeof key === 'string' ? parseNumber(key) : key));
  return sliceBounds(length, start, count);
}

function accessString(text: string, keys: readonly Value[]): string {
  if (isAscii(text)) return text.slice(...textBounds(text, text.length, keys));
  const characters = [...text];
  return characters.slice(...textBounds(text, characters.length, keys)).join('');
}

function accessArray(items: readonly Value[], keys: readonly Value[], scope: Scope, span: Span): Value {
  const [start = 0, count] = indexes(items, keys, (key) => toNumeric(key, scope, span));
  return count === undefined ? (items.at(start) ?? null) : items.slice(...sliceBounds(items.length, start, count));
}

function readParameter(type: string, title: string, name: Value, scope: Scope): Value {
  const resource = scope.compilation.resourceTable.find(type, title);
  if (!resource) throw problem('unknown-resource', `Resource not found: ${type}['${title}']`);
  if (typeof name !== 'string' || !resource.accepts(name)) {
    throw problem(
      'unknown-attribute',
      `The resource ${type}['${title}'] does not have a parameter called '${stringify(name)}'`,
    );
  }
  return resource.settings.get(name)?.value ?? resource.scope?.defaultSettings(type).get(name)?.value ?? null;
}

/** One key gives one result; several, or an array of them, give an array. `undef` among them is left out. */
function forEachKey(keys: readonly Value[], resultOf: (key: Value) => Value): Value {
  const [first = null] = keys;
  if (keys.length === 1 && !isArray(first)) return first === null ? null : resultOf(first);
  return flatten(keys)
    .filter((key) => key !== null)
    .map(resultOf);
}

function accessResourceType(type: ResourceType, keys: readonly Value[], scope: Scope): Value {
  const { title } = type;
  if (title !== undefined) return forEachKey(keys, (key) => readParameter(type.name, title, key, scope));
  if (type.resourceType !== undefined) {
    return forEachKey(keys, (key) =>
      typeof key === 'string' ? new ResourceType(type.name, key) : type.parameterize([key]),
    );
  }
  const [first = null, ...titles] = keys;
  if (titles.length === 0 && first instanceof ResourceType) return first;
  const named = type.parameterize([first]) as ResourceType;
  return titles.length === 0 ? named : accessResourceType(named, titles, scope);
}

/** In a Struct, Puppet takes a value for its general type, and a string for the name of a Ruby class. */
function withMemberTypes(members: Value): Value {
  if (!(members instanceof Hash)) return members;
  const asType = (value: Value): DataType => {
    if (value instanceof DataType) return value;
    return typeof value === 'string'
      ? builtinType('Runtime')!.parameterize(['ruby', value])
      : typeOf(value, 'generalized');
  };
  return new Hash(Array.from(members, ([key, value]) => [key, asType(value)]));
}

function accessType(type: DataType, keys: readonly Value[], scope: Scope): Value {
  if (type instanceof ResourceType) return accessResourceType(type, keys, scope);
  if (!(type instanceof ClassType)) return type.parameterize(type.name === 'Struct' ? keys.map(withMemberTypes) : keys);
  const { className } = type;
  return forEachKey(keys, (key) =>
    className === undefined ? type.parameterize([key]) : readParameter('Class', className, key, scope),
  );
}

export function access(target: Value, keys: readonly Value[], scope: Scope, span: Span): Value {
  if (keys.length === 0) throw problem('bad-access', `${typeNameOf(target)}[] needs at least one argument`);
  if (target instanceof Hash) {
    if (keys.length === 1) return target.get(keys[0]!) ?? null;
    return keys.map((key) => target.get(key) ?? null).filter((value) => value !== null);
  }
  if (target instanceof DataType) return accessType(target, keys, scope);
  if (isArray(target)) return accessArray(target, keys, scope, span);
  if (typeof target === 'string' || target instanceof Binary) {
    const piece =
      typeof target === 'string'
        ? accessString(target, keys)
        : new Binary(target.bytes.subarray(...textBounds(target, target.bytes.length, keys)));
    scope.compilation.watcher?.cut(target, piece);
    return piece;
  }
  throw problem('bad-operand', `Operator '[]' is not applicable to a value of type ${typeNameOf(target)}`);
}
