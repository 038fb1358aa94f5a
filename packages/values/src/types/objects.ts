/** Object types, and their instances. */
import { problem } from '../diagnostics/diagnostic.ts';
import { strictEquals } from '../equality.ts';
import { Hash, identityOf } from '../hash.ts';
import { RichValue, type Value } from '../value.ts';
import { DataType, printLiteral } from './data-type.ts';

export interface Attribute {
  readonly name: string;
  readonly type: DataType;
  /** Undefined when the attribute must be given. */
  readonly fallback?: Value | undefined;
  readonly constant?: boolean;
}

export interface ObjectDefinition {
  readonly name: string;
  readonly parent?: ObjectType | undefined;
  /** Inherited ones first. */
  readonly attributes: readonly Attribute[];
  /** The attributes that make two instances equal; all of them by default. */
  readonly equality?: readonly string[] | undefined;
}

export class ObjectType<Instance extends ObjectValue = ObjectValue> extends DataType<Instance> {
  readonly name: string;

  constructor(readonly definition: ObjectDefinition) {
    super();
    this.name = definition.name;
  }

  /** The attributes that `new` takes, in the order of its arguments: the required ones first. */
  get settable(): Attribute[] {
    const attributes = this.definition.attributes.filter(({ constant }) => !constant);
    const isRequired = ({ fallback }: Attribute): boolean => fallback === undefined;
    return [...attributes.filter(isRequired), ...attributes.filter((attribute) => !isRequired(attribute))];
  }

  isInstance(value: Value): boolean {
    return value instanceof ObjectValue && this.accepts(value.type);
  }

  accepts(other: DataType): boolean {
    if (!(other instanceof ObjectType)) return false;
    const { parent } = other.definition;
    return other.definition === this.definition || (parent !== undefined && this.accepts(parent));
  }

  /** Makes an instance from attributes that have been checked. */
  build(attributes: Hash): ObjectValue {
    return new ObjectValue(this, attributes);
  }

  override parameterize(_args: readonly Value[]): DataType {
    throw problem('invalid-type-parameter', `The object type ${this.name} takes no parameters`);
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
    for (const { name, fallback } of this.type.definition.attributes) {
      const value = this.given.get(name);
      if (value !== undefined && (fallback === undefined || !strictEquals(value, fallback)))
        attributes.set(name, value);
    }
    return attributes;
  }

  override attribute(name: string): Value | undefined {
    const value = this.given.get(name);
    if (value !== undefined) return value;
    return this.type.definition.attributes.find((attribute) => attribute.name === name)?.fallback;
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
