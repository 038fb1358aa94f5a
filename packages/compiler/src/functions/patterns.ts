/** Functions that take a regular expression. */
import {
  alternativesOf,
  DataType,
  flatten,
  Hash,
  isArray,
  problem,
  Regexp,
  Sensitive,
  stringify,
  T,
  typeNameOf,
  type Match,
  type Value,
} from '@bunraku/values';
import { defineFunction, optional, signature } from '../runtime/define.ts';

const REGEXP_TYPE = T.subtypeOf(T.regexp);

/** The patterns of `Regexp[…]` or `Pattern[…]`. */
const patternsOf = (type: DataType): Regexp[] => type.resolved.parameters.filter((part) => part instanceof Regexp);

function candidates(pattern: Value): Regexp[] {
  if (pattern instanceof Regexp) return [pattern];
  if (typeof pattern === 'string') return [Regexp.of(pattern)];
  if (isArray(pattern)) return flatten(pattern).flatMap(candidates);
  const types = pattern instanceof DataType ? alternativesOf(pattern) : [];
  if (types.length > 0 && types.every((type) => type.name === 'Pattern' || patternsOf(type).length > 0)) {
    return types.flatMap(patternsOf);
  }
  const got = pattern instanceof DataType ? pattern.toString() : typeNameOf(pattern);
  throw problem(
    'argument-mismatch',
    `'match' expects a string, a regular expression, a type that holds some, or an array of these, got ${got}`,
  );
}

function captures(text: string, patterns: readonly Regexp[]): Value {
  for (const pattern of patterns) {
    const found = pattern.match(text);
    if (found) return Array.from(found, (group: string | undefined) => group ?? null);
  }
  return null;
}

const match = defineFunction('match', {
  doc: 'The matched text followed by each group, for the first pattern that matches; otherwise undef. Given an array, one result for each string.',
  signatures: [
    signature([T.string, T.any], T.optional(T.array()), (_call, text, pattern) => captures(text, candidates(pattern))),
    signature([T.array(T.string), T.any], T.array(), (_call, texts, pattern) =>
      texts.map((text) => captures(text, candidates(pattern))),
    ),
  ],
});

function pieces(text: string, separator: string | Regexp | DataType): string[] {
  const pattern = separator instanceof DataType ? (patternsOf(separator)[0] ?? '') : separator;
  const parts: string[] = [];
  let start = 0;
  for (const found of (typeof pattern === 'string' ? Regexp.of(pattern) : pattern).matchAll(text)) {
    if (found[0] === '' && found.index === start) continue;
    parts.push(text.slice(start, found.index));
    for (let group = 1; group < found.length; group++) if (found[group] !== undefined) parts.push(found[group]!);
    start = found.index + found[0].length;
  }
  parts.push(text.slice(start));
  while (parts.at(-1) === '') parts.pop();
  return parts;
}

const SEPARATOR = T.variant(T.string, T.regexp, REGEXP_TYPE);

const split = defineFunction('split', {
  doc: 'Cuts a string wherever a pattern matches; a string is a pattern too. Groups are kept, and empty pieces at the end are dropped.',
  signatures: [
    signature([T.string, SEPARATOR], T.array(T.string), (_call, text, separator) => pieces(text, separator)),
    signature(
      [T.sensitive(T.string), SEPARATOR],
      T.sensitive(),
      (_call, { value }, separator) => new Sensitive(pieces(value as string, separator)),
    ),
  ],
});

function expand(replacement: string | Hash, found: Match, text: string): string {
  if (replacement instanceof Hash) return stringify(replacement.get(found[0]) ?? null);
  if (!replacement.includes('\\')) return replacement;
  return replacement.replaceAll(/\\(?:k<([^>]*)>|[\d&`'+\\])/g, (escape, name?: string) => {
    if (name !== undefined) {
      if (found.groups && name in found.groups) return found.groups[name] ?? '';
      throw problem('bad-replacement', `The pattern has no group named '${name}'`);
    }
    const mark = escape[1]!;
    if (mark === '\\') return mark;
    if (mark === '&' || mark === '0') return found[0];
    if (mark === '+') return found.slice(1).findLast((group) => group !== undefined) ?? '';
    if (mark === '`') return text.slice(0, found.index);
    if (mark === "'") return text.slice(found.index + found[0].length);
    // Once a group has a name, Ruby's numbered references give nothing.
    return found.groups ? '' : (found[Number(mark)] ?? '');
  });
}

function substitute(target: Value, pattern: Regexp, replacement: string | Hash, isGlobal: boolean): Value {
  if (isArray(target)) return target.map((item) => substitute(item, pattern, replacement, isGlobal));
  if (target instanceof Sensitive) return new Sensitive(substitute(target.value, pattern, replacement, isGlobal));
  const text = target as string;
  let result = '';
  let start = 0;
  for (const found of isGlobal ? pattern.matchAll(text) : [pattern.match(text)]) {
    if (!found) break;
    result += text.slice(start, found.index) + expand(replacement, found, text);
    start = found.index + found[0].length;
  }
  return result + text.slice(start);
}

const TEXT = T.variant(T.string, T.sensitive(T.string));
const TARGET = T.variant(TEXT, T.array(TEXT));
const REPLACEMENT = T.variant(T.string, T.hash(T.string, T.string));

const regsubst = defineFunction('regsubst', {
  doc: 'Replaces the first match in a string, or in each of an array. The replacement may use `\\1` and `\\k<name>`, or be a hash keyed by the matched text. Flags: `G` every match, `I` ignore case, `E` extended, `M` dot matches a newline. The last argument is accepted and has no effect.',
  isPure: true,
  signatures: [
    signature(
      [
        TARGET,
        T.string,
        REPLACEMENT,
        optional(T.optional(T.pattern('^[GEIM]*$'))),
        optional(T.enum('N', 'E', 'S', 'U')),
      ],
      T.any,
      (_call, target, source, replacement, flags) => {
        const options = (flags ?? '').replaceAll('G', '').replaceAll('E', 'x').toLowerCase();
        const pattern = Regexp.of(options ? `(?${options})${source}` : source);
        return substitute(target, pattern, replacement, flags?.includes('G') ?? false);
      },
    ),
    signature(
      [TARGET, T.variant(T.regexp, REGEXP_TYPE), REPLACEMENT, optional(T.pattern('^G?$'))],
      T.any,
      (_call, target, given, replacement, flags) => {
        // Puppet searches for the source of a Regexp type as plain text.
        const pattern = given instanceof Regexp ? given : Regexp.of(Regexp.escape(patternsOf(given)[0]?.source ?? ''));
        return substitute(target, pattern, replacement, flags === 'G');
      },
    ),
  ],
});

export const patternFunctions = [match, split, regsubst];
