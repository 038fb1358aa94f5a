import {
  compareText,
  Float,
  formatFloat,
  integer,
  isNumeric,
  parseRubyFloat,
  problem,
  rubyString,
  SemVer,
  T,
  Timespan,
  Timestamp,
  toDouble,
  type Callable,
  type Numeric,
  type Value,
} from '@bunraku/values';
import type { Call } from '../call.ts';
import { defineFunction, optionalBlock, repeated, signature, type BuiltinFunction } from '../runtime/define.ts';
import { rubyCompare } from '../runtime/ruby-order.ts';
import { orderBy } from './collections.ts';
import { warnDeprecated } from './logging.ts';

function whole(value: number): Value {
  if (Number.isFinite(value)) return integer(BigInt(value));
  throw problem('not-a-number', `Cannot make an Integer of ${formatFloat(value)}`);
}

function magnitude(value: Numeric): Numeric {
  if (value instanceof Float) return new Float(Math.abs(value.value));
  return value < 0 ? -value : value;
}

const warnOfText = (call: Call, name: string): void =>
  warnDeprecated(call, `Passing a number to ${name}() as a string is deprecated; convert it first`);

const abs = defineFunction('abs', {
  doc: 'A number without its sign.',
  signatures: [
    signature([T.numeric], T.numeric, (_call, value) => magnitude(value)),
    signature([T.pattern('\\A-?\\d+(?:\\.\\d+)?\\Z')], T.numeric, (call, text) => {
      warnOfText(call, 'abs');
      return magnitude(text.includes('.') ? new Float(Number(text)) : integer(BigInt(text)));
    }),
  ],
});

function rounding(name: string, doc: string, toWhole: (value: number) => number): BuiltinFunction {
  return defineFunction(name, {
    doc,
    signatures: [
      signature([T.numeric], T.integer, (_call, value) =>
        value instanceof Float ? whole(toWhole(value.value)) : value,
      ),
      signature([T.string], T.integer, (call, text) => {
        warnOfText(call, name);
        const value = parseRubyFloat(text);
        if (value === undefined) throw problem('not-a-number', `'${name}' cannot read '${text}' as a number`);
        return whole(toWhole(value));
      }),
    ],
  });
}

const round = defineFunction('round', {
  doc: 'The nearest integer; a half goes away from zero.',
  signatures: [
    signature([T.numeric], T.integer, (_call, number) => {
      const value = toDouble(number);
      return whole(Math.trunc(value > 0 ? value + 0.5 : value - 0.5));
    }),
  ],
});

const LOOKS_NUMERIC = /^-?\d+(?:[._eE]\d+)?$/;

/** Values that are not all numbers are compared as text, or as numbers where both read as one. */
function looseOrder(call: Call, name: string, left: Value, right: Value): number {
  const [first, second] = [rubyString(left), rubyString(right)];
  if (!LOOKS_NUMERIC.test(first) || !LOOKS_NUMERIC.test(second)) return compareText(first, second);
  warnOfText(call, name);
  return Number(first.replace('_', '')) - Number(second.replace('_', ''));
}

const isOfOneOrder = (values: readonly Value[]): boolean =>
  values.every(isNumeric) ||
  [SemVer, Timespan, Timestamp].some((kind) => values.every((value) => value instanceof kind));

function extreme(name: string, doc: string, sign: 1 | -1): BuiltinFunction {
  const pick = (call: Call, values: readonly Value[], lambda: Callable | undefined): Value => {
    if (values.length === 0 && !lambda) throw problem('argument-mismatch', `'${name}' needs at least one value`);
    const loose = (left: Value, right: Value): number => looseOrder(call, name, left, right);
    const order = lambda ? orderBy(lambda) : isOfOneOrder(values) ? rubyCompare : loose;
    return values.slice(1).reduce((best, value) => (order(value, best) * sign > 0 ? value : best), values[0] ?? null);
  };
  return defineFunction(name, {
    doc: `${doc} A block compares two, returning -1, 0 or 1.`,
    signatures: [
      signature([T.array(), optionalBlock(2)], T.any, pick),
      signature([repeated(T.any), optionalBlock(2)], T.any, pick),
    ],
  });
}

export const numberFunctions = [
  abs,
  rounding('ceiling', 'The least integer that is not below a number.', Math.ceil),
  rounding('floor', 'The greatest integer that is not above a number.', Math.floor),
  round,
  extreme('max', 'The greatest of the arguments, or of one array.', 1),
  extreme('min', 'The least of the arguments, or of one array.', -1),
];
