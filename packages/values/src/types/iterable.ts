import type { Value } from '../value.ts';
import { ANY } from './basic.ts';
import type { DataType } from './data-type.ts';
import { typeOf } from './infer.ts';
import { WrapperType } from './unions.ts';
import { iterate } from './wrappers.ts';

export class IterableType extends WrapperType {
  readonly name = 'Iterable';

  protected around(inner: DataType): DataType {
    return new IterableType(inner);
  }

  isInstance(value: Value): boolean {
    if (!this.inner || this.inner === ANY) return iterate(value) !== undefined;
    // Puppet goes by the one type that it infers for the elements: undef is passed over, and `[1, 'a']` is ScalarData.
    return this.isAssignableFrom(typeOf(value, 'reduced'));
  }

  accepts({ iterates }: DataType): boolean {
    return iterates !== undefined && (!this.inner || this.inner.isAssignableFrom(iterates));
  }

  override get iterates(): DataType {
    return this.inner ?? ANY;
  }
}
