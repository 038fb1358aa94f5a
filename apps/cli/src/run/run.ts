// What every command that changes this machine shares: the lock, the report, the transaction and the last-run files.
import {
  applyCatalog,
  exitStatusOf,
  hasDeferred,
  Reporter,
  saveRun,
  summarize,
  withRunLock,
  withStopSignals,
  type FileServices,
  type Host,
  type TransactionSettings,
} from '@bunraku/agent';
import type { Catalog, Report } from '@bunraku/catalog';
import type { Compiler, CompilerSettings } from '@bunraku/compiler';
import { diskHost } from '@bunraku/host/disk';
import type { Hash, Log, Value } from '@bunraku/values';
import type { Settings } from '../settings/settings.ts';
import { logLevel } from '../terminal/logger.ts';
import { print } from '../terminal/output.ts';

/** `agent` marks corrective changes; a run that a person starts with a manifest does not. */
export type RunMode = 'user' | 'agent';

/** What a catalog needs besides itself. */
export interface Surroundings {
  readonly facts: Hash;
  /** The `lib` folders that hold modules' Ruby types and providers. */
  readonly libraries: readonly string[];
  readonly files: FileServices;
}

export interface CatalogRun extends Surroundings {
  readonly mode: RunMode;
  readonly reporter: Reporter;
  /** Where the functions of Deferred values are found. */
  readonly code: CompilerSettings;
  readonly signal: AbortSignal;
}

/** Runs `work` under the run lock. SIGINT and SIGTERM abort its signal and do not end the process. */
export const asOnlyRun = <T>(settings: Settings, log: Log, work: (signal: AbortSignal) => Promise<T>): Promise<T> =>
  withRunLock(settings.get('agent_catalog_run_lockfile'), () => withStopSignals(log, work));

export function startReport(settings: Settings, log: Log, transactionUuid?: string): Reporter {
  const identity = {
    host: settings.get('certname'),
    environment: settings.get('environment'),
    puppetVersion: settings.get('puppet_version'),
    noop: settings.get('noop'),
    level: logLevel(settings),
    transactionUuid,
  };
  return new Reporter(identity, log);
}

export const hostOf = (settings: Settings, { facts, libraries, files }: Surroundings): Host => ({
  facts,
  libraries,
  vardir: settings.get('vardir'),
  files: { clientbucketdir: settings.get('clientbucketdir'), showDiff: settings.get('show_diff'), ...files },
});

const transactionSettings = (settings: Settings, mode: RunMode): TransactionSettings => ({
  statedir: settings.get('statedir'),
  journalKeep: settings.get('journal_keep'),
  noop: settings.get('noop'),
  tags: settings.get('tags'),
  skipTags: settings.get('skip_tags'),
  ignoreSchedules: settings.get('ignoreschedules'),
  preprocessDeferred: settings.get('preprocess_deferred'),
  dependencyRequirement: settings.get('resource_dependency_requirement'),
  rollbackOnFailure: settings.get('rollback_on_failure'),
  trackCorrections: mode === 'agent',
  evaltrace: settings.get('evaltrace'),
  trace: settings.get('trace'),
  graphdir: settings.get('graph') ? settings.get('graphdir') : undefined,
});

async function compilerFor(catalog: Catalog, code: CompilerSettings): Promise<Compiler | undefined> {
  return catalog.resources.some(hasDeferred)
    ? new (await import('@bunraku/compiler')).Compiler(code, diskHost)
    : undefined;
}

/** Call it inside `asOnlyRun`. Whatever goes wrong is logged and shows in the report. */
export async function applyOnThisMachine(catalog: Catalog, settings: Settings, run: CatalogRun): Promise<Report> {
  const { reporter, facts, signal } = run;
  const compiler = await compilerFor(catalog, run.code);
  const request = { node: settings.get('certname'), environment: catalog.environment, facts, log: reporter.log };
  try {
    return await applyCatalog(catalog, {
      settings: transactionSettings(settings, run.mode),
      host: hostOf(settings, run),
      resolve: compiler && ((call): Value => compiler.resolveDeferred(call, request)),
      reporter,
      signal,
    });
  } finally {
    compiler?.close();
  }
}

export interface FinishedRun {
  readonly mode: RunMode;
  readonly report: Report;
  /** Undefined if the run never got one. */
  readonly catalog: Catalog | undefined;
  /** The environment that the run started in, if the server moved it to another. */
  readonly initialEnvironment?: string | undefined;
}

/** Writes the last-run files, prints the summary if it is wanted, and gives the exit status. */
export function finishRun(
  { mode, report, catalog, initialEnvironment }: FinishedRun,
  settings: Settings,
  log: Log,
): number {
  const files = {
    lastrunfile: settings.get('lastrunfile'),
    lastrunreport: settings.get('report') ? settings.get('lastrunreport') : undefined,
    classfile: settings.get('classfile'),
    resourcefile: settings.get('resourcefile'),
  };
  saveRun(report, catalog, { ...files, runMode: mode, initialEnvironment }, log);
  if (settings.get('summarize')) print(summarize(report));
  return exitStatusOf(report, settings.get('detailed_exitcodes'), mode === 'agent');
}
