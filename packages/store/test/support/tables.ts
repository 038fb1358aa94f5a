import { sql as raw } from 'kysely';
import { onTestFinished } from 'vitest';
import { KEYS } from '../../src/database/schema.ts';
import { parseLocation } from '../../src/location.ts';
import { connect } from '../../src/open.ts';

const SHARED = [
  'fact_values',
  'contents',
  'declarations',
  'resources',
  'parts',
  'content_parts',
  'part_declarations',
  'edges',
];

/** A look at the tables themselves, which neither makes nor upgrades them. */
export async function tablesOf(location: string) {
  const database = await connect(parseLocation(location));
  onTestFinished(() => database.sql.destroy());
  const select = async (statement: string) => (await raw.raw<any>(statement).execute(database.sql)).rows;
  const bytesAsHex = (row: object) =>
    Object.fromEntries(
      Object.entries(row).map(([key, cell]) => [
        key,
        cell?.byteLength === undefined ? cell : Buffer.from(cell).toString('hex'),
      ]),
    );
  const rows = async (table: string) =>
    (await select(`select * from ${table} order by ${KEYS[table].join()}`)).map(bytesAsHex);
  async function dump(tables = Object.keys(KEYS)) {
    const all: Record<string, any[]> = {};
    for (const table of tables) all[table] = await rows(table);
    return all;
  }
  const sharedCounts = async () =>
    Object.fromEntries(Object.entries(await dump(SHARED)).map(([table, { length }]) => [table, length]));
  return { database, select, rows, dump, sharedCounts };
}
