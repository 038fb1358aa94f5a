// Data types and versions for Ruby on a node. Nothing is held for Ruby here: each crosses as its text.
import { plainCodec, Tagged, type RichCodec } from '@bunraku/ruby';
import {
  compare,
  DataType,
  describeMismatch,
  newInstance,
  parseType,
  RichValue,
  typeOf,
  type Value,
} from '@bunraku/values';

export const machineCodec: RichCodec = {
  ...plainCodec,
  encode: (value) => (value instanceof Tagged ? value : plainCodec.encode(value)),
  decode(tag, fields) {
    if (tag === 'type') return parseType(fields[1] as string);
    if (tag !== 'value') return plainCodec.decode(tag, fields);
    const [type, text] = fields[0] as [string, string];
    return newInstance(parseType(type), [text]);
  },
};

const REMOTE_VALUES = new Set(['SemVer', 'SemVerRange', 'Timespan', 'Timestamp']);

/** As an object with methods, where a resource's parameter would be text. */
function asObject(value: Value): Value {
  if (value instanceof DataType) return new Tagged('type', [null, value.name, value.toString(), null]);
  if (!(value instanceof RichValue) || !REMOTE_VALUES.has(value.typeName)) return value;
  return new Tagged('value', [[value.typeName, value.toString()], value.typeName, value.toString()]);
}

/** Undefined for a question about something else. */
export function answerAboutValues(
  question: string,
  [first = null, second = null]: readonly Value[],
): Value | undefined {
  const type = first as DataType;
  switch (question) {
    case 'parse_type':
      return asObject(parseType(first as string));
    case 'new_instance':
      return asObject(newInstance(type, second as Value[]));
    case 'is_instance':
      return type.isInstance(second);
    case 'is_assignable':
      return type.isAssignableFrom(second as DataType);
    case 'type_parameters':
      return type.parameters.map(asObject);
    case 'resolved_type':
      return asObject(type.resolved);
    case 'generalized_type':
      return asObject(type.generalize());
    case 'type_of':
      return asObject(typeOf(first, second as Parameters<typeof typeOf>[1]));
    case 'describe_mismatch':
      return describeMismatch(type, second);
    case 'compare':
      return compare(first, second) ?? null;
    default:
      return undefined;
  }
}
