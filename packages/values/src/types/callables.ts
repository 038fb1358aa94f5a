import { Callable } from '../rich/callable.ts';
import { isArray, type Value } from '../value.ts';
import { alternativesOf } from './alias.ts';
import { ANY, UNDEF, UNIT } from './basic.ts';
import { Bounds } from './bounds.ts';
import { TupleType } from './collections.ts';
import { DataType } from './data-type.ts';
import { typeParameter } from './parameters.ts';

function isBlockType(given: Value | undefined): boolean {
  const alternatives = given instanceof DataType ? alternativesOf(given).filter((type) => type !== UNDEF) : [];
  return alternatives.length > 0 && alternatives.every((type) => type instanceof CallableType);
}

export class CallableType extends DataType<Callable> {
  readonly name = 'Callable';

  constructor(
    readonly argumentTypes?: TupleType,
    readonly block?: DataType,
    readonly returns: DataType = ANY,
  ) {
    super();
  }

  /** The type of what can be called with any number of arguments from `min` to `max`. */
  static taking(min: number, max: number): CallableType {
    return new CallableType(new TupleType(max > 0 ? [UNIT] : [], new Bounds(min, max)));
  }

  /** A lambda checks the types of its own arguments, so only their number counts here. */
  isInstance(value: Value): boolean {
    if (!(value instanceof Callable)) return false;
    const sizes = this.argumentTypes?.sizes;
    return !sizes || (value.minArguments <= sizes.min && value.maxArguments >= sizes.max);
  }

  accepts(other: DataType): boolean {
    if (!(other instanceof CallableType) || !this.returns.isAssignableFrom(other.returns)) return false;
    if (!this.argumentTypes) return true;
    if (!other.argumentTypes?.isAssignableFrom(this.argumentTypes)) return false;
    return (other.block ?? UNDEF).isAssignableFrom(this.block ?? UNDEF);
  }

  override get parameters(): readonly Value[] {
    const { elements, size } = this.argumentTypes ?? {};
    const inputs: Value[] = elements?.filter((type) => type !== UNIT) ?? [];
    if (elements) inputs.push(...(elements.length === 0 ? [0, 0] : (size?.toParameters() ?? [])));
    if (this.block) inputs.push(this.block);
    return this.returns === ANY ? inputs : [inputs, this.returns];
  }

  override parameterize(args: readonly Value[]): DataType {
    const hasReturn = args.length === 2 && isArray(args[0]);
    const inputs = [...(hasReturn ? (args[0] as readonly Value[]) : args)];
    const block = isBlockType(inputs.at(-1)) ? (inputs.pop() as DataType) : undefined;
    const { elements, size } = TupleType.read(this, inputs);
    const argumentTypes = new TupleType(elements.length === 0 && size && size.max > 0 ? [UNIT] : elements, size);
    return new CallableType(argumentTypes, block, hasReturn ? typeParameter(this, args[1]!) : ANY);
  }

  override generalize(): DataType {
    return new CallableType(this.argumentTypes?.generalize(), this.block?.generalize(), this.returns.generalize());
  }
}
