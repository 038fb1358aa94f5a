import path from 'node:path';
import { afterAll, beforeAll, describe, onTestFinished } from 'vitest';
import { describeNeeding } from '../../../../test/support/needs.ts';
import { startPostgres, type Postgres } from '../../../../test/support/postgres.ts';
import { scratch } from '../../../../test/support/scratch.ts';
import { openStore } from '../../src/index.ts';

/** A store that is closed when the test ends, with a clock that the test moves. */
export async function open(location: string) {
  const clock = { now: Date.UTC(2030, 0, 1), pass: (seconds: number) => (clock.now += seconds * 1000) };
  const store = await openStore(location, { now: () => clock.now });
  onTestFinished(() => store.close());
  return { store, clock };
}

/** Runs a suite once for each database. `fresh` gives the location of an empty one. */
export function onBothDatabases(suite: (fresh: () => string) => void, more?: (postgres: () => Postgres) => void) {
  describe('on SQLite', () => suite(() => path.join(scratch(), 'a folder', 'store.sqlite3')));
  describeNeeding(['postgresql'], 'on PostgreSQL', () => {
    let postgres: Postgres;
    beforeAll(async () => void (postgres = await startPostgres()));
    afterAll(() => postgres.stop());
    suite(() => postgres.createDatabase());
    more?.(() => postgres);
  });
}
