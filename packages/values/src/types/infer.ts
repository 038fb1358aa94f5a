import { Hash } from '../hash.ts';
import { Callable } from '../rich/callable.ts';
import { Regexp } from '../rich/regexp.ts';
import { SemVerRange } from '../rich/semver-range.ts';
import { SemVer } from '../rich/semver.ts';
import { Sensitive } from '../rich/sensitive.ts';
import { Sequence } from '../rich/sequence.ts';
import { Uri } from '../rich/uri.ts';
import { TimeValue } from '../time/time-value.ts';
import { Float, isArray, type RichValue, type Value } from '../value.ts';
import { ANY, BooleanType, LeafType, SCALAR, SCALAR_DATA_TYPE, UNDEF, UNIT } from './basic.ts';
import { Bounds } from './bounds.ts';
import { T } from './builders.ts';
import { CallableType } from './callables.ts';
import { ArrayType, entryType, HashType, StructType, TupleType } from './collections.ts';
import { DataType } from './data-type.ts';
import { DATA, RICH_DATA } from './data.ts';
import { ERROR, ErrorType } from './error.ts';
import { RuntimeType } from './foreign.ts';
import { FloatType, INTEGER, IntegerType, NUMERIC, RangedType } from './numbers.ts';
import { ObjectValue } from './objects.ts';
import { ClassType, ResourceType } from './references.ts';
import { SemVerType, TIMESPAN, TIMESTAMP, UriType } from './rich.ts';
import { CHARACTER, EnumType, PatternType, REGEXP, RegexpType, STRING, StringType } from './strings.ts';
import { variantOf, VariantType } from './unions.ts';
import { IteratorType, SensitiveType, TypeType } from './wrappers.ts';

/** The names that Puppet's `type` function gives the three depths of inference. */
export type Fidelity = 'detailed' | 'reduced' | 'generalized';

function commonOfAlike(left: DataType, right: DataType): DataType | undefined {
  if (left instanceof ArrayType && right instanceof ArrayType)
    return new ArrayType(common(left.element, right.element));
  if (left instanceof HashType && right instanceof HashType) {
    return new HashType(common(left.key, right.key), common(left.value, right.value));
  }
  if (left instanceof ClassType && right instanceof ClassType) return new ClassType();
  if (left instanceof ResourceType && right instanceof ResourceType) {
    return new ResourceType(left.name === right.name ? left.resourceType : undefined);
  }
  if (left instanceof RangedType && right instanceof RangedType && left.name === right.name) {
    return NUMERIC.accepts(left) ? left.within(left.bounds.span(right.bounds)) : undefined;
  }
  if (left instanceof StringType && right instanceof StringType && left.size && right.size) {
    return new StringType(left.size.span(right.size));
  }
  if ([left, right].every((type) => type instanceof StringType || type instanceof EnumType)) {
    const values = [left, right].flatMap((type) =>
      type instanceof EnumType ? type.values : (type as StringType).value,
    );
    return values.every((value) => value !== undefined) ? new EnumType(values) : STRING;
  }
  if (left instanceof PatternType && right instanceof PatternType) {
    return new PatternType([...left.patterns, ...right.patterns]);
  }
  if (left instanceof VariantType && right instanceof VariantType) return variantOf([left, right]);
  if (left instanceof RegexpType && right instanceof RegexpType) return REGEXP;
  if (left instanceof CallableType && right instanceof CallableType) return new CallableType();
  if (left instanceof TypeType && right instanceof TypeType) {
    return new TypeType(common(left.inner ?? UNDEF, right.inner ?? UNDEF));
  }
  return undefined;
}

/** The narrowest type that Puppet finds for both. As in Puppet, Undef is passed over. */
function common(left: DataType, right: DataType): DataType {
  if (left === UNDEF || right === UNDEF) return left === UNDEF ? right : left;
  if (left === UNIT || right === UNIT) return left === UNIT ? right : left;
  if (left.isAssignableFrom(right)) return left;
  if (right.isAssignableFrom(left)) return right;
  const wider = [NUMERIC, SCALAR_DATA_TYPE, SCALAR, DATA, RICH_DATA];
  return (
    commonOfAlike(left, right) ??
    wider.find((type) => type.isAssignableFrom(left) && type.isAssignableFrom(right)) ??
    ANY
  );
}

function inferRich(value: RichValue, isDetailed: boolean): DataType {
  if (value instanceof DataType) return new TypeType(value);
  if (value instanceof Regexp) return new RegexpType(value);
  if (value instanceof Sensitive) return new SensitiveType(infer(value.value, false));
  if (value instanceof Uri) return UriType.of(value);
  if (value instanceof Sequence) return new IteratorType(value.elementType);
  if (value instanceof Callable) return CallableType.taking(value.minArguments, value.maxArguments);
  if (value instanceof ObjectValue) return value.type === ERROR ? ErrorType.of(value) : value.type;
  if (value instanceof SemVer && isDetailed) return new SemVerType([SemVerRange.between(value, value)]);
  if (value instanceof TimeValue) {
    return (value.typeName === 'Timespan' ? TIMESPAN : TIMESTAMP).within(new Bounds(value.nanoseconds));
  }
  const { typeName } = value;
  const known = [T.binary, T.semVer, T.semVerRange, T.default, new RuntimeType()].find(({ name }) => name === typeName);
  return known ?? new LeafType(typeName, (other) => (other as RichValue | null)?.typeName === typeName);
}

function infer(value: Value, isDetailed: boolean): DataType {
  if (typeof value === 'string') return StringType.exactly(value);
  if (typeof value === 'boolean') return new BooleanType(value);
  if (typeof value !== 'object') return new IntegerType(new Bounds(value));
  if (value === null) return UNDEF;
  if (value instanceof Float) return new FloatType(new Bounds(value.value));
  if (!isArray(value) && !(value instanceof Hash)) return inferRich(value, isDetailed);

  const join = (items: Iterable<Value>): DataType => {
    const types = Array.from(items, (item) => infer(item, isDetailed));
    return types.length === 0 ? UNIT : isDetailed ? variantOf(types) : types.reduce(common);
  };
  if (isArray(value)) {
    if (isDetailed && value.length > 0) return new TupleType(value.map((item) => infer(item, true)));
    return new ArrayType(join(value), new Bounds(value.length));
  }
  if (isDetailed && value.size > 0 && [...value.keys()].every((key) => typeof key === 'string' && key !== '')) {
    return new StructType(
      Array.from(value, ([name, item]) => ({ name: name as string, type: infer(item, true), optional: false })),
    );
  }
  return new HashType(join(value.keys()), join(value.values()), new Bounds(value.size));
}

export function typeOf(value: Value, fidelity: Fidelity = 'detailed'): DataType {
  const type = infer(value, fidelity === 'detailed');
  return fidelity === 'generalized' ? type.generalize() : type;
}

/** The type of what `iterate` yields for a value. */
export function elementTypeOf(value: Value): DataType | undefined {
  if (value instanceof Sequence) return value.elementType;
  if (value instanceof DataType) return value.resolved;
  const unionOf = (items: Iterable<Value>): DataType => {
    const types = Array.from(items, (item) => typeOf(item));
    return types.length === 0 ? UNIT : variantOf(types);
  };
  if (value instanceof Hash) return entryType(unionOf(value.keys()), unionOf(value.values()));
  if (typeof value === 'number') return value > 0 ? INTEGER.within(new Bounds(0, value - 1)) : UNIT;
  return isArray(value) ? unionOf(value) : typeof value === 'string' ? CHARACTER : undefined;
}
