import { problem } from '../diagnostics/diagnostic.ts';
import { Hash, identityOf } from '../hash.ts';
import { stringify } from '../stringify.ts';
import { quote } from '../text/quote.ts';
import { isArray, RichValue, type Value } from '../value.ts';

/** While an alias prints itself, the aliases being spelt out; undefined when aliases print as their names. */
export type Expansion = readonly DataType[] | undefined;

/** The TypeScript type of a data type's instances. */
export type InstanceOf<Type> = Type extends DataType<infer Instance> ? Instance : never;

/** A Puppet data type. Immutable, so compiles can share one. */
export abstract class DataType<Instance extends Value = Value> extends RichValue {
  /** Never set: it only carries `Instance` for the type checker. */
  declare readonly instance: Instance;

  /** What stands before the brackets. */
  abstract readonly name: string;

  abstract isInstance(value: Value): boolean;

  /** The rule of `isAssignableFrom`, for a type that is not an alias, a Variant or an Optional. */
  abstract accepts(other: DataType): boolean;

  /** Whether every instance of `other` is an instance of this type. */
  isAssignableFrom(other: DataType): boolean {
    return this === other || other.fitsIn(this);
  }

  /** Types that stand for several others override this, to put each of them to `target`. */
  fitsIn(target: DataType): boolean {
    return target.accepts(this);
  }

  /** What stands between the brackets. */
  get parameters(): readonly Value[] {
    return [];
  }

  /** `Type[args]`. Earlier parameters are replaced. */
  parameterize(_args: readonly Value[]): DataType {
    throw problem('invalid-type-parameter', `The type ${this.name} takes no parameters`);
  }

  /** The type without its ranges, sizes and literal values. */
  generalize(): DataType {
    return this;
  }

  /** The simplified form that Puppet gives the definition of an alias. */
  normalize(): DataType {
    return this;
  }

  /** What an alias called `name` stands for when this is its definition. An Object type takes the name as its own. */
  namedAs(_name: string): DataType {
    return this;
  }

  /** The type behind any aliases. */
  get resolved(): DataType {
    return this;
  }

  /** What iterating over an instance yields; undefined unless every instance is iterable. */
  get iterates(): DataType | undefined {
    return undefined;
  }

  get typeName(): string {
    return 'Type';
  }

  get identity(): string {
    return this.name + identityOf(this.parameters);
  }

  print(expansion: Expansion): string {
    const { parameters } = this;
    return parameters.length === 0 ? this.name : this.name + printLiteral(parameters, expansion);
  }

  toString(): string {
    return this.print(undefined);
  }
}

const QUOTED_TYPES = new Set(['SemVer', 'SemVerRange', 'Timespan', 'Timestamp']);

/** A value as it is written between a type's brackets. */
export function printLiteral(value: Value, expansion?: Expansion): string {
  const print = (item: Value): string => printLiteral(item, expansion);
  if (typeof value === 'string') return quote(value);
  if (value === null) return 'undef';
  if (value instanceof DataType) return value.print(expansion);
  if (isArray(value)) return `[${value.map(print).join(', ')}]`;
  if (value instanceof Hash) return `{${Array.from(value, (entry) => entry.map(print).join(' => ')).join(', ')}}`;
  if (value instanceof RichValue && QUOTED_TYPES.has(value.typeName)) return `'${value.toString()}'`;
  if (value instanceof RichValue && value.typeName === 'URI') return `URI(${quote(value.toString())})`;
  return stringify(value);
}

/** The name of a value's type, without parameters. It never gives away the value. */
export function typeNameOf(value: Value): string {
  switch (typeof value) {
    case 'string':
      return 'String';
    case 'boolean':
      return 'Boolean';
    case 'number':
    case 'bigint':
      return 'Integer';
    default:
      if (value === null) return 'Undef';
      if (isArray(value)) return 'Array';
      if (value instanceof Hash) return 'Hash';
      return value instanceof RichValue ? value.typeName : 'Float';
  }
}

export function distinctTypes(types: readonly DataType[]): DataType[] {
  return [...new Map(types.map((type) => [type.identity, type])).values()];
}
