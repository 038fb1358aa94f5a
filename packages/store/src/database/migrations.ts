import { sql as raw } from 'kysely';
import { problem } from '@bunraku/values';
import type { Database, Sql } from './database.ts';
import { version1 } from './version-1.ts';
import { version2 } from './version-2.ts';

/** A store's version is the number of these that it has had. Add new ones at the end; never edit a released one. */
const MIGRATIONS = [version1, version2];

/** Refuses a store that a later release has upgraded. */
export async function readVersion(sql: Sql): Promise<{ version: number; converting: boolean }> {
  const { version = 0, converting = 0 } = (await sql.selectFrom('schema_version').selectAll().executeTakeFirst()) ?? {};
  if (version <= MIGRATIONS.length) return { version, converting: converting === 1 };
  throw problem('store-too-new', `The store has version ${version}, and this bunraku knows ${MIGRATIONS.length}`, {
    hint: 'Upgrade bunraku.',
  });
}

export async function runStatements(sql: Sql, statements: readonly string[]): Promise<void> {
  for (const statement of statements) await raw.raw(statement).execute(sql);
}

/**
 * Brings the tables up to date, wholly or not at all, and tells whether rows are still to be converted.
 * A store that is current is only read.
 */
export async function migrate(database: Database): Promise<boolean> {
  // A new store has no such table. Any other cause of failure comes up again below.
  const found = await readVersion(database.sql).catch(() => undefined);
  if (found?.version === MIGRATIONS.length) return found.converting;
  return database.exclusively(async (transaction) => {
    await raw`create table if not exists schema_version (version integer not null)`.execute(transaction);
    const { version, converting } = await readVersion(transaction);
    if (version === MIGRATIONS.length) return converting;
    for (const migration of MIGRATIONS.slice(version))
      await runStatements(transaction, migration(database.columnTypes));
    await transaction.deleteFrom('schema_version').execute();
    await transaction.insertInto('schema_version').values({ version: MIGRATIONS.length, converting: 1 }).execute();
    return true;
  });
}
