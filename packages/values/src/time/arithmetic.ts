import { problem } from '../diagnostics/diagnostic.ts';
import { floorDivide } from '../text/numbers.ts';
import { Float, integer, isNumeric, toDouble, type Numeric, type Value } from '../value.ts';
import { nanosecondsIn, TimeValue, truncate } from './time-value.ts';
import { Timespan } from './timespan.ts';
import { Timestamp } from './timestamp.ts';

const asTime = (value: Value): TimeValue | undefined =>
  isNumeric(value) ? new Timespan(nanosecondsIn(value)) : value instanceof TimeValue ? value : undefined;

function add(left: TimeValue, right: TimeValue): Value | undefined {
  if (left instanceof Timestamp && right instanceof Timestamp) return undefined;
  const sum = left.nanoseconds + right.nanoseconds;
  return left instanceof Timestamp || right instanceof Timestamp ? new Timestamp(sum) : new Timespan(sum);
}

function subtract(left: TimeValue, right: TimeValue): Value | undefined {
  const difference = left.nanoseconds - right.nanoseconds;
  if (left.typeName === right.typeName) return new Timespan(difference);
  return left instanceof Timestamp ? new Timestamp(difference) : undefined;
}

function scale(operator: string, span: Timespan, factor: Numeric): Value | undefined {
  const { nanoseconds, wholeSeconds, seconds } = span;
  if (operator !== '*' && toDouble(factor) === 0) throw problem('division-by-zero', 'Division by 0');
  if (factor instanceof Float) {
    const { value } = factor;
    if (operator === '%') return new Float(seconds - Math.floor(seconds / value) * value);
    return new Timespan(
      truncate(operator === '*' ? Number(nanoseconds) * value : Math.floor(Number(nanoseconds) / value)),
    );
  }
  const whole = BigInt(factor);
  if (operator === '%') return integer(wholeSeconds - floorDivide(wholeSeconds, whole) * whole);
  return new Timespan(operator === '*' ? nanoseconds * whole : floorDivide(nanoseconds, whole));
}

/** `+`, `-`, `*`, `/` or `%` where an operand is a Timespan or a Timestamp; undefined where Puppet has no such sum. */
export function timeArithmetic(operator: string, left: Value, right: Value): Value | undefined {
  if (!(left instanceof TimeValue || right instanceof TimeValue)) return undefined;
  if (operator === '+' || operator === '-') {
    const [first, second] = [asTime(left), asTime(right)];
    return first && second && (operator === '+' ? add : subtract)(first, second);
  }
  if (operator === '*' && isNumeric(left) && right instanceof Timespan) return scale(operator, right, left);
  if (!(left instanceof Timespan) || !'*/%'.includes(operator)) return undefined;
  if (isNumeric(right)) return scale(operator, left, right);
  if (operator !== '/' || !(right instanceof Timespan)) return undefined;
  if (right.nanoseconds === 0n) throw problem('division-by-zero', 'Division by 0');
  return new Float(Number(left.nanoseconds) / Number(right.nanoseconds));
}
