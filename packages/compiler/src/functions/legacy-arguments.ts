import { Hash, isArray, RichValue, type Value } from '@bunraku/values';

const PASSED_AS_TEXT = new Set(['Regexp', 'SemVer', 'SemVerRange', 'Binary', 'Timespan', 'Timestamp']);

function simplified(value: Value): Value {
  if (isArray(value)) return value.map(simplified);
  if (value instanceof Hash) return new Hash([...value].map(([key, item]) => [simplified(key), simplified(item)]));
  return value instanceof RichValue && PASSED_AS_TEXT.has(value.typeName) ? value.toString() : value;
}

/** An argument as the functions older than Puppet 4 receive it: undef is empty text, and several types are text. */
export const legacyArgument = (value: Value): Value => (value === null ? '' : simplified(value));
