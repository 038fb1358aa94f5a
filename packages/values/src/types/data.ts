/** The aliases that every manifest knows. */
import { Hash } from '../hash.ts';
import { isArray, type Value } from '../value.ts';
import { TypeAlias } from './alias.ts';
import { DEFAULT_TYPE, isScalarData, SCALAR, SCALAR_DATA_TYPE, UNDEF } from './basic.ts';
import { ArrayType, HashType } from './collections.ts';
import type { DataType } from './data-type.ts';
import { TYPE_SET } from './foreign.ts';
import { NUMERIC } from './numbers.ts';
import { OBJECT } from './object-declaration.ts';
import { BINARY, URI } from './rich.ts';
import { STRING } from './strings.ts';
import { VariantType } from './unions.ts';
import { SensitiveType, TypeType } from './wrappers.ts';

export class BuiltinAlias extends TypeAlias {
  override print(): string {
    return this.name;
  }
}

function isData(value: Value): boolean {
  if (value === null || isScalarData(value)) return true;
  if (isArray(value)) return value.every(isData);
  if (!(value instanceof Hash)) return false;
  for (const [key, item] of value) if (typeof key !== 'string' || !isData(item)) return false;
  return true;
}

class DataAlias extends BuiltinAlias {
  override isInstance(value: Value): boolean {
    return isData(value);
  }
}

export const DATA: DataType = new DataAlias(
  'Data',
  () => new VariantType([SCALAR_DATA_TYPE, UNDEF, new HashType(STRING, DATA), new ArrayType(DATA)]),
);

export const RICH_DATA_KEY: DataType = new BuiltinAlias('RichDataKey', () => new VariantType([STRING, NUMERIC]));

export const RICH_DATA: DataType = new BuiltinAlias('RichData', () => {
  const leaves = [SCALAR, BINARY, new SensitiveType(), new TypeType(), TYPE_SET, URI, OBJECT, UNDEF, DEFAULT_TYPE];
  return new VariantType([...leaves, new HashType(RICH_DATA_KEY, RICH_DATA), new ArrayType(RICH_DATA)]);
});
