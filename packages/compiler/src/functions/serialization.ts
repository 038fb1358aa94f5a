import { Hash, isArray, Sensitive, T, toJson, type Value } from '@bunraku/values';
import { toYaml } from '@bunraku/values/yaml';
import { defineFunction, optional, signature } from '../runtime/define.ts';

/** Writes what Sensitive values hold, and makes the text Sensitive if there were any. */
function keepingSecrets(data: Value, write: (plain: Value) => string): Value {
  let holdsSecret = false;
  const open = (value: Value): Value => {
    if (isArray(value)) return value.map(open);
    if (value instanceof Hash) return new Hash([...value].map(([key, item]) => [open(key), open(item)]));
    holdsSecret ||= value instanceof Sensitive;
    return value instanceof Sensitive ? open(value.value) : value;
  };
  const text = write(open(data));
  return holdsSecret ? new Sensitive(text) : text;
}

const TEXT = T.variant(T.string, T.sensitive(T.string));
const LAYOUT = T.struct({ 'indentation?': T.integerBetween(1, 9), 'line_width?': T.integerBetween(-1, 2 ** 31) });
const FALLBACK_NOTE = 'The result is Sensitive if any part is. A module that has a function of this name replaces it.';

export const serializationFunctions = [
  defineFunction('to_yaml', {
    doc: `A value as YAML, laid out as Ruby does. ${FALLBACK_NOTE}`,
    signatures: [
      signature([T.any, optional(LAYOUT)], TEXT, (_call, data, options) => {
        const [indentation, lineWidth] = ['indentation', 'line_width'].map(
          (name) => options?.get(name) as number | undefined,
        );
        return keepingSecrets(data, (plain) => toYaml(plain, { indentation, lineWidth }));
      }),
    ],
  }),
  defineFunction('to_json', {
    doc: `A value as JSON on one line. ${FALLBACK_NOTE}`,
    signatures: [signature([T.any], TEXT, (_call, data) => keepingSecrets(data, (plain) => toJson(plain)))],
  }),
];
