/** The two halves of "expects …, got …". The first is worded as Puppet's, which modules' specs match. */
import { Hash } from '../hash.ts';
import { Sensitive } from '../rich/sensitive.ts';
import { codePointLength, withArticle } from '../text/characters.ts';
import { isArray, isNumeric, type Value } from '../value.ts';
import { TypeAlias } from './alias.ts';
import { UNDEF } from './basic.ts';
import { DataType, printLiteral, typeNameOf } from './data-type.ts';
import { RangedType } from './numbers.ts';
import { EnumType, PatternType, StringType } from './strings.ts';
import { NotUndefType, OptionalType, VariantType } from './unions.ts';

const MAX_SHOWN_LENGTH = 200;

export const shorten = (text: string): string =>
  text.length > MAX_SHOWN_LENGTH ? `${text.slice(0, MAX_SHOWN_LENGTH)}...` : text;

const WRAPPERS: ReadonlySet<string> = new Set(['Sensitive', 'Type', 'Iterable', 'Iterator', 'NotUndef', 'Optional']);

const isMatcher = (type: DataType | undefined): boolean => type instanceof EnumType || type instanceof PatternType;

const inFull = (type: DataType): string => shorten(type.print([]));

function briefly({ name, parameters: [inner] }: DataType): string {
  return WRAPPERS.has(name) && inner instanceof DataType ? `${name}[${inner.name}]` : name;
}

const listed = (names: readonly string[]): string =>
  names.length === 2 ? names.join(' or ') : `${names.slice(0, -1).join(', ')}, or ${names.at(-1)}`;

/** Sizes and ranges are shown only when they matter, which is when the value is of the right kind. */
export function describeExpected(written: DataType, isRightKind: boolean): string {
  if (written instanceof NotUndefType && written.inner) return describeExpected(written.inner, isRightKind);
  const normal = written.normalize();
  const optional = normal instanceof OptionalType ? normal.inner : undefined;
  const type = optional ?? normal;
  if (type instanceof TypeAlias) {
    return isMatcher(type.resolved) ? `a match for ${inFull(type)}` : `${withArticle(inFull(type))} value`;
  }
  if (isMatcher(type)) return `${optional ? 'an undef value or ' : ''}a match for ${inFull(type)}`;
  const options = [...(optional ? [UNDEF] : []), ...(type instanceof VariantType ? type.members : [type])];
  if (isMatcher(options[0]?.resolved)) return `a match for ${inFull(type)}`;
  const isDetailed = isRightKind || options.some((option) => option instanceof TypeAlias);
  const names = [...new Set(options.map(isDetailed ? inFull : briefly))];
  return names.length > 1 ? `a value of type ${listed(names)}` : `${withArticle(names[0] ?? type.name)} value`;
}

/** What the value is, in as much detail as it takes to see why the `candidates`, types of its own kind, refuse it. */
export function describeActual(value: Value, candidates: readonly DataType[]): string {
  if (value instanceof Sensitive) return `Sensitive[${typeNameOf(value.value)}]`;
  if (value instanceof DataType) return `Type[${shorten(value.print(undefined))}]`;
  if (isArray(value) ? value.length === 0 : value instanceof Hash && value.size === 0)
    return `an empty ${typeNameOf(value)}`;
  if (candidates.some(isMatcher)) return shorten(printLiteral(value));
  const [candidate] = candidates;
  if (typeof value === 'string' && candidate instanceof StringType) {
    return value === '' ? 'an empty String' : `a String of length ${codePointLength(value)}`;
  }
  const showsValue = isNumeric(value) || typeof value === 'boolean' || candidate instanceof RangedType;
  return candidate && showsValue ? printLiteral(value) : typeNameOf(value);
}
