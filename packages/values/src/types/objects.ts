/** Object types, and their instances. */
import { Hash, identityOf } from '../hash.ts';
import { quote } from '../text/quote.ts';
import { RichValue, type Value } from '../value.ts';
import { StructType } from './collections.ts';
import { DataType, printLiteral, type Expansion } from './data-type.ts';
import { strictEquals } from './equality.ts';

export interface Attribute {
  readonly name: string;
  readonly type: DataType;
  /** Undefined when the attribute must be given. */
  readonly fallback?: Value | undefined;
  readonly constant?: boolean;
}

export interface ObjectDefinition {
  /** Undefined for an `Object[…]` that no alias names. */
  readonly name: string | undefined;
  readonly parent?: ObjectType | undefined;
  /** Its own, without the inherited ones. */
  readonly attributes: readonly Attribute[];
  /** The attributes that make two instances equal; all of them by default. */
  readonly equality?: readonly string[] | undefined;
}

export class ObjectType<Instance extends ObjectValue = ObjectValue> extends DataType<Instance> {
  readonly name: string;
  /** Inherited ones first. */
  readonly attributes: readonly Attribute[];

  constructor(readonly definition: ObjectDefinition) {
    super();
    this.name = definition.name ?? 'Object';
    const all = [...(definition.parent?.attributes ?? []), ...definition.attributes];
    this.attributes = [...new Map(all.map((attribute) => [attribute.name, attribute])).values()];
  }

  /** The hash that `new` takes. Its members are in the order of the positional arguments: required ones first. */
  get initializer(): StructType {
    const members = this.attributes
      .filter(({ constant }) => !constant)
      .map(({ name, type, fallback }) => ({ name, type, optional: fallback !== undefined }));
    return new StructType(members.sort((left, right) => Number(left.optional) - Number(right.optional)));
  }

  /** The hash that `Object[]` would take to define this type. */
  get declaration(): Hash {
    const { name, parent, attributes, equality } = this.definition;
    const section = (isConstant: boolean, show: (attribute: Attribute) => Value): Hash | undefined => {
      const chosen = attributes.filter(({ constant = false }) => constant === isConstant);
      return chosen.length > 0 ? new Hash(chosen.map((attribute) => [attribute.name, show(attribute)])) : undefined;
    };
    return Hash.of({
      name,
      parent,
      attributes: section(false, ({ type, fallback }) =>
        fallback === undefined ? type : Hash.of({ type, value: fallback }),
      ),
      constants: section(true, ({ fallback }) => fallback ?? null),
      equality,
    });
  }

  isInstance(value: Value): boolean {
    return value instanceof ObjectValue && this.accepts(value.type);
  }

  accepts(other: DataType): boolean {
    if (!(other instanceof ObjectType)) return false;
    const { parent } = other.definition;
    return other === this || other.identity === this.identity || (parent !== undefined && this.accepts(parent));
  }

  /** Makes an instance from attributes that have been checked. */
  build(attributes: Hash): ObjectValue {
    return new ObjectValue(this, attributes);
  }

  override namedAs(name: string): DataType {
    return this.definition.name === undefined ? new ObjectType({ ...this.definition, name }) : this;
  }

  override get identity(): string {
    return `Object:${this.definition.name ?? identityOf(this.declaration)}${identityOf(this.parameters)}`;
  }

  override print(expansion: Expansion): string {
    if (!expansion || this.parameters.length > 0) return super.print(undefined);
    // Only the names of attributes and constants, at the second level, are quoted.
    const show = (value: Value, level: number): string => {
      if (!(value instanceof Hash) || level > 2) return printLiteral(value);
      const entries = Array.from(value as Iterable<[string, Value]>, ([key, item]) =>
        level === 1 ? `${quote(key)} => ${show(item, 2)}` : `${key} => ${show(item, level + 1)}`,
      );
      return `{${entries.join(', ')}}`;
    };
    return `Object[${show(this.declaration, 0)}]`;
  }

  override toString(): string {
    return this.print([]);
  }
}

export class ObjectValue extends RichValue {
  constructor(
    readonly type: ObjectType,
    private readonly given: Hash,
  ) {
    super();
  }

  /** The attributes that differ from their defaults: what printing and serializing show. */
  get attributes(): Hash {
    const attributes = new Hash();
    for (const { name, fallback } of this.type.attributes) {
      const value = this.given.get(name);
      if (value !== undefined && (fallback === undefined || !strictEquals(value, fallback)))
        attributes.set(name, value);
    }
    return attributes;
  }

  override attribute(name: string): Value | undefined {
    const value = this.given.get(name);
    return value === undefined ? this.type.attributes.find((attribute) => attribute.name === name)?.fallback : value;
  }

  get typeName(): string {
    return this.type.name;
  }

  get identity(): string {
    return identityOf(this.type.definition.equality?.map((name) => this.attribute(name) ?? null) ?? this.attributes);
  }

  toString(): string {
    return `${this.typeName}(${printLiteral(this.attributes)})`;
  }
}
