/** Reads Puppet Server's `auth.conf`. Whatever it does not know is refused, since it may have been meant to restrict. */
import type { OidNames } from '@bunraku/pki';
import { DiagnosticError, didYouMean, Hash, isArray, problem, readSource, stringify } from '@bunraku/values';
import type { Regexp, Source, Value } from '@bunraku/values';
import { parseHocon } from '@bunraku/values/hocon';
import { clientTest, itemsOf, refusal, textsOf, type ClientTest } from './clients.ts';
import { groupsIn, javaPattern, literalLead } from './java-pattern.ts';

export interface Rule {
  readonly name: string;
  readonly sortOrder: number;
  /** What every path that it matches starts with. Without a pattern, that is all that it asks of a path. */
  readonly lead: string;
  readonly pattern: Regexp | undefined;
  /** Undefined for any. */
  readonly methods: readonly string[] | undefined;
  readonly query: readonly (readonly [name: string, values: readonly string[]])[];
  readonly unauthenticated: boolean;
  readonly allow: readonly ClientTest[];
  readonly deny: readonly ClientTest[];
}

export interface AuthConf {
  readonly source: Source;
  /** In the order in which they are tried. */
  readonly rules: readonly Rule[];
}

const METHODS = ['get', 'post', 'put', 'delete', 'head'];

function section(value: Value | undefined, what: string, keys?: readonly string[]): Hash {
  if (!(value instanceof Hash)) throw refusal(`${what} must be given, as an object`);
  const unknown = Array.from(value.keys(), (key) => stringify(key)).find((key) => keys && !keys.includes(key));
  if (unknown === undefined) return value;
  throw problem('bad-auth-conf', `${what} has the unknown key '${unknown}'`, { hint: didYouMean(unknown, keys!) });
}

function readMatch(value: Value | undefined): Pick<Rule, 'lead' | 'pattern' | 'methods' | 'query'> {
  const match = section(value, 'match-request', ['path', 'type', 'method', 'query-params']);
  const [path, type] = [match.get('path'), match.get('type')];
  if (typeof path !== 'string') throw refusal('path must be given, as text');
  if (type !== 'path' && type !== 'regex') throw refusal("type must be 'path' or 'regex'");
  const methods = textsOf(match.get('method'), 'method').map((method) => method.toLowerCase());
  if (!methods.every((method) => METHODS.includes(method))) throw refusal(`method must be among ${METHODS.join(', ')}`);
  const query = section(match.get('query-params') ?? Hash.EMPTY, 'query-params');
  return {
    lead: type === 'path' ? path : literalLead(path),
    pattern: type === 'path' ? undefined : javaPattern(path),
    methods: match.has('method') ? methods : undefined,
    query: Array.from(query, ([name, values]) => [stringify(name), textsOf(values, stringify(name))] as const),
  };
}

function readRule(value: Value, oidNames: OidNames): Rule {
  const rule = section(value, 'it', ['name', 'sort-order', 'match-request', 'allow', 'deny', 'allow-unauthenticated']);
  const [name, sortOrder] = [rule.get('name'), rule.get('sort-order')];
  const unauthenticated = rule.get('allow-unauthenticated') ?? false;
  if (typeof name !== 'string') throw refusal('name must be given, as text');
  if (typeof sortOrder !== 'number' || sortOrder < 1 || sortOrder > 999) {
    throw refusal('sort-order must be a number from 1 to 999');
  }
  if (typeof unauthenticated !== 'boolean') throw refusal('allow-unauthenticated must be true or false');
  if (unauthenticated === (rule.has('allow') || rule.has('deny'))) {
    throw refusal('it must have allow or deny, or else allow-unauthenticated alone');
  }
  const match = readMatch(rule.get('match-request'));
  const groups = match.pattern ? groupsIn(match.pattern.source) : 0;
  const clients = (side: 'allow' | 'deny'): ClientTest[] =>
    itemsOf(rule.get(side)).map((entry) => clientTest(entry, { side, groups, oidNames }));
  return { name, sortOrder, ...match, unauthenticated, allow: clients('allow'), deny: clients('deny') };
}

/** At the line that has the rule's name. */
export function ruleRefusal(source: Source, name: string, reason: string, hint?: string): DiagnosticError {
  const offset = source.text.indexOf(`"${name}"`);
  const at = { file: source.path, line: offset === -1 ? undefined : source.lineAt(offset) };
  return problem('bad-auth-conf', `The rule '${name}' cannot be followed: ${reason}`, { at, hint });
}

function listedRules(document: Hash): readonly Value[] {
  const root = section(document.get('authorization'), 'authorization', ['version', 'rules', 'allow-header-cert-info']);
  if (root.get('version') !== 1) throw refusal('version must be 1');
  if ((root.get('allow-header-cert-info') ?? false) !== false) {
    throw refusal('allow-header-cert-info is not supported, since TLS always ends at this server');
  }
  const rules = root.get('rules') ?? null;
  if (!isArray(rules)) throw refusal('rules must be a list');
  return rules;
}

function explained<Result>(read: () => Result, explain: (reason: string, hint?: string) => Error): Result {
  try {
    return read();
  } catch (error) {
    throw error instanceof DiagnosticError ? explain(error.diagnostic.message, error.diagnostic.hint) : error;
  }
}

export function readAuthConf(file: string, oidNames: OidNames = {}): AuthConf {
  const source = readSource(file);
  const document = parseHocon(source);
  const listed = explained(
    () => listedRules(document),
    (reason, hint) =>
      problem('bad-auth-conf', `The access rules cannot be followed: ${reason}`, { at: { file }, hint }),
  );
  const names = new Set<string>();
  const rules = listed.map((value, index) => {
    const name = stringify((value instanceof Hash && value.get('name')) || `number ${index + 1}`);
    if (names.has(name)) throw ruleRefusal(source, name, 'another rule has the same name');
    names.add(name);
    return explained(
      () => readRule(value, oidNames),
      (reason, hint) => ruleRefusal(source, name, reason, hint),
    );
  });
  return { source, rules: rules.sort((a, b) => a.sortOrder - b.sortOrder || (a.name < b.name ? -1 : 1)) };
}
