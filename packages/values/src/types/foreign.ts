/** Types that manifests may name, and of which no value is an instance. */
import { problem } from '../diagnostics/diagnostic.ts';
import { quote } from '../text/quote.ts';
import type { Value } from '../value.ts';
import { LeafType } from './basic.ts';
import { DataType } from './data-type.ts';
import { countedParameters, stringParameter } from './parameters.ts';

/** Of things that only Puppet's own Ruby can make. */
export class RuntimeType extends DataType {
  readonly name = 'Runtime';

  /** `path` is empty, or a runtime and the name of a class in it. */
  constructor(private readonly path: readonly string[] = []) {
    super();
  }

  isInstance(): boolean {
    return false;
  }

  accepts(other: DataType): boolean {
    return other instanceof RuntimeType && this.path.every((part, index) => part === other.path[index]);
  }

  override get parameters(): readonly Value[] {
    return this.path;
  }

  override parameterize(args: readonly Value[]): DataType {
    return new RuntimeType(countedParameters(this, args, 2).map((given) => stringParameter(this, given)));
  }

  override print(): string {
    const [runtime, className] = this.path;
    return className === undefined ? this.name : `Runtime[${runtime}, ${quote(className)}]`;
  }
}

/** A name in a type alias that nothing defines. The alias's other alternatives still work. */
export class UnresolvedType extends DataType {
  readonly name = 'TypeReference';

  constructor(readonly missing: string) {
    super();
  }

  isInstance(): boolean {
    return false;
  }

  accepts(other: DataType): boolean {
    return other instanceof UnresolvedType && other.missing === this.missing;
  }

  override get parameters(): readonly Value[] {
    return [this.missing];
  }

  override parameterize(): DataType {
    return this;
  }
}

const REFUSALS: readonly (readonly [RegExp, string])[] = [
  [/^TypeSet$/i, 'declare each of its types as a type alias instead'],
  [/^TypeAlias$/i, "it is internal to Puppet's type loader; write `type Name = …` instead"],
  [/^TypeReference$/i, "it is internal to Puppet's type loader; name the type itself instead"],
  [/^(?:RubyMethod|Pcore|Pcore::.+)$/i, "it belongs to the model that maps Puppet's types to its Ruby classes"],
  [/^Puppet::AST(?:::.+)?$/i, "it describes the syntax trees of Puppet's own parser"],
  [/^Puppet::Resource::.+/i, 'it belongs to the files that `puppet generate types` writes, which are not needed here'],
];

/** Why a data type that Puppet has is not supported; undefined for any other name. */
export const refusedTypeReason = (name: string): string | undefined =>
  REFUSALS.find(([pattern]) => pattern.test(name))?.[1];

class RefusedType extends LeafType<never> {
  constructor(name: string) {
    super(name, () => false);
  }

  override parameterize(): never {
    throw problem('unsupported', `${this.name}[] is not supported: ${refusedTypeReason(this.name)}`);
  }
}

export const TYPE_SET: DataType = new RefusedType('TypeSet');

export const REFUSED_TYPES: readonly DataType[] = [
  TYPE_SET,
  new RefusedType('TypeAlias'),
  new RefusedType('TypeReference'),
];
