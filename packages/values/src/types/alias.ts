import { problem } from '../diagnostics/diagnostic.ts';
import type { Value } from '../value.ts';
import { LeafType, UNDEF } from './basic.ts';
import { DataType, type Expansion } from './data-type.ts';
import { OptionalType, variantOf, VariantType } from './unions.ts';

/** What an alias stands for while its own definition is being evaluated. */
const PENDING = new LeafType('TypeReference', () => false);

/** A named type. Its definition is evaluated on first use and may mention the alias itself. */
export class TypeAlias<Instance extends Value = Value> extends DataType<Instance> {
  private static pendingCount = 0;

  private target: DataType | undefined = undefined;
  private flattened: DataType | undefined = undefined;
  /** Types being compared with this one further up the stack; meeting one again means that the two recur alike. */
  private readonly assumedNarrower = new Set<DataType>();
  private readonly assumedWider = new Set<DataType>();

  constructor(
    readonly name: string,
    private readonly resolve: () => DataType,
  ) {
    super();
  }

  /** What the alias stands for, which may be another alias. */
  definition(): DataType {
    if (this.target) return this.target;
    this.target = PENDING;
    TypeAlias.pendingCount++;
    let target: DataType | undefined;
    try {
      target = this.resolve().normalize().namedAs(this.name);
      if (target instanceof VariantType) target = variantOf(target.members.filter((member) => member !== this));
      return target;
    } finally {
      this.target = target;
      TypeAlias.pendingCount--;
    }
  }

  override get resolved(): DataType {
    this.union(); // Refuses a ring of aliases before it is followed.
    return this.definition().resolved;
  }

  isInstance(value: Value): boolean {
    return (this.flattened ?? this.union()).isInstance(value);
  }

  accepts(other: DataType): boolean {
    return assuming(this.assumedNarrower, other, () => this.union().isAssignableFrom(other));
  }

  override fitsIn(target: DataType): boolean {
    return assuming(this.assumedWider, target, () => target.isAssignableFrom(this.union()));
  }

  override get iterates(): DataType | undefined {
    return this.resolved.iterates;
  }

  override print(expansion: Expansion): string {
    if (!expansion || expansion.includes(this)) return this.name;
    if (this.definition().name === this.name) return this.definition().print(expansion);
    return `${this.name} = ${this.definition().print([...expansion, this])}`;
  }

  override toString(): string {
    return this.print([]);
  }

  /** The alternatives that the alias admits with every alias among them opened up, so that checks neither nest nor loop. */
  private union(): DataType {
    if (this.flattened) return this.flattened;
    const leaves = alternativesOf(this);
    if (leaves.length === 0 && !(this.definition() instanceof VariantType)) {
      throw problem('invalid-type-alias', `The type alias '${this.name}' cannot be resolved to a real type`);
    }
    const union = leaves.length === 1 ? leaves[0]! : new VariantType(leaves);
    if (TypeAlias.pendingCount === 0) this.flattened = union;
    return union;
  }
}

function assuming(assumed: Set<DataType>, type: DataType, check: () => boolean): boolean {
  if (assumed.has(type)) return true;
  assumed.add(type);
  try {
    return check();
  } finally {
    assumed.delete(type);
  }
}

/** The types that `type` is the union of, looking through aliases, Variant and Optional. */
export function alternativesOf(type: DataType, seen = new Set<DataType>()): DataType[] {
  if (seen.has(type)) return [];
  seen.add(type);
  const open = (types: readonly DataType[]): DataType[] => types.flatMap((inner) => alternativesOf(inner, seen));
  if (type instanceof TypeAlias) return open([type.definition()]);
  if (type instanceof VariantType) return open(type.members);
  return type instanceof OptionalType && type.inner ? open([UNDEF, type.inner]) : [type];
}
