import { problem, type DiagnosticError } from '../diagnostics/diagnostic.ts';
import type { Hash } from '../hash.ts';
import { Bounds } from '../types/bounds.ts';
import { StructType, TupleType } from '../types/collections.ts';
import { typeNameOf, type DataType, type InstanceOf } from '../types/data-type.ts';
import type { Value } from '../value.ts';

/** One way of calling `new` on a type. */
export interface Constructor {
  readonly parameters: TupleType;
  make(args: readonly Value[]): Value;
}

type Instances<Types extends readonly DataType[]> = { [At in keyof Types]: InstanceOf<Types[At]> };

type Maker<Required extends DataType[], Optional extends DataType[]> = (
  ...args: [...Instances<Required>, ...Partial<Instances<Optional>>]
) => Value;

export function positional<Required extends DataType[], Optional extends DataType[]>(
  required: [...Required],
  optional: [...Optional],
  make: NoInfer<Maker<Required, Optional>>,
): Constructor {
  const types = [...required, ...optional];
  return {
    parameters: new TupleType(types, new Bounds(required.length, types.length)),
    make: (args) => (make as (...args: readonly Value[]) => Value)(...args),
  };
}

/** A constructor, and a second that takes the same arguments as one hash with the given keys. */
export function orNamed(names: readonly string[], base: Constructor): Constructor[] {
  const { parameters } = base;
  const members = names.map((name, index) => ({
    name,
    type: parameters.elementAt(index),
    optional: index >= parameters.sizes.min,
  }));
  const named = positional([new StructType(members)], [], (hash: Hash) =>
    base.make(names.map((name) => hash.get(name)) as Value[]),
  );
  return [base, named];
}

export function cannotConvert(from: Value, typeName: string): DiagnosticError {
  const subject = typeof from === 'string' ? `The string '${from}'` : `A value of type ${typeNameOf(from)}`;
  return problem('invalid-conversion', `${subject} cannot be converted to ${typeName}`);
}
