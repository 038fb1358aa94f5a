import { T } from '../types/builders.ts';
import { ARRAY, HASH, StructType, TupleType } from '../types/collections.ts';
import type { DataType } from '../types/data-type.ts';
import { BuiltinAlias, RICH_DATA, RICH_DATA_KEY } from '../types/data.ts';
import { REFUSED_TYPES, RuntimeType } from '../types/foreign.ts';
import { CatalogEntryType, ClassType, ResourceType } from '../types/references.ts';
import { EnumType, PatternType } from '../types/strings.ts';
import { NotUndefType, OptionalType, VariantType } from '../types/unions.ts';
import { SensitiveType } from '../types/wrappers.ts';
import { InitType } from './new-instance.ts';

let byName: ReadonlyMap<string, DataType> | undefined;

function allBuiltins(): DataType[] {
  return [
    ...Object.values(T).filter((member) => typeof member !== 'function' && member !== T.nonEmptyString),
    ARRAY,
    HASH,
    new TupleType([]),
    new StructType([]),
    new EnumType([]),
    new PatternType([]),
    new OptionalType(),
    new NotUndefType(),
    new VariantType([]),
    new SensitiveType(),
    new CatalogEntryType(),
    new ClassType(),
    new ResourceType(),
    new InitType(),
    new RuntimeType(),
    ...REFUSED_TYPES,
    RICH_DATA_KEY,
    new BuiltinAlias('Puppet::LookupKey', () => RICH_DATA_KEY),
    new BuiltinAlias('Puppet::LookupValue', () => RICH_DATA),
  ] as DataType[];
}

const builtins = (): ReadonlyMap<string, DataType> =>
  (byName ??= new Map(allBuiltins().map((type) => [type.name.toLowerCase(), type])));

/** The data type that Puppet knows by `name`, in any case. Resource types are not among them. */
export const builtinType = (name: string): DataType | undefined => builtins().get(name.toLowerCase());

export const builtinTypeNames = (): string[] => Array.from(builtins().values(), ({ name }) => name);
