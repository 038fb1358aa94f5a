import { capitalizeSegments, ClassType, Hash, isArray, ResourceType, RichValue, T, type Value } from '@bunraku/values';

const PASSED_AS_TEXT = new Set(['Regexp', 'SemVer', 'SemVerRange', 'Binary', 'Timespan', 'Timestamp']);

function simplified(value: Value): Value {
  if (isArray(value)) return value.map(simplified);
  if (value instanceof Hash) return new Hash([...value].map(([key, item]) => [simplified(key), simplified(item)]));
  return value instanceof RichValue && PASSED_AS_TEXT.has(value.typeName) ? value.toString() : value;
}

/** An argument as the functions older than Puppet 4 receive it: undef is empty text, and several types are text. */
export const legacyArgument = (value: Value): Value => (value === null ? '' : simplified(value));

/** The same for a function that prints its arguments, where a reference has the form that it has in a catalog. */
export function printedArgument(value: Value): Value {
  if (value instanceof ClassType && value.className) return `Class[${capitalizeSegments(value.className)}]`;
  return value instanceof ResourceType ? `${value.name}[${value.title ?? ''}]` : legacyArgument(value);
}

/** What those functions can take where they want a string. */
export const LEGACY_TEXT = T.variant(
  T.string,
  T.undef,
  T.binary,
  T.regexp,
  T.semVer,
  T.semVerRange,
  T.timespan,
  T.timestamp,
);
