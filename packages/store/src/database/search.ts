import { sql as raw, type RawBuilder } from 'kysely';
import { storable } from './schema.ts';

export interface Window {
  readonly offset: number;
  readonly limit: number;
}

export interface Page<Row> {
  readonly rows: readonly Row[];
  /** Of all pages. */
  readonly total: number;
}

/** Searching in text, in any letter case and with no wildcards, and in JSON. */
export interface Searching {
  readonly contains: (column: string, text: string) => RawBuilder<boolean>;
  readonly equals: (column: string, text: string) => RawBuilder<boolean>;
  /** The JSON that these keys lead to; null if there is none. */
  readonly member: (column: string, keys: readonly string[]) => RawBuilder<string | null>;
}

/** Neither database knows the cases of letters beyond ASCII, so each of those becomes a class of its forms. */
function patternOf(text: string, literal: (character: string) => string): string {
  return Array.from(storable(text), (character) => {
    if (character < '\x80') return literal(character.toLowerCase());
    const upper = character.toUpperCase();
    const forms = [character, upper, character.toLowerCase(), upper.toLowerCase(), `A${upper}`.toLowerCase().slice(1)];
    return `[${[...new Set(forms.filter((form) => [...form].length === 1))].join('')}]`;
  }).join('');
}

/** A quote would end the key, even after a backslash. */
export const sqliteKey = (key: string): string => `."${key.replaceAll('\\', '\\u005c').replaceAll('"', '\\u0022')}"`;

const glob = (text: string): string => patternOf(text, (character) => character.replace(/[*?[]/, '[$&]'));

export const SQLITE_SEARCHING: Searching = {
  contains: (column, text) => raw`lower(${raw.ref(column)}) glob ${`*${glob(text)}*`}`,
  equals: (column, text) => raw`lower(${raw.ref(column)}) glob ${glob(text)}`,
  member: (column, keys) => raw`(${raw.ref(column)} -> ${`$${keys.map(storable).map(sqliteKey).join('')}`})`,
};

const regex = (text: string): string => patternOf(text, (character) => character.replace(/\W/, '\\$&'));

export const POSTGRES_SEARCHING: Searching = {
  contains: (column, text) => raw`lower(${raw.ref(column)} collate "C") ~ ${regex(text)}`,
  equals: (column, text) => raw`lower(${raw.ref(column)} collate "C") ~ ${`^${regex(text)}$`}`,
  member: (column, keys) => raw`cast(cast(${raw.ref(column)} as json) #> ${keys.map(storable)} as text)`,
};
