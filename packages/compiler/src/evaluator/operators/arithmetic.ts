import {
  Binary,
  Float,
  floorDivide,
  Hash,
  integer,
  isArray,
  isNumeric,
  limitExceeded,
  MAX_INTEGER,
  MIN_INTEGER,
  parseNumber,
  problem,
  strictEquals,
  stringify,
  timeArithmetic,
  Timespan,
  Timestamp,
  toDouble,
  typeNameOf,
  Uri,
  VALUE_LIMITS,
  warningDiagnostic,
  type Integer,
  type Numeric,
  type Span,
  type Value,
} from '@bunraku/values';
import type { Scope } from '../../assembly/scope.ts';

/** Where the operands are written. */
export interface Site {
  readonly left: Span;
  readonly right: Span;
}

const notApplicable = (operator: string, left: Value, at: Span, right?: Value): Error => {
  const other = right === undefined ? '' : ` when the right side is of type ${typeNameOf(right)}`;
  return problem(
    'bad-operand',
    `Operator '${operator}' is not applicable to a value of type ${typeNameOf(left)}${other}`,
    { at },
  );
};

/** A number, or a string that spells one, which the `strict` setting frowns on. */
export function toNumeric(value: Value, scope: Scope, at: Span): Numeric {
  if (isNumeric(value)) return value;
  const number = typeof value === 'string' ? parseNumber(value) : undefined;
  if (number === undefined) {
    const shown = typeof value === 'string' ? `'${value}'` : `of type ${typeNameOf(value)}`;
    throw problem('not-numeric', `The value ${shown} cannot be converted to Numeric`, { at });
  }
  const { compilation } = scope;
  const message = `The string '${stringify(value)}' was automatically coerced to the numerical value ${stringify(number)}`;
  if (compilation.settings.strict === 'error') throw problem('numeric-coercion', message, { at });
  if (compilation.settings.strict === 'warning') {
    compilation.warnOnce(`${at.source.path}:${at.offset}`, warningDiagnostic('numeric-coercion', message, { at }));
  }
  return number;
}

export function negate(value: Value, scope: Scope, at: Span): Value {
  if (value instanceof Timespan) return value.negate();
  const number = toNumeric(value, scope, at);
  if (number instanceof Float) return new Float(-number.value);
  return typeof number === 'number' ? 0 - number : integer(-number);
}

function calculateLarge(operator: string, left: bigint, right: bigint): bigint {
  switch (operator) {
    case '+':
      return left + right;
    case '-':
      return left - right;
    case '*':
      return left * right;
    case '/':
      return floorDivide(left, right);
    case '%':
      return left - floorDivide(left, right) * right;
    default: {
      // Any shift beyond 64 bits has the same outcome, so a huge one need not be carried out.
      const distance = operator === '<<' ? right : -right;
      return left << (distance > 128n ? 128n : distance < -128n ? -128n : distance);
    }
  }
}

function calculateIntegers(operator: string, left: Integer, right: Integer, site: Site): Integer {
  if (right === 0 && (operator === '/' || operator === '%')) {
    throw problem('division-by-zero', 'Division by 0', { at: site.right });
  }
  if (typeof left === 'number' && typeof right === 'number' && (operator === '+' || operator === '-')) {
    const sum = operator === '+' ? left + right : left - right;
    if (Number.isSafeInteger(sum)) return sum;
  }
  const result = calculateLarge(operator, BigInt(left), BigInt(right));
  if (result >= MIN_INTEGER && result <= MAX_INTEGER) return integer(result);
  throw problem('integer-overflow', 'The result is outside the range of Integer, which has 64 bits');
}

function calculateNumbers(operator: string, left: Numeric, right: Numeric, site: Site): Numeric {
  if (!(left instanceof Float) && !(right instanceof Float)) return calculateIntegers(operator, left, right, site);
  const [a, b] = [toDouble(left), toDouble(right)];
  if (!(left instanceof Float) && (operator === '<<' || operator === '>>')) {
    return calculateIntegers(operator, left, Math.trunc(b), site);
  }
  let result: number;
  if (operator === '+') result = a + b;
  else if (operator === '-') result = a - b;
  else if (operator === '*') result = a * b;
  else if (operator === '/') result = a / b;
  else throw notApplicable(operator, left, site.left, left instanceof Float ? undefined : right);
  if (Math.abs(result) !== Infinity) return new Float(result);
  throw problem('infinite-result', `The result of the ${operator} expression is Infinity`, { at: site.left });
}

function asItems(value: Value): readonly Value[] {
  if (isArray(value)) return value;
  return value instanceof Hash ? [...value] : [value];
}

function calculateArray(operator: string, left: readonly Value[], right: Value): Value | undefined {
  if (operator === '-') {
    const unwanted = asItems(right);
    const texts = new Set(unwanted.filter((item) => typeof item === 'string'));
    return left.filter((item) =>
      typeof item === 'string' ? !texts.has(item) : !unwanted.some((other) => strictEquals(item, other)),
    );
  }
  if (operator !== '+' && operator !== '<<') return undefined;
  const added = operator === '+' ? asItems(right) : [right];
  if (left.length + added.length > VALUE_LIMITS.elements)
    throw limitExceeded('The length of an array', VALUE_LIMITS.elements);
  return left.concat(added);
}

/** Reads `[[key, value], …]` or `[key, value, …]`. */
function hashFromArray(items: readonly Value[]): Hash {
  if (items.every(isArray)) {
    if (items.every(({ length }) => length === 1 || length === 2)) {
      return new Hash(items.map(([key, value = null]) => [key!, value]));
    }
  } else if (items.length % 2 === 0) {
    return new Hash(items.flatMap((key, index) => (index % 2 === 0 ? [[key, items[index + 1]!] as const] : [])));
  }
  throw problem('bad-operand', 'An Array that is added to a Hash must hold pairs, or an even number of elements');
}

function calculateHash(operator: string, left: Hash, right: Value): Value | undefined {
  if (operator === '+') {
    if (right instanceof Hash) return left.merge(right);
    if (isArray(right)) return left.merge(hashFromArray(right));
    throw problem('bad-operand', `Can only append an Array or a Hash to a Hash, not ${typeNameOf(right)}`);
  }
  if (operator !== '-') return undefined;
  const remaining = left.copy();
  for (const key of right instanceof Hash ? right.keys() : asItems(right)) remaining.delete(key);
  return remaining;
}

const isTime = (value: Value): boolean => value instanceof Timespan || value instanceof Timestamp;

export function calculate(operator: string, left: Value, right: Value, scope: Scope, site: Site): Value {
  let result: Value | undefined;
  if (isArray(left)) {
    result = calculateArray(operator, left, right);
  } else if (left instanceof Hash) {
    result = calculateHash(operator, left, right);
  } else if (operator === '+' && left instanceof Binary) {
    if (right instanceof Binary) result = new Binary(Buffer.concat([left.bytes, right.bytes]));
  } else if (operator === '+' && left instanceof Uri) {
    if (typeof right === 'string' || right instanceof Uri) result = left.merge(right);
  } else if (isTime(left) || isTime(right)) {
    const first = isTime(left) ? left : toNumeric(left, scope, site.left);
    result = timeArithmetic(operator, first, isTime(right) ? right : toNumeric(right, scope, site.right));
  } else {
    return calculateNumbers(operator, toNumeric(left, scope, site.left), toNumeric(right, scope, site.right), site);
  }
  if (result === undefined) throw notApplicable(operator, left, site.left, right);
  return result;
}
