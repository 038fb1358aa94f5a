/** The ordered groups of a classifier file. */
import { flatten, Hash, messageOf, problem, Regexp, stringify, type Value } from '@bunraku/values';
import { dig } from '../facts/dig.ts';

/** Asked only when a group matches on facts. It may give them all, or only those at `paths`, by path. */
export type FactsProvider = (paths: readonly string[]) => Hash | Promise<Hash>;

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
  const paths = [...new Set(named.flatMap((group) => group.facts.map(([path]) => path)))];
  const known = paths.length > 0 ? await facts(paths) : Hash.EMPTY;
  return named
    .filter((group) => group.facts.every(([path, test]) => test(dig(known, path))))
    .map((group) => group.document);
}
