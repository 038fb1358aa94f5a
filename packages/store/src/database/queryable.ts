/** JSON as queries may see it: without Sensitive values, and with only such text as both databases can read. */
import { Hash, isArray, parseJson, Source, toJson, type Value } from '@bunraku/values';
import { storable } from './schema.ts';

const REDACTED = 'Sensitive [value redacted]';
const SUSPECT = /\\u0000|\\ud[89a-f]|"Sensitive"/;

export const exactValue = (json: string): Value => parseJson(new Source(undefined, json));

function redacted(value: Value): Value {
  if (typeof value === 'string') return storable(value);
  if (isArray(value)) return value.map(redacted);
  if (!(value instanceof Hash)) return value;
  if (value.get('__ptype') === 'Sensitive') return REDACTED;
  return new Hash(Array.from(value, ([key, item]) => [redacted(key), redacted(item)]));
}

/** Takes JSON as `toJson` or `JSON.stringify` writes it. */
export const queryable = (json: string): string => (SUSPECT.test(json) ? toJson(redacted(exactValue(json))) : json);
