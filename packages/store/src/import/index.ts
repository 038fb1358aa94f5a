/** Each of these opens the store that the `database` setting names, making it if need be, once its source is found sound. */
import { messageOf, problem } from '@bunraku/values';
import type { Database } from '../database/database.ts';
import { StoreFailure } from '../database/failure.ts';
import { readVersion } from '../database/migrations.ts';
import { describeLocation, parseLocation, storeExists } from '../location.ts';
import { connect, openDatabase } from '../open.ts';
import type { Progress, UpgradeWatcher } from '../progress.ts';
import { surveyArchive, takeArchive } from './archive.ts';
import { copyRows } from './copy.ts';
import { Importer, type Imported } from './importer.ts';
import { listNodes, takeNode, type AskPuppetDb } from './running.ts';

export type { AskPuppetDb, Imported };

export interface ImportOptions {
  readonly database: string;
  readonly progress?: Progress | undefined;
  readonly upgrade?: UpgradeWatcher | undefined;
  /** For a running PuppetDB. */
  readonly withoutReports?: boolean | undefined;
}

const NODES_AT_ONCE = 4;

async function using<Result>(
  setting: string,
  watcher: UpgradeWatcher = {},
  work: (database: Database) => Promise<Result>,
): Promise<Result> {
  const database = await openDatabase(parseLocation(setting), watcher);
  try {
    return await work(database);
  } finally {
    await database.sql.destroy();
  }
}

const filling = <Result>(
  { database, upgrade }: ImportOptions,
  work: (target: Database) => Promise<Result>,
): Promise<Result> =>
  using(database, upgrade, async (target) => {
    const result = await work(target);
    await target.analyze();
    return result;
  });

/** A node that was silent for `nodeTtl` seconds before the archive's last activity counts as expired; none if that is 0. */
export async function importArchive(
  file: string,
  nodeTtl: number,
  options: ImportOptions,
): Promise<Imported & { withoutFacts: readonly string[] }> {
  const { entries, inactive, withoutFacts } = await surveyArchive(file, nodeTtl, options.progress);
  return filling(options, async (target) => {
    const importer = new Importer(target, inactive);
    let done = 0;
    await takeArchive(file, importer, () => options.progress?.('documents imported', ++done, entries));
    return { ...importer.outcome, withoutFacts };
  });
}

export async function importRunning(ask: AskPuppetDb, options: ImportOptions): Promise<Imported> {
  const { names, inactive } = await listNodes(ask);
  return filling(options, async (target) => {
    const importer = new Importer(target, inactive);
    const waiting = names.toReversed();
    let done = 0;
    async function work(): Promise<void> {
      try {
        for (let node; (node = waiting.pop()) !== undefined;) {
          await takeNode(ask, importer, node, !options.withoutReports);
          options.progress?.('nodes imported', ++done, names.length);
        }
      } finally {
        waiting.length = 0;
      }
    }
    const outcomes = await Promise.allSettled(Array.from({ length: NODES_AT_ONCE }, work));
    for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
    return importer.outcome;
  });
}

/** Opening would make a new store in an empty database, whose copy would then pass for a success. */
async function checkHoldsStore(setting: string): Promise<void> {
  const location = parseLocation(setting);
  let reason = '';
  if (storeExists(setting)) {
    try {
      const { sql } = await connect(location);
      await readVersion(sql).finally(() => sql.destroy());
      return;
    } catch (error) {
      reason = `: ${error instanceof StoreFailure ? error.reason : messageOf(error)}`;
    }
  }
  throw problem('no-store', `There is no store to copy at ${describeLocation(location)}${reason}`);
}

/** Gives the number of rows. Unless `replace`, the store that receives them must be empty. */
export async function importStore(source: string, replace: boolean, options: ImportOptions): Promise<number> {
  const [from, to] = [source, options.database].map((setting) => describeLocation(parseLocation(setting)));
  if (from === to)
    throw problem('same-store', `${from} cannot be copied into itself`, {
      hint: 'Name the new store with --database.',
    });
  await checkHoldsStore(source);
  return using(source, options.upgrade, (database) =>
    filling(options, (target) => copyRows(database, target, replace, options.progress)),
  );
}
