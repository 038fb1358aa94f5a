/** `Object[{…}]`: object types that a manifest declares. */
import { problem, type DiagnosticError } from '../diagnostics/diagnostic.ts';
import { Hash } from '../hash.ts';
import { flatten, type Value } from '../value.ts';
import { ANY, BOOLEAN } from './basic.ts';
import { ArrayType, HashType, StructType } from './collections.ts';
import { DataType } from './data-type.ts';
import { describeMismatch } from './mismatch.ts';
import { ObjectType, ObjectValue, type Attribute } from './objects.ts';
import { countedParameters } from './parameters.ts';
import { EnumType, STRING } from './strings.ts';
import { OptionalType, VariantType } from './unions.ts';
import { TypeType } from './wrappers.ts';

/** Each of these needs a Ruby class behind the type. */
const UNSUPPORTED_KEYS = ['functions', 'type_parameters', 'annotations', 'checks'];

const invalid = (reason: string): DiagnosticError => problem('invalid-object-type', reason);

function structOf(required: Record<string, DataType>, optional: Record<string, DataType>): StructType {
  const members = Object.entries({ ...required, ...optional });
  return new StructType(members.map(([name, type]) => ({ name, type, optional: name in optional })));
}

function declarationType(): DataType {
  const type = new TypeType();
  const kind = new EnumType(['constant', 'reference']);
  const attribute = structOf({ type }, { value: ANY, kind, final: BOOLEAN, override: BOOLEAN });
  return structOf(
    {},
    {
      name: STRING,
      parent: type,
      attributes: new HashType(STRING, new VariantType([type, attribute])),
      constants: new HashType(STRING, ANY),
      equality: new VariantType([STRING, new ArrayType(STRING)]),
      equality_include_type: BOOLEAN,
    },
  );
}

function readAttribute(name: string, given: Value, parent: ObjectType | undefined): Attribute {
  const details = given instanceof Hash ? given : Hash.of({ type: given });
  const type = details.get('type') as DataType;
  const fallback = given instanceof OptionalType ? null : details.get('value');
  const constant = details.get('kind') === 'constant';
  if (fallback !== undefined && !type.isInstance(fallback)) {
    throw invalid(`The value of attribute '${name}' ${describeMismatch(type, fallback)}`);
  }
  if (constant && fallback === undefined) throw invalid(`The constant '${name}' needs a value`);
  const inherited = parent?.attributes.find((attribute) => attribute.name === name);
  if ((inherited !== undefined) !== (details.get('override') === true)) {
    throw invalid(`Attribute '${name}' must have override => true exactly when the parent has one of that name`);
  }
  if (inherited && !inherited.type.isAssignableFrom(type)) {
    throw invalid(`Attribute '${name}' overrides an inherited one with a type that does not match`);
  }
  return { name, type, fallback, constant };
}

function declareObjectType(declaration: Value): ObjectType {
  const unsupported = UNSUPPORTED_KEYS.find((key) => declaration instanceof Hash && declaration.has(key));
  if (unsupported) {
    throw problem('unsupported', `'${unsupported}' in an Object type is not supported: it needs a Ruby implementation`);
  }
  const expected = declarationType();
  if (!(declaration instanceof Hash) || !expected.isInstance(declaration)) {
    throw invalid(`The definition of an Object type ${describeMismatch(expected, declaration)}`);
  }
  const given = (declaration.get('parent') as DataType | undefined)?.resolved;
  if (given && given !== OBJECT && !(given instanceof ObjectType)) {
    throw invalid(`The parent of an Object type must be one too, got ${given.name}`);
  }
  const parent = given instanceof ObjectType ? given : undefined;
  const section = (key: string): [string, Value][] => [...((declaration.get(key) ?? []) as Iterable<[string, Value]>)];
  const attributes = [
    ...section('attributes').map(([name, attribute]) => readAttribute(name, attribute, parent)),
    ...section('constants').map(([name, fallback]) => ({ name, type: ANY, fallback, constant: true })),
  ];
  const equality = declaration.has('equality') ? (flatten(declaration.get('equality')!) as string[]) : undefined;
  const type = new ObjectType({ name: declaration.get('name') as string | undefined, parent, attributes, equality });
  const unknown = equality?.find((name) => !type.attributes.some((attribute) => attribute.name === name));
  if (unknown !== undefined) throw invalid(`The equality of an Object type names '${unknown}', which is no attribute`);
  return type;
}

/** The bare `Object`, of which every object is an instance. In Puppet, that includes every type. */
class AnyObjectType extends DataType {
  readonly name = 'Object';

  isInstance(value: Value): boolean {
    return value instanceof DataType || value instanceof ObjectValue;
  }

  accepts(other: DataType): boolean {
    return other === this || other instanceof ObjectType;
  }

  override parameterize(args: readonly Value[]): DataType {
    return declareObjectType(countedParameters(this, args, 1)[0]!);
  }

  override toString(): string {
    return 'Object[{}]';
  }
}

export const OBJECT: DataType = new AnyObjectType();
