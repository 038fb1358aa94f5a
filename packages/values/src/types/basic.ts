/** Types that have no parameters, and Boolean. */
import { DEFAULT, Float, RichValue, type Value } from '../value.ts';
import { DataType } from './data-type.ts';
import { badParameter, countedParameters } from './parameters.ts';

class AnyType extends DataType {
  readonly name = 'Any';

  isInstance(): boolean {
    return true;
  }

  accepts(): boolean {
    return true;
  }

  override isAssignableFrom(): boolean {
    return true;
  }
}

/** The element type of an empty collection: it fits everywhere. */
class UnitType extends DataType {
  readonly name = 'Unit';

  isInstance(): boolean {
    return true;
  }

  accepts(): boolean {
    return true;
  }

  override fitsIn(): boolean {
    return true;
  }
}

/** A type that has no subtypes. */
export class LeafType<Instance extends Value> extends DataType<Instance> {
  constructor(
    readonly name: string,
    private readonly test: (value: Value) => boolean,
  ) {
    super();
  }

  isInstance(value: Value): boolean {
    return this.test(value);
  }

  accepts(other: DataType): boolean {
    return other === this;
  }
}

const SCALAR_DATA = ['ScalarData', 'String', 'Enum', 'Pattern', 'Numeric', 'Integer', 'Float', 'Boolean'];
const RICH_SCALARS = ['Regexp', 'SemVer', 'SemVerRange', 'Timespan', 'Timestamp'];

export function isScalarData(value: Value): boolean {
  return typeof value !== 'object' || value instanceof Float;
}

/** A type that is the parent of others. */
class FamilyType extends LeafType<Value> {
  constructor(
    name: string,
    test: (value: Value) => boolean,
    private readonly members: readonly string[],
  ) {
    super(name, test);
  }

  override accepts(other: DataType): boolean {
    return other === this || this.members.includes(other.name);
  }
}

export class BooleanType extends DataType<boolean> {
  readonly name = 'Boolean';

  constructor(readonly value?: boolean) {
    super();
  }

  isInstance(value: Value): boolean {
    return this.value === undefined ? typeof value === 'boolean' : value === this.value;
  }

  accepts(other: DataType): boolean {
    return other instanceof BooleanType && (this.value === undefined || this.value === other.value);
  }

  override get parameters(): readonly Value[] {
    return this.value === undefined ? [] : [this.value];
  }

  override parameterize(args: readonly Value[]): DataType {
    const [value = null] = countedParameters(this, args, 1);
    if (typeof value !== 'boolean') throw badParameter(this, 'true or false', value);
    return new BooleanType(value);
  }

  override generalize(): DataType {
    return BOOLEAN;
  }
}

export const ANY: DataType = new AnyType();
export const UNIT: DataType = new UnitType();
export const UNDEF = new LeafType<null>('Undef', (value) => value === null);
export const DEFAULT_TYPE = new LeafType<RichValue>('Default', (value) => value === DEFAULT);
export const BOOLEAN = new BooleanType();
export const SCALAR_DATA_TYPE: DataType = new FamilyType('ScalarData', isScalarData, SCALAR_DATA);
export const SCALAR: DataType = new FamilyType(
  'Scalar',
  (value) => isScalarData(value) || (value instanceof RichValue && RICH_SCALARS.includes(value.typeName)),
  [...SCALAR_DATA, ...RICH_SCALARS],
);
