import type { Hash } from '../hash.ts';
import type { Callable } from '../rich/callable.ts';
import { Regexp } from '../rich/regexp.ts';
import type { Sensitive } from '../rich/sensitive.ts';
import type { Integer, Value } from '../value.ts';
import { ANY, BOOLEAN, DEFAULT_TYPE, SCALAR, SCALAR_DATA_TYPE, UNDEF } from './basic.ts';
import { Bounds } from './bounds.ts';
import { CallableType } from './callables.ts';
import { ArrayType, CollectionType, HashType, StructType, TupleType } from './collections.ts';
import type { DataType, InstanceOf } from './data-type.ts';
import { DATA, RICH_DATA } from './data.ts';
import { DEFERRED } from './deferred.ts';
import { ERROR } from './error.ts';
import { IterableType } from './iterable.ts';
import { FLOAT, INTEGER, IntegerType, NUMERIC } from './numbers.ts';
import { OBJECT } from './object-declaration.ts';
import { ObjectType } from './objects.ts';
import { BINARY, SEMVER, SEMVER_RANGE, TIMESPAN, TIMESTAMP, URI } from './rich.ts';
import { EnumType, NON_EMPTY_STRING, PatternType, REGEXP, STRING, StringType } from './strings.ts';
import { NotUndefType, OptionalType, VariantType } from './unions.ts';
import { IteratorType, SensitiveType, TypeType } from './wrappers.ts';

const sizeOf = (min: number | undefined, max = Infinity): Bounds | undefined =>
  min === undefined ? undefined : new Bounds(min, max);

/** Data types for use in our own source. Each carries the TypeScript type of its instances. */
export const T = {
  any: ANY,
  undef: UNDEF,
  default: DEFAULT_TYPE,
  boolean: BOOLEAN,
  string: STRING,
  nonEmptyString: NON_EMPTY_STRING,
  integer: INTEGER,
  float: FLOAT,
  numeric: NUMERIC,
  scalar: SCALAR,
  scalarData: SCALAR_DATA_TYPE,
  data: DATA,
  richData: RICH_DATA,
  regexp: REGEXP,
  binary: BINARY,
  timespan: TIMESPAN,
  timestamp: TIMESTAMP,
  semVer: SEMVER,
  semVerRange: SEMVER_RANGE,
  uri: URI,
  error: ERROR,
  object: OBJECT,
  annotation: new ObjectType({ name: 'Annotation', attributes: [] }),
  deferred: DEFERRED,
  type: new TypeType(),
  callable: new CallableType(),
  collection: new CollectionType(),
  iterable: new IterableType(),
  iterator: new IteratorType(),

  stringOfLength: (min: number, max?: number): DataType<string> => new StringType(sizeOf(min, max)),
  integerBetween: (min: Integer, max: Integer = Infinity): DataType<Integer> => new IntegerType(new Bounds(min, max)),
  enum: <Member extends string>(...values: Member[]): DataType<Member> => new EnumType(values),
  /** Takes the sources of Ruby patterns. */
  pattern: (...sources: string[]): DataType<string> => new PatternType(sources.map((source) => Regexp.of(source))),
  array: <Element extends Value = Value>(
    element?: DataType<Element>,
    min?: number,
    max?: number,
  ): DataType<readonly Element[]> => new ArrayType(element ?? ANY, sizeOf(min, max)),
  hash: (key = ANY, value = ANY, min?: number, max?: number): DataType<Hash> =>
    new HashType(key, value, sizeOf(min, max)),
  tuple: <Types extends DataType[]>(...types: Types): DataType<{ [At in keyof Types]: InstanceOf<Types[At]> }> =>
    new TupleType(types),
  /** A key may be left out if its type admits undef, or if it is written with a trailing `?`. */
  struct: (members: Readonly<Record<string, DataType>>): DataType<Hash> =>
    new StructType(
      Object.entries(members).map(([key, type]) => ({
        name: key.replace(/\?$/, ''),
        type,
        optional: key.endsWith('?') || type.isInstance(null),
      })),
    ),
  optional: <Inner extends Value>(inner: DataType<Inner>): DataType<Inner | null> => new OptionalType(inner),
  notUndef: <Inner extends Value = Value>(inner?: DataType<Inner>): DataType<NonNullable<Inner>> =>
    new NotUndefType(inner),
  variant: <Types extends DataType[]>(...types: Types): DataType<InstanceOf<Types[number]>> => new VariantType(types),
  sensitive: (inner?: DataType): DataType<Sensitive> => new SensitiveType(inner),
  /** `Type[inner]`. */
  subtypeOf: (inner: DataType): DataType<DataType> => new TypeType(inner),
  /** What can be called with any number of arguments from `min` to `max`. */
  callableWith: (min: number, max = min): DataType<Callable> => CallableType.taking(min, max),
};
