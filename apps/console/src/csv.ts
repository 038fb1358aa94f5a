import type { Fields } from '@bunraku/store/light';
import { csvLine, Float, type Value } from '@bunraku/values';

function cellOf(value: unknown = null): Value {
  if (typeof value === 'number') return Number.isInteger(value) ? value : new Float(value);
  return typeof value === 'object' && value !== null ? JSON.stringify(value) : (value as Value);
}

/** A list's rows with the fields of its JSON. A node's chosen facts are columns of their own. */
export function csvOf(rows: readonly Fields[], spread: string | undefined): string {
  const flat = rows.map((row) => {
    if (spread === undefined) return Object.entries(row);
    const { [spread]: inner = {}, ...rest } = row;
    return [...Object.entries(rest), ...Object.entries(inner as Fields)];
  });
  if (flat.length === 0) return '';
  return (
    csvLine(flat[0]!.map(([label]) => label)) +
    flat.map((row) => csvLine(row.map(([, value]) => cellOf(value)))).join('')
  );
}
