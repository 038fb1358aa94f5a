// What every command that changes this machine shares: the lock, the report, the transaction and the last-run files.
import type { Catalog, Report } from '@bunraku/catalog';
import type { Hash, Log } from '@bunraku/values';
import type { FileServices } from '../providers/file/services.ts';
import type { Host } from '../providers/provider.ts';
import { hasDeferred } from '../transaction/deferred.ts';
import { Reporter } from '../transaction/reporter.ts';
import { applyCatalog } from './apply.ts';
import { betweenHooks } from './hooks.ts';
import { exitStatusOf, saveRun, summarize } from './outcome.ts';
import { withRunLock } from './run-lock.ts';
import type { RunSettings } from './settings.ts';
import { withStopSignals } from './signals.ts';

/** What a catalog needs besides itself. */
export interface Surroundings {
  readonly facts: Hash;
  /** The `lib` folders that hold modules' Ruby types and providers. */
  readonly libraries: readonly string[];
  readonly files: FileServices;
}

export interface CatalogRun extends Surroundings {
  readonly reporter: Reporter;
  readonly signal: AbortSignal;
}

/** Runs `work` under the run lock. SIGINT and SIGTERM abort its signal and do not end the process. */
export const asOnlyRun = <T>(settings: RunSettings, log: Log, work: (signal: AbortSignal) => Promise<T>): Promise<T> =>
  withRunLock(settings.lockfile, () => withStopSignals(log, work));

export const startReport = ({ identity }: RunSettings, log: Log, transactionUuid?: string): Reporter =>
  new Reporter({ ...identity, transactionUuid }, log);

export const hostOf = (
  { vardir, clientbucketdir, showDiff, proxy, setting }: RunSettings,
  { facts, libraries, files }: Surroundings,
): Host => ({
  facts,
  libraries,
  vardir,
  setting,
  files: { clientbucketdir, showDiff, proxy, ...files },
});

async function transact(catalog: Catalog, settings: RunSettings, run: CatalogRun): Promise<Report> {
  const { reporter, facts, signal } = run;
  const functions = catalog.resources.some(hasDeferred)
    ? await settings.openFunctions({ environment: catalog.environment, facts, log: reporter.log })
    : undefined;
  try {
    return await applyCatalog(catalog, {
      settings: settings.transaction,
      host: hostOf(settings, run),
      resolve: functions?.resolve,
      reporter,
      signal,
    });
  } finally {
    functions?.close();
  }
}

/** The caller holds the run lock. Whatever goes wrong is logged and shows in the report. */
export const applyOnThisMachine = (catalog: Catalog, settings: RunSettings, run: CatalogRun): Promise<Report> =>
  betweenHooks(settings.hooks, run.reporter, catalog, () => transact(catalog, settings, run));

export interface FinishedRun {
  readonly report: Report;
  /** Undefined if the run never got one. */
  readonly catalog: Catalog | undefined;
  /** The environment that the run started in, if the server moved it to another. */
  readonly initialEnvironment?: string | undefined;
}

/** Writes the last-run files, shows the summary if it is wanted, and gives the exit status. */
export function finishRun(
  { report, catalog, initialEnvironment }: FinishedRun,
  settings: RunSettings,
  log: Log,
): number {
  saveRun(report, catalog, { ...settings.lastRun, runMode: settings.mode, initialEnvironment }, log);
  settings.showSummary?.(summarize(report));
  return exitStatusOf(report, settings.detailedExitCodes, settings.mode === 'agent');
}
