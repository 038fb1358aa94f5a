/** Dotted keys, such as `db.hosts.0` and `sites."example.com".port`. */
import { Hash, isArray, problem, typeOf, type Value } from '@bunraku/values';

export type Segment = string | number;

export interface LookupKey {
  readonly text: string;
  /** What data files are asked for. */
  readonly root: string;
  /** The way into the root's value. */
  readonly path: readonly Segment[];
  /** The module whose own data may answer. */
  readonly module: string | undefined;
}

const NO_PATH: readonly Segment[] = [];
const NEEDS_SPLITTING = /['".]/;
const SEGMENT = /(?:\s*"([^"]+)"\s*|\s*'([^']+)'\s*|([^'".]+))(?:\.(?!$)|$)/gy;

export function splitKey(text: string): Segment[] {
  if (!NEEDS_SPLITTING.test(text)) return [text];
  const segments: Segment[] = [];
  let consumed = 0;
  for (const [whole, doubleQuoted, singleQuoted, bare = ''] of text.matchAll(SEGMENT)) {
    consumed += whole.length;
    const word = bare.trim();
    segments.push(doubleQuoted ?? singleQuoted ?? (/^[+-]?\d+$/.test(word) ? Number(word) : word));
  }
  if (consumed === text.length) return segments;
  throw problem('bad-dotted-key', `Syntax error in the dotted key '${text}'`, {
    hint: 'Separate the parts with single dots, and quote a part that holds one.',
  });
}

export function moduleOf(root: string): string | undefined {
  const end = root.indexOf('::');
  return end > 0 ? root.slice(0, end) : undefined;
}

export function parseKey(text: string): LookupKey {
  if (!NEEDS_SPLITTING.test(text)) return { text, root: text, path: NO_PATH, module: moduleOf(text) };
  const [root, ...path] = splitKey(text);
  if (typeof root !== 'string') throw problem('bad-dotted-key', `The key '${text}' must not start with a number`);
  return { text, root, path, module: moduleOf(root) };
}

/** Undefined when the path leads nowhere. */
export function follow(value: Value | undefined, path: readonly Segment[], key: string): Value | undefined {
  let current = value;
  for (const segment of path) {
    if (current === null || current === undefined) return undefined;
    if (current instanceof Hash) current = current.get(segment);
    else if (isArray(current) && typeof segment === 'number') current = current[segment];
    else {
      const found = typeOf(current, 'generalized').toString();
      throw problem('not-a-hash', `Cannot get '${segment}' of the key '${key}': expected a Hash, got ${found}`);
    }
  }
  return current;
}

/** The smallest value in which `follow` finds `value`. */
export function bury(value: Value, path: readonly Segment[]): Value {
  return path.reduceRight<Value>((inner, segment) => {
    if (typeof segment === 'string') return new Hash([[segment, inner]]);
    return Array.from({ length: segment + 1 }, (_, index) => (index === segment ? inner : null));
  }, value);
}
