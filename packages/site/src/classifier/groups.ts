/** The ordered groups of a classifier file. */
import { flatten, Hash, isArray, messageOf, problem, Regexp, stringify, type Value } from '@bunraku/values';

/** Asked only when a group matches on facts. */
export type FactsProvider = () => Hash | Promise<Hash>;

type Test = (value: Value | undefined) => boolean;

export interface Group {
  readonly document: Hash;
  readonly name: Test | undefined;
  readonly facts: readonly (readonly [path: string, test: Test])[];
}

function textTest(pattern: string, origin: string): (text: string) => boolean {
  const [, expression] = /^\/(.+)\/$/s.exec(pattern) ?? [];
  if (expression === undefined) {
    const pieces = pattern.split('*').map((piece) => piece.replaceAll(/[.?+^${}()|[\]\\]/g, '\\$&'));
    const glob = new RegExp(`^${pieces.join('.*')}$`, 'is');
    return (text) => glob.test(text);
  }
  try {
    const regexp = Regexp.of(expression);
    // A bad expression must fail every node, not only those that reach it.
    regexp.test('');
    return (text) => regexp.test(text);
  } catch (error) {
    throw problem('bad-classification', `${origin} has the invalid pattern ${pattern}: ${messageOf(error)}`);
  }
}

/** Any of the patterns may match; against a list, any of its items. */
function valueTest(patterns: Value, origin: string): Test {
  const tests = flatten(patterns).map((pattern) => textTest(stringify(pattern), origin));
  return (value) =>
    flatten(value ?? null).some(
      (item) => item !== null && !(item instanceof Hash) && tests.some((test) => test(stringify(item))),
    );
}

function dig(facts: Hash, path: string): Value | undefined {
  let value: Value | undefined = facts;
  for (const key of facts.has(path) ? [path] : path.split('.')) {
    value = value instanceof Hash ? value.get(key) : isArray(value) ? value[Number(key)] : undefined;
  }
  return value;
}

/** The groups of a checked file. What stands beside `groups` is a first group, which every node is in. */
export function readGroups(file: Hash, origin: string): Group[] {
  const listed = file.get('groups') as Hash[] | undefined;
  const groups = (listed ?? []).map((document): Group => {
    const match = (document.get('match') ?? Hash.EMPTY) as Hash;
    const name = match.get('name');
    const facts = [...((match.get('facts') ?? Hash.EMPTY) as Hash)];
    return {
      document,
      name: name === undefined ? undefined : valueTest(name, origin),
      facts: facts.map(([path, patterns]) => [stringify(path), valueTest(patterns, origin)]),
    };
  });
  return listed && file.size === 1 ? groups : [{ document: file, name: undefined, facts: [] }, ...groups];
}

export async function matchingDocuments(groups: readonly Group[], node: string, facts: FactsProvider): Promise<Hash[]> {
  const named = groups.filter((group) => group.name?.(node) ?? true);
  const known = named.some((group) => group.facts.length > 0) ? await facts() : Hash.EMPTY;
  return named
    .filter((group) => group.facts.every(([path, test]) => test(dig(known, path))))
    .map((group) => group.document);
}
