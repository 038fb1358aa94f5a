/** Collection, Array, Tuple, Hash and Struct. */
import { problem } from '../diagnostics/diagnostic.ts';
import { Hash } from '../hash.ts';
import { flatten, isArray, isInteger, type Value } from '../value.ts';
import { ANY, UNDEF, UNIT } from './basic.ts';
import { Bounds } from './bounds.ts';
import { DataType } from './data-type.ts';
import { isBound, sizeParameters } from './numbers.ts';
import { badParameter, countedParameters, typeParameter } from './parameters.ts';
import { EnumType, STRING, StringType } from './strings.ts';
import { NotUndefType, OptionalType, variantOf } from './unions.ts';

/** A collection of this size that fits a type is remembered, since code may hand it to a typed parameter many times. */
const MANY_MEMBERS = 200;
const typesThatFit = new WeakMap<object, WeakSet<DataType>>();

const isKnownToFit = (collection: object, size: number, type: DataType): boolean =>
  size >= MANY_MEMBERS && typesThatFit.get(collection)?.has(type) === true;

function noteFit(collection: object, size: number, type: DataType): true {
  if (size >= MANY_MEMBERS) typesThatFit.set(collection, (typesThatFit.get(collection) ?? new WeakSet()).add(type));
  return true;
}

export class CollectionType<Instance extends Value = readonly Value[] | Hash> extends DataType<Instance> {
  readonly name: string = 'Collection';

  /** `size` is undefined when the manifest gave none. */
  constructor(readonly size?: Bounds) {
    super();
  }

  /** The sizes that instances may have. */
  get sizes(): Bounds {
    return this.size ?? Bounds.ANY_SIZE;
  }

  isInstance(value: Value): boolean {
    return isArray(value)
      ? this.sizes.includes(value.length)
      : value instanceof Hash && this.sizes.includes(value.size);
  }

  accepts(other: DataType): boolean {
    return other instanceof CollectionType && this.sizes.covers(other.sizes);
  }

  override get parameters(): readonly Value[] {
    return this.size?.toParameters() ?? [];
  }

  override parameterize(args: readonly Value[]): DataType {
    return new CollectionType(sizeParameters(this, countedParameters(this, args, 1, 2)));
  }

  override generalize(): DataType {
    return new CollectionType();
  }

  /** Puppet forgets the size here, so an alias of `Collection[1]` or `Array[Any, 1]` admits empty values. */
  override normalize(): DataType {
    return this.generalize();
  }

  override get iterates(): DataType {
    return ANY;
  }
}

export class ArrayType<Element extends Value = Value> extends CollectionType<readonly Element[]> {
  override readonly name = 'Array';
  readonly element: DataType;

  constructor(element: DataType, size?: Bounds) {
    super(size);
    this.element = size?.max === 0 ? UNIT : element;
  }

  override isInstance(value: Value): boolean {
    if (!isArray(value) || (this.size !== undefined && !this.size.includes(value.length))) return false;
    const { element } = this;
    if (element === ANY || isKnownToFit(value, value.length, this)) return true;
    for (const item of value) if (!element.isInstance(item)) return false;
    return noteFit(value, value.length, this);
  }

  override accepts(other: DataType): boolean {
    if (other instanceof ArrayType) return super.accepts(other) && this.element.isAssignableFrom(other.element);
    return other instanceof TupleType && super.accepts(other) && this.element.isAssignableFrom(other.iterates);
  }

  override get parameters(): readonly Value[] {
    if (this.size?.max === 0) return [0, 0];
    return this.element === ANY && !this.size ? [] : [this.element, ...super.parameters];
  }

  override parameterize(args: readonly Value[]): DataType {
    const given = countedParameters(this, args, 1, 3);
    const element = given.length === 2 && !(given[0] instanceof DataType) ? ANY : typeParameter(this, given.shift()!);
    return new ArrayType(element, sizeParameters(this, given));
  }

  override generalize(): DataType {
    return new ArrayType(this.element.generalize());
  }

  override normalize(): DataType {
    return this.element === ANY ? ARRAY : new ArrayType(this.element.normalize(), this.size);
  }

  override get iterates(): DataType {
    return this.element;
  }
}

export class TupleType<Instance extends readonly Value[] = readonly Value[]> extends CollectionType<Instance> {
  override readonly name = 'Tuple';
  private readonly allowedSizes: Bounds;

  /** The last of `elements` repeats as far as the size allows. */
  constructor(
    readonly elements: readonly DataType[],
    size?: Bounds,
  ) {
    super(size);
    this.allowedSizes = size ?? (elements.length === 0 ? Bounds.ANY_SIZE : new Bounds(elements.length));
  }

  /** Reads types followed by an optional size, as `Tuple[]` and `Callable[]` have them. */
  static read(owner: DataType, given: readonly Value[]): TupleType {
    const sizeAt = given.length - (!isBound(given.at(-1)) ? 0 : isBound(given.at(-2)) ? 2 : 1);
    const elements = given.slice(0, sizeAt).map((element) => typeParameter(owner, element));
    return new TupleType(elements, sizeParameters(owner, given.slice(sizeAt)));
  }

  override get sizes(): Bounds {
    return this.allowedSizes;
  }

  elementAt(index: number): DataType {
    return this.elements[index] ?? this.elements.at(-1) ?? ANY;
  }

  override isInstance(value: Value): boolean {
    if (!isArray(value) || !this.allowedSizes.includes(value.length)) return false;
    return value.every((item, index) => this.elementAt(index).isInstance(item));
  }

  override accepts(other: DataType): boolean {
    if (!super.accepts(other)) return false;
    if (other instanceof TupleType) {
      if (other.elements.length === 0) return this.elements.length === 0 || this.sizes.min === 0;
      return other.elements.every((element, index) => this.elementAt(index).isAssignableFrom(element));
    }
    if (!(other instanceof ArrayType)) return false;
    return this.elements.every((element, index) => index >= other.sizes.max || element.isAssignableFrom(other.element));
  }

  override get parameters(): readonly Value[] {
    return this.elements.length === 0 ? [] : [...this.elements, ...super.parameters];
  }

  override parameterize(args: readonly Value[]): DataType {
    const tuple = TupleType.read(this, flatten(args));
    countedParameters(this, tuple.elements, 1, Infinity);
    return tuple;
  }

  override generalize(): TupleType {
    return this.map((element) => element.generalize());
  }

  override normalize(): TupleType {
    return this.map((element) => element.normalize());
  }

  override get iterates(): DataType {
    return this.elements.length === 0 ? ANY : variantOf(this.elements);
  }

  private map(change: (element: DataType) => DataType): TupleType {
    return new TupleType(this.elements.map(change), this.size);
  }
}

export const entryType = (key: DataType, value: DataType): DataType => new TupleType([key, value], new Bounds(2));

export class HashType extends CollectionType<Hash> {
  override readonly name = 'Hash';
  readonly key: DataType;
  readonly value: DataType;

  constructor(key: DataType, value: DataType, size?: Bounds) {
    super(size);
    this.key = size?.max === 0 ? UNIT : key;
    this.value = size?.max === 0 ? UNIT : value;
  }

  override isInstance(hash: Value): boolean {
    if (!(hash instanceof Hash) || (this.size !== undefined && !this.size.includes(hash.size))) return false;
    const { key, value } = this;
    if (isKnownToFit(hash, hash.size, this)) return true;
    if (key !== ANY) for (const item of hash.keys()) if (!key.isInstance(item)) return false;
    if (value !== ANY) for (const item of hash.values()) if (!value.isInstance(item)) return false;
    return noteFit(hash, hash.size, this);
  }

  override accepts(other: DataType): boolean {
    if (!super.accepts(other)) return false;
    if (other instanceof HashType)
      return this.key.isAssignableFrom(other.key) && this.value.isAssignableFrom(other.value);
    if (!(other instanceof StructType)) return false;
    return other.members.every(({ name, type }) => this.key.isInstance(name) && this.value.isAssignableFrom(type));
  }

  override get parameters(): readonly Value[] {
    if (this.size?.max === 0) return [0, 0];
    return this.key === ANY && this.value === ANY && !this.size ? [] : [this.key, this.value, ...super.parameters];
  }

  override parameterize(args: readonly Value[]): DataType {
    const given = countedParameters(this, args, 2, 4);
    if (given.length === 2 && given.every(isInteger)) return new HashType(ANY, ANY, sizeParameters(this, given));
    const [key = null, value = null, ...size] = given;
    return new HashType(typeParameter(this, key), typeParameter(this, value), sizeParameters(this, size));
  }

  override generalize(): DataType {
    return this.size?.max === 0 ? this : new HashType(this.key.generalize(), this.value.generalize());
  }

  override normalize(): DataType {
    return new HashType(this.key.normalize(), this.value.normalize(), this.size);
  }

  override get iterates(): DataType {
    return this.key === ANY && this.value === ANY ? entryType(UNIT, UNIT) : entryType(this.key, this.value);
  }
}

export interface StructMember {
  readonly name: string;
  readonly type: DataType;
  /** Whether the key may be left out. */
  readonly optional: boolean;
}

export class StructType extends CollectionType<Hash> {
  override readonly name = 'Struct';

  constructor(readonly members: readonly StructMember[]) {
    super(new Bounds(members.length));
  }

  member(name: Value): StructMember | undefined {
    return this.members.find((member) => member.name === name);
  }

  override isInstance(value: Value): boolean {
    if (!(value instanceof Hash)) return false;
    let present = 0;
    for (const member of this.members) {
      const item = value.get(member.name);
      if (item === undefined ? !member.optional : !member.type.isInstance(item)) return false;
      if (item !== undefined) present++;
    }
    return present === value.size;
  }

  override accepts(other: DataType): boolean {
    const required = this.members.filter(({ optional }) => !optional);
    if (other instanceof HashType) {
      return (
        required.every(({ type }) => type.isAssignableFrom(other.value) && STRING.isAssignableFrom(other.key)) &&
        new Bounds(required.length, this.members.length).covers(other.sizes)
      );
    }
    return (
      other instanceof StructType &&
      required.every(({ name }) => other.member(name)?.optional === false) &&
      other.members.every(({ name, type }) => this.member(name)?.type.isAssignableFrom(type))
    );
  }

  override get parameters(): readonly Value[] {
    const entries = this.members.map(({ name, type, optional }): [Value, Value] => {
      if (optional === type.isAssignableFrom(UNDEF)) return [name, type];
      return [new (optional ? OptionalType : NotUndefType)(StringType.exactly(name)), type];
    });
    return entries.length === 0 ? [] : [new Hash(entries)];
  }

  override parameterize(args: readonly Value[]): DataType {
    const [members = null] = countedParameters(this, args, 1);
    if (!(members instanceof Hash)) throw badParameter(this, 'a Hash', members);
    return new StructType(Array.from(members, ([key, type]) => readMember(key, typeParameter(this, type))));
  }

  override generalize(): DataType {
    return new StructType(this.members.map((member) => ({ ...member, type: member.type.generalize() })));
  }

  override normalize(): DataType {
    return new StructType(this.members.map((member) => ({ ...member, type: member.type.normalize() })));
  }

  override get iterates(): DataType {
    if (this.members.length === 0) return entryType(UNIT, UNIT);
    const keys = this.members.map(({ name }) => StringType.exactly(name));
    return entryType(variantOf(keys), variantOf(this.members.map(({ type }) => type)));
  }
}

function readMember(key: Value, type: DataType): StructMember {
  if (typeof key === 'string' && key !== '') return { name: key, type, optional: type.isAssignableFrom(UNDEF) };
  const inner = key instanceof OptionalType || key instanceof NotUndefType ? key.inner : key;
  const isSingleEnum = key instanceof EnumType && key.values.length === 1;
  const name = inner instanceof StringType ? inner.value : isSingleEnum ? key.values[0] : undefined;
  if (name !== undefined) return { name, type, optional: key instanceof OptionalType };
  throw problem(
    'invalid-type-parameter',
    "A Struct's key must be a non-empty String, Optional['key'] or NotUndef['key']",
  );
}

export const ARRAY = new ArrayType(ANY);
export const HASH = new HashType(ANY, ANY);
