/** The operators that ask a question of two values: ordering, `=~`, `in`, and the match of a case or selector. */
import {
  Binary,
  compare,
  DataType,
  DEFAULT,
  equals,
  Hash,
  isArray,
  problem,
  Regexp,
  SemVer,
  SemVerRange,
  typeNameOf,
  type Value,
} from '@bunraku/values';
import type { ValueWatcher } from '../watcher.ts';

/** `$0`, `$1` and so on. */
export type Captures = ArrayLike<string | undefined>;

/** Where a match leaves its groups. */
interface Capturing {
  captures: Captures | undefined;
  readonly compilation?: { readonly watcher: ValueWatcher | undefined };
}

type Ordering = '<' | '<=' | '>' | '>=';

function orderTypes(operator: Ordering, left: DataType, right: Value): boolean {
  if (!(right instanceof DataType)) return false;
  const holds = operator[0] === '<' ? right.isAssignableFrom(left) : left.isAssignableFrom(right);
  return holds && (operator.length === 2 || !equals(left, right));
}

export function order(operator: Ordering, left: Value, right: Value): boolean {
  if (left instanceof DataType) return orderTypes(operator, left, right);
  const sign = compare(left, right);
  if (sign === undefined) {
    throw problem(
      'not-comparable',
      `Comparison of ${typeNameOf(left)} ${operator} ${typeNameOf(right)} is not possible`,
    );
  }
  if (sign === 0) return operator.length === 2;
  return operator[0] === '<' ? sign < 0 : sign > 0;
}

/** A match sets `$0`, `$1` and so on; a miss leaves them as they were. */
function capture(pattern: Regexp, text: Value, scope: Capturing): boolean {
  const match = typeof text === 'string' ? pattern.match(text) : null;
  if (match) scope.captures = match;
  if (match)
    scope.compilation?.watcher?.cut(
      text,
      Array.from(match, (group) => group ?? null),
    );
  return match !== null;
}

export function matchesPattern(subject: Value, pattern: Value, scope: Capturing): boolean {
  if (pattern instanceof DataType) return pattern.isInstance(subject);
  if (pattern instanceof SemVerRange) return pattern.includes(subject);
  const regexp = typeof pattern === 'string' ? Regexp.of(pattern) : pattern;
  if (!(regexp instanceof Regexp)) {
    throw problem(
      'bad-operand',
      `The right match operand must be a Regexp, a String or a type, not ${typeNameOf(pattern)}`,
    );
  }
  if (typeof subject === 'string') return capture(regexp, subject, scope);
  throw problem('bad-operand', `Left match operand must result in a String value. Got ${typeNameOf(subject)}`);
}

export function matches(subject: Value, pattern: Value, scope: Capturing): boolean {
  if (typeof pattern !== 'object' || pattern === null) return equals(subject, pattern);
  if (pattern instanceof Regexp) return capture(pattern, subject, scope);
  if (pattern instanceof DataType) return pattern.isInstance(subject);
  if (pattern instanceof SemVerRange) return pattern.includes(subject);
  if (pattern instanceof SemVer)
    return equals(pattern, typeof subject === 'string' ? (SemVer.parse(subject) ?? null) : subject);
  if (isArray(pattern)) {
    if (!isArray(subject) || subject.length !== pattern.length) return false;
    return pattern.every((item, index) => matches(subject[index]!, item, scope));
  }
  if (pattern instanceof Hash) {
    return (
      subject instanceof Hash && [...pattern].every(([key, item]) => matches(subject.get(key) ?? null, item, scope))
    );
  }
  return pattern === DEFAULT || equals(subject, pattern);
}

function isInList(wanted: Value, items: readonly Value[], scope: Capturing): boolean {
  if (wanted instanceof Regexp) return items.some((item) => capture(wanted, item, scope));
  if (wanted instanceof DataType) return items.some((item) => wanted.isInstance(item));
  // Here the list holds the patterns.
  if (typeof wanted === 'string' || wanted instanceof SemVer) return items.some((item) => matches(wanted, item, scope));
  return items.some((item) => equals(item, wanted));
}

export function isIn(wanted: Value, container: Value, scope: Capturing): boolean {
  if (isArray(container)) return isInList(wanted, container, scope);
  if (container instanceof Hash) {
    return (typeof wanted === 'string' && container.has(wanted)) || isInList(wanted, [...container.keys()], scope);
  }
  if (typeof container === 'string') {
    if (typeof wanted === 'string') return container.toLowerCase().includes(wanted.toLowerCase());
    return wanted instanceof Regexp && capture(wanted, container, scope);
  }
  if (container instanceof Binary) {
    const bytes = Buffer.from(container.bytes);
    if (typeof wanted === 'number') return wanted >= 0 && wanted < 256 && bytes.includes(wanted);
    return wanted instanceof Binary
      ? bytes.includes(wanted.bytes)
      : typeof wanted === 'string' && bytes.includes(wanted);
  }
  return container instanceof SemVerRange && container.includes(wanted);
}
