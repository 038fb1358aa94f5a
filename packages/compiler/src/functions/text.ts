import {
  flatten,
  Hash,
  isArray,
  iterate,
  problem,
  sprintf as format,
  T,
  TypeAlias,
  typeNameOf,
  type DataType,
  type Value,
} from '@bunraku/values';
import { warnIfOctal } from '../hiera/octal-warning.ts';
import { defineFunction, repeated, signature, type BuiltinFunction } from '../runtime/define.ts';
import { legacyArgument, printedArgument } from './legacy-arguments.ts';
import { capitalized, lowerCase } from './letter-case.ts';

type Transform = (text: string) => string;

const NESTED_TEXT: DataType = new TypeAlias('StringData', () =>
  T.variant(T.string, T.numeric, T.array(NESTED_TEXT), T.hash(NESTED_TEXT, NESTED_TEXT)),
);

function caseFunction(name: string, doc: string, transform: Transform): BuiltinFunction {
  const apply = (value: Value): Value => {
    if (typeof value === 'string') return transform(value);
    if (isArray(value)) return value.map(apply);
    return value instanceof Hash ? new Hash([...value].map(([key, item]) => [apply(key), apply(item)])) : value;
  };
  return defineFunction(name, {
    doc: `${doc} In arrays and hashes it changes every string, keys too.`,
    signatures: [
      signature([T.string], T.string, (_call, text) => transform(text)),
      signature([NESTED_TEXT], T.any, (_call, value) => apply(value)),
    ],
  });
}

const FLAT_TEXTS = T.iterable.parameterize([T.variant(T.string, T.numeric)]);

function textFunction(name: string, doc: string, transform: Transform): BuiltinFunction {
  return defineFunction(name, {
    doc: `${doc} Given several strings, it changes each; numbers are left alone.`,
    signatures: [
      signature([T.string], T.string, (_call, text) => transform(text)),
      signature([T.numeric], T.numeric, (_call, number) => number),
      signature([FLAT_TEXTS], T.array(), (_call, items) =>
        Array.from(iterate(items)!, (item) => (typeof item === 'string' ? transform(item) : item)),
      ),
    ],
  });
}

const withoutLeading: Transform = (text) => text.replace(/^[\0\t-\r ]+/, '');
const withoutTrailing: Transform = (text) => text.replace(/(?<![\0\t-\r ])[\0\t-\r ]+$/, '');

function shellWord(word: Value): string {
  if (typeof word !== 'string')
    throw problem('argument-mismatch', `'shellquote' expects strings, got ${typeNameOf(word)}`);
  if (/^[\w@%+=:,./-]+$/.test(word)) return word;
  if (/[!"`$\\]/.test(word) && !word.includes("'")) return `'${word}'`;
  return `"${word.replaceAll(/[!"`$\\]/g, '\\$&')}"`;
}

const shellquote = defineFunction('shellquote', {
  doc: 'The arguments as one line for a Bourne shell, each quoted as far as it needs.',
  signatures: [
    signature([repeated(T.any)], T.string, (_call, words) =>
      flatten(words.map(legacyArgument)).map(shellWord).join(' '),
    ),
  ],
});

const sprintf = defineFunction('sprintf', {
  doc: "Formats values as Ruby's `sprintf` does. With one hash, the format may use `%<name>s` and `%{name}`.",
  signatures: [
    signature([T.optional(T.string), repeated(T.any)], T.string, ({ compilation }, template, args) => {
      // A format that prints octal digits is the right way to use such a number.
      if (!/%[-#\d.]*o/.test(template ?? '')) for (const argument of args) warnIfOctal(compilation, argument);
      return format(template ?? '', args.map(printedArgument));
    }),
  ],
});

export const textFunctions = [
  caseFunction('upcase', 'Converts to upper case.', (text) => text.toUpperCase()),
  caseFunction('downcase', 'Converts to lower case.', lowerCase),
  textFunction('capitalize', 'Makes the first character upper case and the others lower.', capitalized),
  textFunction('camelcase', 'Turns `max_open_files` into `MaxOpenFiles`.', (text) =>
    text.split('_').map(capitalized).join(''),
  ),
  textFunction('strip', 'Removes ASCII white space from both ends.', (text) => withoutLeading(withoutTrailing(text))),
  textFunction('lstrip', 'Removes ASCII white space from the start.', withoutLeading),
  textFunction('rstrip', 'Removes ASCII white space from the end.', withoutTrailing),
  textFunction('chomp', 'Removes one line ending from the end.', (text) => text.replace(/(?:\r\n?|\n)$/, '')),
  textFunction('chop', 'Removes the last character, or a final CR LF.', (text) => text.replace(/(?:\r\n|.)$/su, '')),
  shellquote,
  sprintf,
];
