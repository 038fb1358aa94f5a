/** Data types as values in rich JSON. Puppet writes each as an object of its own model, such as `Pcore::IntegerType`. */
import { builtinType } from '../conversions/builtin-types.ts';
import { InitType } from '../conversions/new-instance.ts';
import { problem } from '../diagnostics/diagnostic.ts';
import { Hash } from '../hash.ts';
import { TypeAlias } from '../types/alias.ts';
import { ANY, BooleanType, UNIT } from '../types/basic.ts';
import type { Bounds } from '../types/bounds.ts';
import { CallableType } from '../types/callables.ts';
import { ArrayType, CollectionType, HashType, StructType, TupleType } from '../types/collections.ts';
import type { DataType } from '../types/data-type.ts';
import { IntegerType, RangedType } from '../types/numbers.ts';
import { ObjectType } from '../types/objects.ts';
import { ClassType, ResourceType } from '../types/references.ts';
import { SemVerType, UriType } from '../types/rich.ts';
import { EnumType, PatternType, RegexpType, StringType } from '../types/strings.ts';
import { OptionalType, VariantType, WrapperType } from '../types/unions.ts';
import { DEFAULT, type Value } from '../value.ts';

export const STRUCT_ELEMENT = 'Pcore::StructElement';

type Fields = Record<string, Value | undefined>;

const sizeType = (size: Bounds | undefined): Value | undefined => size && new IntegerType(size);
const unlessAny = (type: DataType): Value | undefined => (type === ANY ? undefined : type);

/** `element` wraps the fields of a Struct's member as a `STRUCT_ELEMENT`. */
function fieldsOf(type: DataType, element: (fields: Hash) => Value): Fields {
  if (type instanceof RangedType) {
    const [from, to] = type.bounds.toParameters((bound) => type.boundValue(bound));
    return { from: from === DEFAULT ? undefined : from, to };
  }
  if (type instanceof StringType) return { size_type_or_value: type.value ?? sizeType(type.size) };
  if (type instanceof EnumType) return { values: type.values, case_insensitive: type.ignoresCase || undefined };
  if (type instanceof PatternType) return { patterns: type.patterns.map((pattern) => new RegexpType(pattern)) };
  if (type instanceof RegexpType) return { pattern: type.pattern?.source };
  if (type instanceof VariantType) return { types: type.members };
  // Puppet leaves the parameters of these two out.
  if (type instanceof BooleanType || type.name === 'Sensitive') return {};
  if (type instanceof WrapperType) return { type: type.inner };
  if (type instanceof InitType) return { type: type.target, init_args: type.extra.length > 0 ? type.extra : undefined };
  if (type instanceof StructType) {
    const elements = type.members.map(({ name, type: value, optional }) => {
      const key = StringType.exactly(name);
      return element(Hash.of({ key_type: optional ? new OptionalType(key) : key, value_type: value }));
    });
    return { elements };
  }
  if (type instanceof CollectionType) {
    const size = { size_type: sizeType(type.size) };
    // Puppet leaves out a field only if all those after it are left out too.
    if (type.parameters.length === 0) return type instanceof TupleType ? { types: [] } : {};
    if (type instanceof ArrayType) return { element_type: type.element, ...size };
    if (type instanceof HashType)
      return { key_type: type.key, value_type: type.size ? type.value : unlessAny(type.value), ...size };
    return type instanceof TupleType ? { types: type.elements, ...size } : size;
  }
  if (type instanceof CallableType) {
    const { argumentTypes = null, block = null, returns } = type;
    return { param_types: argumentTypes, block_type: block, return_type: unlessAny(returns) ?? null };
  }
  if (type instanceof SemVerType) return { ranges: type.ranges.length > 0 ? type.ranges : undefined };
  if (type instanceof UriType) return { parameters: type.parameters[0] };
  if (type.parameters.length === 0) return {};
  throw problem('not-serializable', `The type ${type.print(undefined)} cannot be written to a catalog`);
}

/** The name of a type's model, and the fields that describe it. */
export function describeType(type: DataType, element: (fields: Hash) => Value): [string, Hash] {
  if (type instanceof ClassType) return ['Pcore::ClassType', Hash.of({ class_name: type.className })];
  if (type instanceof ResourceType) {
    return ['Pcore::ResourceType', Hash.of({ type_name: type.resourceType && type.name, title: type.title })];
  }
  if (type instanceof TypeAlias) {
    const definition = type.definition();
    if (definition instanceof ObjectType && definition.name === type.name) return describeType(definition, element);
    return ['Pcore::TypeAliasType', Hash.of({ name: type.name, type_expr: null, resolved_type: definition })];
  }
  if (type instanceof ObjectType) return ['Pcore::ObjectType', Hash.of({ _pcore_init_hash: type.declaration })];
  return [`Pcore::${type.name}Type`, Hash.of(fieldsOf(type, element))];
}

/** What a manifest would put between the brackets of the type that `fields` describe. */
function parametersOf(name: string, fields: Hash): readonly Value[] {
  const field = (key: string, fallback: Value = null): Value => fields.get(key) ?? fallback;
  const list = (key: string): readonly Value[] => field(key, []) as readonly Value[];
  const size = fields.get('size_type');
  const sizes = size instanceof IntegerType ? size.parameters : [];
  if (fields.has('from') || fields.has('to')) return [field('from', DEFAULT), field('to', DEFAULT)];
  switch (name) {
    case 'Array':
      return [field('element_type', ANY), ...sizes];
    case 'Hash':
      return [field('key_type', ANY), field('value_type', ANY), ...sizes];
    case 'Tuple':
      return [...list('types'), ...sizes];
    case 'Struct':
      return list('elements').length === 0 ? [] : [new Hash(list('elements') as [Value, Value][])];
    case 'Enum':
      return field('case_insensitive') ? [...list('values'), true] : list('values');
    case 'Init':
      return [field('type'), ...list('init_args')];
    default:
      return [...fields.values()].flat();
  }
}

/** The inverse of `describeType`, given fields that have been read. Undefined if `model` is not one of a type. */
export function readType(model: string, fields: Hash): Value | undefined {
  const field = <Kind>(key: string): Kind | undefined => (fields.get(key) ?? undefined) as Kind | undefined;
  if (model === STRUCT_ELEMENT) return [field('key_type') ?? null, field('value_type') ?? null];
  const name = /^Pcore::(\w+)Type$/.exec(model)?.[1];
  if (name === undefined) return undefined;
  if (name === 'Unit') return UNIT;
  if (name === 'TypeAlias') return new TypeAlias(field('name') ?? '', () => field('resolved_type') ?? ANY);
  if (name === 'Callable') return new CallableType(field('param_types'), field('block_type'), field('return_type'));
  const literal = fields.get('size_type_or_value');
  if (typeof literal === 'string') return StringType.exactly(literal);
  const parameters = fields.size === 0 ? [] : parametersOf(name, fields);
  return parameters.length === 0 ? builtinType(name) : builtinType(name)?.parameterize(parameters);
}
