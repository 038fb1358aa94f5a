import { openStore, type Store } from '@bunraku/store';
import { storeExists } from '@bunraku/store/light';
import { problem } from '@bunraku/values';
import type { Settings } from '../settings/settings.ts';
import { createLog } from '../terminal/logger.ts';
import { upgradeWatcher } from '../terminal/progress.ts';

/** Works on the server's store. A mistaken `--vardir` is an error, not a new and empty store. */
export async function withExistingStore<Result>(
  settings: Settings,
  work: (store: Store) => Promise<Result>,
): Promise<Result> {
  const database = settings.get('database');
  if (!storeExists(database)) {
    throw problem('no-store', `There is no store at ${database}`, {
      hint: "Give the server's --vardir or --database.",
    });
  }
  const store = await openStore(database, upgradeWatcher(createLog(settings, false)));
  try {
    return await work(store);
  } finally {
    await store.close();
  }
}
