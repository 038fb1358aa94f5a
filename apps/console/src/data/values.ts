import { Float, Hash, isArray, parseJson, Source, type Value } from '@bunraku/values';

function plain(value: Value): unknown {
  if (isArray(value)) return value.map(plain);
  if (value instanceof Hash)
    return Object.fromEntries(Array.from(value, ([key, item]) => [key as string, plain(item)]));
  if (value instanceof Float) return value.value;
  return typeof value === 'bigint' ? String(value) : value;
}

/** As `JSON.parse`, but an integer that it would round becomes text. */
export const plainValue = (json: string): unknown =>
  /\d{16}/.test(json) ? plain(parseJson(new Source(undefined, json))) : JSON.parse(json);

export const valueText = (value: unknown): string =>
  typeof value !== 'object' || value === null
    ? String(value)
    : JSON.stringify(value, undefined, 1).replaceAll(/\n */g, ' ');
