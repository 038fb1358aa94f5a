import { setImmediate } from 'node:timers/promises';
import { problem } from '@bunraku/values';
import { sql as raw } from 'kysely';
import type { Database, Sql } from '../database/database.ts';
import { StoreFailure } from '../database/failure.ts';
import { readVersion, runStatements } from '../database/migrations.ts';
import { VERSION_1_REMAINS } from '../database/version-2.ts';
import type { UpgradeWatcher } from '../progress.ts';
import { readerFor } from './unreadable.ts';

/** Gives 0 if another process has finished the conversion. */
async function step(database: Database, work: (sql: Sql) => Promise<number>): Promise<number> {
  try {
    return await database.exclusively(async (sql) => ((await readVersion(sql)).converting ? work(sql) : 0));
  } catch (error) {
    if (!(error instanceof StoreFailure && error.reason.includes('is locked'))) throw error;
    throw problem('store-unavailable', 'The store is in the middle of an upgrade, and another process has it locked', {
      hint: 'Try again when that has finished.',
    });
  }
}

const countOf = async (sql: Sql, table: string): Promise<number> =>
  (await raw<{ total: number }>`select count(*) as total from ${raw.table(table)}`.execute(sql)).rows[0]!.total;

/**
 * Turns version 1's documents into rows. Each batch leaves its old table in the transaction that adds its rows, so
 * the work may be killed at any point, and any number of processes may take it up.
 */
export async function convertDocuments(database: Database, { progress, warn }: UpgradeWatcher): Promise<void> {
  const hasNodes = (await countOf(database.sql, 'nodes')) > 0;
  for (const { table, what, convert } of hasNodes ? (await import('./documents.ts')).CONVERTERS : []) {
    const total = await step(database, (sql) => countOf(sql, table));
    for (let done = 0; done < total; await setImmediate()) {
      progress?.(what, done, total);
      const converted = await step(database, (sql) => convert({ sql, lists: database.lists }, readerFor(sql, warn)));
      done = converted === 0 ? total : done + converted;
    }
    if (total > 0) progress?.(what, total, total);
  }
  await step(database, async (sql) => {
    await runStatements(sql, VERSION_1_REMAINS);
    await sql.updateTable('schema_version').set('converting', 0).execute();
    return 0;
  });
  if (hasNodes) await database.analyze();
}
