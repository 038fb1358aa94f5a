import type { CatalogResource } from '@bunraku/catalog';
import { Deferred, Hash, isArray, Sensitive, type Value } from '@bunraku/values';

/** Is given each text, and the name of the nearest field of an object that holds it. */
type Change = (text: string, field: string) => string;

function mapped(data: unknown, change: Change, field: string): unknown {
  if (typeof data === 'string') return change(data, field);
  if (typeof data !== 'object' || data === null) return data;
  const inner = <Part>(part: Part): Part => mapped(part, change, field) as Part;
  if (Array.isArray(data)) return data.map(inner);
  if (data instanceof Hash) return new Hash(Array.from(data, inner));
  if (data instanceof Map) return new Map(Array.from(data as Map<string, Value>, inner));
  if (data instanceof Sensitive) return new Sensitive(inner(data.value));
  if (data instanceof Deferred) return new Deferred(data.name, inner(data.args));
  if (Object.getPrototypeOf(data) !== Object.prototype) return data;
  return Object.fromEntries(Object.entries(data).map(([name, part]) => [name, mapped(part, change, name)]));
}

/** A copy of plain data and the values in it, with every text changed. */
export const mapTexts = <Data>(data: Data, change: Change): Data => mapped(data, change, '') as Data;

function mayHold(value: Value, text: string): boolean {
  if (typeof value === 'string') return value.length >= text.length && value.includes(text);
  if (typeof value !== 'object' || value === null) return false;
  if (isArray(value)) return anyMayHold(value, text);
  return !(value instanceof Hash) || anyMayHold(value.values(), text) || anyMayHold(value.keys(), text);
}

function anyMayHold(values: Iterable<Value>, text: string): boolean {
  for (const value of values) if (mayHold(value, text)) return true;
  return false;
}

/** In its title or parameters. Errs on the side of yes for rich values, which are rare. */
export const mayMention = ({ title, parameters }: CatalogResource, text: string): boolean =>
  title.includes(text) || anyMayHold(parameters.values(), text);
