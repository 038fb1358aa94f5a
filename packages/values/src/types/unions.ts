/** Variant, Optional and NotUndef. */
import { foldCase } from '../text/characters.ts';
import type { Value } from '../value.ts';
import { ANY, UNDEF } from './basic.ts';
import { DataType, distinctTypes } from './data-type.ts';
import { IntegerType, RangedType } from './numbers.ts';
import { countedParameters, typeParameter } from './parameters.ts';
import { EnumType, PatternType, StringType } from './strings.ts';

/** A type with one type as its parameter, which the bare name leaves out. */
export abstract class WrapperType<Instance extends Value = Value> extends DataType<Instance> {
  constructor(readonly inner?: DataType) {
    super();
  }

  protected abstract around(inner: DataType): DataType;

  override get parameters(): readonly Value[] {
    return this.inner ? [this.inner] : [];
  }

  override parameterize(args: readonly Value[]): DataType {
    return this.around(typeParameter(this, countedParameters(this, args, 1)[0]!));
  }

  override generalize(): DataType {
    return this.inner ? this.around(this.inner.generalize()) : this;
  }

  override normalize(): DataType {
    return this.inner ? this.around(this.inner.normalize()) : this;
  }
}

/** Optional and NotUndef also take a string, for the keys of a Struct. */
abstract class KeyWrapperType<Instance extends Value> extends WrapperType<Instance> {
  override get parameters(): readonly Value[] {
    return this.inner instanceof StringType && this.inner.value !== undefined ? [this.inner.value] : super.parameters;
  }

  override parameterize(args: readonly Value[]): DataType {
    const given = countedParameters(this, args, 1);
    return typeof given[0] === 'string' ? this.around(StringType.exactly(given[0])) : super.parameterize(given);
  }
}

export class OptionalType<Instance extends Value = Value> extends KeyWrapperType<Instance> {
  readonly name = 'Optional';

  protected around(inner: DataType): DataType {
    return new OptionalType(inner);
  }

  isInstance(value: Value): boolean {
    return value === null || (this.inner !== undefined && this.inner.isInstance(value));
  }

  accepts(other: DataType): boolean {
    return other === UNDEF || !this.inner || this.inner.isAssignableFrom(other);
  }

  override fitsIn(target: DataType): boolean {
    return target.isAssignableFrom(UNDEF) && (!this.inner || target.isAssignableFrom(this.inner));
  }

  override normalize(): DataType {
    const inner = this.inner?.normalize();
    if (inner instanceof NotUndefType) return new OptionalType(inner.inner).normalize();
    return inner?.isAssignableFrom(UNDEF) ? inner : new OptionalType(inner);
  }
}

export class NotUndefType<Instance extends Value = Value> extends KeyWrapperType<Instance> {
  readonly name = 'NotUndef';

  protected around(inner: DataType): DataType {
    return new NotUndefType(inner === ANY ? undefined : inner);
  }

  isInstance(value: Value): boolean {
    return value !== null && (this.inner === undefined || this.inner.isInstance(value));
  }

  accepts(other: DataType): boolean {
    return !other.isAssignableFrom(UNDEF) && (!this.inner || this.inner.isAssignableFrom(other));
  }

  override fitsIn(target: DataType): boolean {
    return this.inner && !this.inner.isAssignableFrom(UNDEF)
      ? target.isAssignableFrom(this.inner)
      : target.accepts(this);
  }

  override normalize(): DataType {
    const inner = this.inner?.normalize();
    if (inner instanceof OptionalType) return new NotUndefType(inner.inner).normalize();
    return inner && !inner.isAssignableFrom(UNDEF) ? inner : new NotUndefType(inner);
  }
}

const membersOf = (types: readonly DataType[]): DataType[] =>
  types.flatMap((type) => (type instanceof VariantType ? type.members : type));

/** The union of some types. Nested unions and repeats are removed, and a single type stands for itself. */
export function variantOf(types: readonly DataType[]): DataType {
  const members = distinctTypes(membersOf(types));
  return members.length === 1 ? members[0]! : new VariantType(members);
}

export class VariantType<Instance extends Value = Value> extends DataType<Instance> {
  readonly name = 'Variant';

  constructor(readonly members: readonly DataType[]) {
    super();
  }

  isInstance(value: Value): boolean {
    for (const member of this.members) if (member.isInstance(value)) return true;
    return false;
  }

  accepts(other: DataType): boolean {
    return this.members.some((member) => member.isAssignableFrom(other));
  }

  override fitsIn(target: DataType): boolean {
    if (target instanceof VariantType && target.members.length === 0) return true;
    if (this.members.length === 0) return target instanceof NotUndefType && target.accepts(this);
    return this.members.every((member) => target.isAssignableFrom(member));
  }

  override get parameters(): readonly Value[] {
    return this.members;
  }

  override get identity(): string {
    return `Variant${JSON.stringify(this.members.map(({ identity }) => identity).sort())}`;
  }

  override parameterize(args: readonly Value[]): DataType {
    return variantOf(countedParameters(this, args, 1, Infinity).map((given) => typeParameter(this, given)));
  }

  override generalize(): DataType {
    return variantOf(this.members.map((member) => member.generalize()));
  }

  override normalize(): DataType {
    const members = this.members.map((member) => member.normalize());
    if (members.some((member) => member === UNDEF || member instanceof OptionalType)) {
      const defined = members.flatMap((member) => (member instanceof OptionalType ? (member.inner ?? []) : member));
      return new OptionalType(variantOf(defined.filter((member) => member !== UNDEF))).normalize();
    }
    return variantOf(mergeAlike(membersOf(members)));
  }
}

/** Joins the members of a union that one Enum, Pattern or range can stand for, in the order Puppet prints them. */
function mergeAlike(members: DataType[]): DataType[] {
  const merge = <Alike extends DataType>(alike: Alike[], join: (rest: DataType[]) => DataType[]): void => {
    if (alike.length > 1) members = join(members.filter((member) => !alike.includes(member as Alike)));
  };
  for (const ignoresCase of [false, true]) {
    const enums = members.filter((member) => member instanceof EnumType);
    const alike = enums.filter((member) => member.ignoresCase === ignoresCase && member.values.length > 0);
    const values = alike.flatMap((member) => member.values);
    merge(alike, (rest) => [...rest, new EnumType(ignoresCase ? values.map(foldCase) : values, ignoresCase)]);
  }
  const patterns = members.filter((member) => member instanceof PatternType);
  merge(patterns, (rest) => [...rest, new PatternType(patterns.flatMap((member) => member.patterns))]);
  for (const name of ['Integer', 'Float', 'Timespan', 'Timestamp']) {
    const ranges = members.filter((member) => member instanceof RangedType).filter((member) => member.name === name);
    merge(ranges, (rest) => [...mergeRanges(ranges), ...rest]);
  }
  return members;
}

function mergeRanges(ranges: readonly RangedType[]): RangedType[] {
  const merged: RangedType[] = [];
  for (const range of ranges.toReversed()) {
    const { bounds } = range;
    const index = merged.findIndex(
      ({ bounds: other }) =>
        other.overlaps(bounds) ||
        (range instanceof IntegerType &&
          (Number(other.max) + 1 === bounds.min || Number(bounds.max) + 1 === other.min)),
    );
    if (index === -1) merged.push(range);
    else merged[index] = range.within(merged[index]!.bounds.span(bounds));
  }
  return merged;
}
