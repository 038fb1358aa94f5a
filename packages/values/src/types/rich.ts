/** The types of Timespan, Timestamp, SemVer, SemVerRange, URI and Binary values. */
import { Hash } from '../hash.ts';
import { Binary } from '../rich/binary.ts';
import { Regexp } from '../rich/regexp.ts';
import { SemVerRange } from '../rich/semver-range.ts';
import { SemVer } from '../rich/semver.ts';
import { Uri, URI_PARTS } from '../rich/uri.ts';
import { nanosecondsIn, type TimeValue } from '../time/time-value.ts';
import { Timespan } from '../time/timespan.ts';
import { Timestamp } from '../time/timestamp.ts';
import { isNumeric, type Integer, type Value } from '../value.ts';
import { LeafType } from './basic.ts';
import type { Bounds } from './bounds.ts';
import { DataType } from './data-type.ts';
import { equals } from './equality.ts';
import { RangedType } from './numbers.ts';
import { badParameter, countedParameters, stringParameter } from './parameters.ts';

interface TimeClass<Time> {
  new (nanoseconds: bigint): Time;
  parse(text: string): Time;
}

class TimeType<Time extends TimeValue> extends RangedType<Time> {
  constructor(
    readonly name: string,
    private readonly Time: TimeClass<Time>,
    bounds?: Bounds,
  ) {
    super(bounds);
  }

  isInstance(value: Value): boolean {
    return value instanceof this.Time && this.bounds.includes(value.nanoseconds);
  }

  within(bounds: Bounds): TimeType<Time> {
    return new TimeType(this.name, this.Time, bounds);
  }

  boundValue(bound: Integer): Value {
    return new this.Time(BigInt(bound));
  }

  protected readBound(given: Value): bigint {
    if (given instanceof this.Time) return given.nanoseconds;
    if (typeof given === 'string') return this.Time.parse(given).nanoseconds;
    if (given instanceof Hash && this.name === 'Timespan') return timespanFromFields(given).nanoseconds;
    if (isNumeric(given)) return nanosecondsIn(given);
    throw badParameter(this, `a ${this.name}, a String, a number or default`, given);
  }

  override get parameters(): readonly Value[] {
    return super.parameters.slice(0, this.bounds.min === this.bounds.max ? 1 : 2);
  }

  override get identity(): string {
    return `${this.name}[${this.bounds.min},${this.bounds.max}]`;
  }
}

/** Each field with how many of it make the one before. */
export const TIMESPAN_FIELDS = Object.entries({
  days: 1n,
  hours: 24n,
  minutes: 60n,
  seconds: 60n,
  milliseconds: 1000n,
  microseconds: 1000n,
  nanoseconds: 1000n,
});

export function timespanFromFields(fields: Hash): Timespan {
  let total = 0n;
  for (const [name, factor] of TIMESPAN_FIELDS) {
    const count = fields.get(name) ?? 0;
    if (typeof count !== 'number' && typeof count !== 'bigint') throw badParameter(TIMESPAN, 'whole numbers', count);
    total = total * factor + BigInt(count);
  }
  return new Timespan(fields.get('negative') === true ? -total : total);
}

export class SemVerType extends DataType<SemVer> {
  readonly name = 'SemVer';

  constructor(readonly ranges: readonly SemVerRange[] = []) {
    super();
  }

  isInstance(value: Value): boolean {
    return value instanceof SemVer && (this.ranges.length === 0 || this.ranges.some((range) => range.includes(value)));
  }

  accepts(other: DataType): boolean {
    if (!(other instanceof SemVerType)) return false;
    if (this.ranges.length === 0 || other.ranges.length === 0) return this.ranges.length === 0;
    return other.ranges.every((inner) => this.ranges.some((outer) => outer.covers(inner)));
  }

  override get parameters(): readonly Value[] {
    return this.ranges;
  }

  override parameterize(args: readonly Value[]): DataType {
    const ranges = countedParameters(this, args, 1, Infinity).map((given) =>
      given instanceof SemVerRange ? given : SemVerRange.parse(stringParameter(this, given)),
    );
    return new SemVerType(ranges);
  }
}

/** Whether a part of a URI or an Error meets what a type asks of it: a value, a pattern or a type. */
export function meetsConstraint(value: Value, constraint: Value): boolean {
  if (constraint instanceof Regexp && typeof value === 'string') return constraint.test(value);
  if (!(constraint instanceof DataType)) return equals(value, constraint);
  return value instanceof DataType ? constraint.isAssignableFrom(value) : constraint.isInstance(value);
}

export class UriType extends DataType<Uri> {
  readonly name = 'URI';

  constructor(readonly constraints = Hash.EMPTY) {
    super();
  }

  static of(uri: Uri): UriType {
    const parts = [...uri.parts].filter(([name, part]) => part !== '' && !(name === 'port' && uri.hasDefaultPort));
    return new UriType(new Hash(parts));
  }

  isInstance(value: Value): boolean {
    return value instanceof Uri && this.admits((name) => value.attribute(name));
  }

  accepts(other: DataType): boolean {
    return other instanceof UriType && this.admits((name) => other.constraints.get(name));
  }

  override get parameters(): readonly Value[] {
    return this.constraints.size === 0 ? [] : [this.constraints];
  }

  override parameterize(args: readonly Value[]): DataType {
    const [given = null] = countedParameters(this, args, 1);
    if (typeof given === 'string') return UriType.of(Uri.parse(given));
    const parts: readonly Value[] = URI_PARTS;
    if (given instanceof Hash && [...given.keys()].every((key) => parts.includes(key))) return new UriType(given);
    throw badParameter(this, `a String, or a Hash with keys among ${URI_PARTS.join(', ')}`, given);
  }

  override generalize(): DataType {
    return URI;
  }

  private admits(partNamed: (name: string) => Value | undefined): boolean {
    return [...this.constraints].every(([name, constraint]) => {
      const part = partNamed(name as string);
      return part !== undefined && meetsConstraint(part, constraint);
    });
  }
}

export const TIMESPAN: TimeType<Timespan> = new TimeType('Timespan', Timespan);
export const TIMESTAMP: TimeType<Timestamp> = new TimeType('Timestamp', Timestamp);
export const SEMVER = new SemVerType();
export const SEMVER_RANGE = new LeafType<SemVerRange>('SemVerRange', (value) => value instanceof SemVerRange);
export const URI = new UriType();
export const BINARY = new LeafType<Binary>('Binary', (value) => value instanceof Binary);
