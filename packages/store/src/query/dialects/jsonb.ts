/** What PostgreSQL does with `jsonb`, for SQLite. */
import { Hash, isArray, isNumeric, parseJson, Source, toDouble, toJson, type Value } from '@bunraku/values';

export const fromJson = (json: string): Value => parseJson(new Source(undefined, json));

/** Shorter keys come first. */
function entriesOf(hash: Hash): [string, Value][] {
  return ([...hash] as [string, Value][]).toSorted(
    ([one], [other]) =>
      Buffer.byteLength(one) - Buffer.byteLength(other) || Buffer.from(one).compare(Buffer.from(other)),
  );
}

export function normalText(value: Value): string {
  if (isArray(value)) return `[${value.map(normalText).join(', ')}]`;
  if (!(value instanceof Hash)) return toJson(value);
  const members = entriesOf(value).map(([key, member]) => `${toJson(key)}: ${normalText(member)}`);
  return `{${members.join(', ')}}`;
}

/** A string without its quotes. */
export function textOf(json: string): string {
  const value = fromJson(json);
  return typeof value === 'string' ? value : normalText(value);
}

const scalarText = (value: Value): string => toJson(value).replace(/\.0$/, '');

export function contains(whole: Value | undefined, part: Value): boolean {
  if (whole === undefined) return false;
  if (isArray(part)) return isArray(whole) && part.every((wanted) => whole.some((item) => contains(item, wanted)));
  if (part instanceof Hash) {
    return whole instanceof Hash && [...part.keys()].every((key) => contains(whole.get(key), part.get(key)!));
  }
  return !isArray(whole) && !(whole instanceof Hash) && scalarText(whole) === scalarText(part);
}

function numberKey(number: number): string {
  const bytes = Buffer.alloc(8);
  bytes.writeDoubleBE(Math.abs(number));
  return number < 0 ? `0${Buffer.from(bytes.map((byte) => ~byte)).toString('hex')}` : `1${bytes.toString('hex')}`;
}

/** Text whose bytes are ordered as the values are: by type, then by size, then member by member. */
export function sortKey(value: Value): string {
  const collection = (rank: number, keys: string[]): string => `${rank}${numberKey(keys.length)}${keys.join('')}`;
  if (typeof value === 'string') return `1${value}\u0001`;
  if (isNumeric(value)) return `2${numberKey(toDouble(value))}`;
  if (typeof value === 'boolean') return `3${Number(value)}`;
  if (isArray(value)) return collection(4, value.map(sortKey));
  if (!(value instanceof Hash)) return '0';
  const members = entriesOf(value).map(([key, member]) => sortKey(key) + sortKey(member));
  return collection(5, members);
}
