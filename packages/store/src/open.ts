import { DiagnosticError, messageOf, problem } from '@bunraku/values';
import type { Database } from './database/database.ts';
import { StoreFailure } from './database/failure.ts';
import { migrate } from './database/migrations.ts';
import { checkProcessor } from './database/processor.ts';
import { describeLocation, type StoreLocation } from './location.ts';
import type { UpgradeWatcher } from './progress.ts';
import { convertDocuments } from './upgrade/convert.ts';

export async function connect(location: StoreLocation): Promise<Database> {
  if (location.kind === 'postgres') return (await import('./database/postgres.ts')).openPostgres(location.url);
  checkProcessor();
  return (await import('./database/sqlite.ts')).openSqlite(location.file);
}

/** Connects, and leaves nothing open if `prepare` fails. */
export async function openWith<Result>(
  location: StoreLocation,
  prepare: (database: Database) => Promise<Result>,
): Promise<Result> {
  let database: Database | undefined;
  try {
    database = await connect(location);
    return await prepare(database);
  } catch (error) {
    await database?.sql.destroy();
    if (error instanceof DiagnosticError && !(error instanceof StoreFailure)) throw error;
    const reason = error instanceof StoreFailure ? error.reason : messageOf(error);
    throw problem('store-unavailable', `Cannot open the store at ${describeLocation(location)}: ${reason}`);
  }
}

/** Makes the tables or brings them up to date, if need be. A store that is current is only read. */
export const openDatabase = (location: StoreLocation, watcher: UpgradeWatcher): Promise<Database> =>
  openWith(location, async (database) => {
    if (await migrate(database)) await convertDocuments(database, watcher);
    return database;
  });
