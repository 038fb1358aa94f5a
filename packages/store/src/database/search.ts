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

/** Whether a column holds `text`, in any case. Nothing in `text` is a wildcard. */
export function contains(column: string, text: string): RawBuilder<boolean> {
  const pattern = `%${storable(text).replaceAll(/[!%_]/g, '!$&')}%`;
  return raw<boolean>`lower(${raw.ref(column)}) like lower(${pattern}) escape '!'`;
}
