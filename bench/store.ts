import { startPostgres, type Postgres } from '../test/support/postgres.ts';
import { measureCollection } from './store/collection.ts';
import { measureFleet } from './store/fleet.ts';
import { measureUnchangedRuns } from './store/runs.ts';
import { chosen, type Options } from './support/options.ts';
import { Site } from './support/site.ts';

export async function store(options: Options): Promise<boolean> {
  let site: Site | undefined;
  const rows: Record<string, (postgres: Postgres) => Promise<boolean>> = {
    runs: (postgres) => measureUnchangedRuns((site ??= new Site(options)), postgres, options.runs),
    fleet: () => measureFleet((site ??= new Site(options)), options.fleet),
    collection: async (postgres) =>
      [await measureCollection(undefined), await measureCollection(postgres)].every(Boolean),
  };
  const wanted = chosen(rows, options);
  const postgres = await startPostgres();
  try {
    let met = true;
    for (const [, measure] of wanted) met = (await measure(postgres)) && met;
    return met;
  } finally {
    await postgres.stop();
  }
}
