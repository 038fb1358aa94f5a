import { problem } from '../diagnostics/diagnostic.ts';
import { floorDivide } from '../text/numbers.ts';
import { Float, isInteger, RichValue, type Numeric, type Value } from '../value.ts';

export const SECOND = 1_000_000_000n;

export function truncate(value: number): bigint {
  if (Number.isFinite(value)) return BigInt(Math.trunc(value));
  throw problem('invalid-conversion', `${value} cannot be converted to a whole number`);
}

export const nanosecondsIn = (seconds: Numeric): bigint =>
  seconds instanceof Float ? truncate(seconds.value * 1e9) : BigInt(seconds) * SECOND;

/** What Timespan and Timestamp share: a count of nanoseconds that compares with a number of seconds. */
export abstract class TimeValue extends RichValue {
  constructor(readonly nanoseconds: bigint) {
    super();
  }

  get wholeSeconds(): bigint {
    return floorDivide(this.nanoseconds, SECOND);
  }

  get seconds(): number {
    return Number(`${this.nanoseconds}e-9`);
  }

  get identity(): string {
    return String(this.nanoseconds);
  }

  override compareTo(other: Value): number | undefined {
    if (other instanceof Float) return Math.sign(this.seconds - other.value);
    if (isInteger(other)) return Math.sign(Number(this.wholeSeconds - BigInt(other)));
    if (!(other instanceof TimeValue) || other.typeName !== this.typeName) return undefined;
    return Math.sign(Number(this.nanoseconds - other.nanoseconds));
  }
}
