import type { Catalog, Hold, Report, RollbackResult } from '@bunraku/catalog';
import { cycleDiagnostic } from '@bunraku/catalog/graph';
import { DiagnosticError, logEntryOf, messageOf } from '@bunraku/values';
import { applyHolds } from '../journal/holds.ts';
import { JournalWriter } from '../journal/writer.ts';
import type { Host } from '../providers/provider.ts';
import type { Resolver } from '../transaction/deferred.ts';
import { writeGraphs } from '../transaction/graph-files.ts';
import { Inventory } from '../transaction/inventory.ts';
import { secondsSince, type Reporter, type RunResult } from '../transaction/reporter.ts';
import { RunState } from '../transaction/run-state.ts';
import type { TransactionSettings } from '../transaction/settings.ts';
import { Walk } from '../transaction/walk.ts';

export interface ApplyOptions {
  readonly settings: TransactionSettings;
  readonly host: Host;
  readonly reporter: Reporter;
  readonly resolve?: Resolver | undefined;
  /** Once it is aborted, the current resource is finished and the rest are skipped. */
  readonly signal?: AbortSignal | undefined;
}

interface Applied {
  readonly result: RunResult;
  /** The number of its journal, if it changed anything. */
  readonly run?: number | undefined;
  readonly held?: readonly Hold[] | undefined;
}

async function transact(catalog: Catalog, inventory: Inventory, options: ApplyOptions): Promise<Applied> {
  const { settings, reporter } = options;
  const preparing = performance.now();
  const graph = await inventory.prepare(settings.preprocessDeferred);
  if (settings.graphdir !== undefined) writeGraphs(graph, settings.graphdir);
  const state = new RunState(settings.statedir, reporter.log);
  if (catalog.resources.some(({ parameters }) => parameters.has('schedule'))) await state.adoptPuppets();
  const journal = new JournalWriter(settings, catalog, graph, inventory, reporter.identity.transactionUuid);
  const walk = new Walk(graph, inventory, state, journal, options);
  reporter.addTime('convert_catalog', secondsSince(preparing));
  if (graph.cycles.length > 0) {
    for (const cycle of graph.cycles) reporter.log(logEntryOf(cycleDiagnostic(cycle)));
    reporter.log({ level: 'err', message: 'Failed to apply catalog: it has a dependency cycle' });
    return { result: walk.refuseCycles() };
  }
  if (catalog.version !== null) {
    reporter.log({ level: 'info', message: `Applying configuration version '${catalog.version}'` });
  }
  const holds = settings.obeysHolds ? await applyHolds(settings.statedir, catalog.uuid, inventory, settings.noop) : [];
  const walking = performance.now();
  try {
    const result = await walk.run();
    reporter.addTime('transaction_evaluation', secondsSince(walking));
    return { result, run: journal.close(), held: holds.length > 0 ? holds : undefined };
  } finally {
    journal.close();
    state.save();
  }
}

/** The result also tells the server to take back the node's exports, so a run that changed nothing has one too. */
async function undoFailedRun(applied: Applied | undefined, options: ApplyOptions): Promise<RollbackResult | undefined> {
  const { settings, host, reporter } = options;
  const failed = !applied || applied.result.generationFailed || applied.result.statuses.some((status) => status.failed);
  if (!failed || !settings.rollbackOnFailure) return undefined;
  const run = applied?.run;
  if (run !== undefined) {
    const { rollBack } = await import('../rollback/roll-back.ts');
    return rollBack({ statedir: settings.statedir, run, host, log: reporter.log, hold: false });
  }
  if (settings.noop || settings.journalKeep === 0) return undefined;
  const transaction_uuid = reporter.identity.transactionUuid ?? null;
  return { run: null, transaction_uuid, complete: true, restored: 0, left: [] };
}

/** Applies a catalog; the caller holds the run lock. Whatever goes wrong is logged and shows in the report. */
export async function applyCatalog(catalog: Catalog, options: ApplyOptions): Promise<Report> {
  const { settings, host, reporter, resolve } = options;
  const { log } = reporter;
  const start = performance.now();
  const inventory = new Inventory(catalog, { host, resolve, log, noop: settings.noop });
  let applied: Applied | undefined;
  try {
    applied = await transact(catalog, inventory, options);
  } catch (error) {
    if (error instanceof DiagnosticError) log(logEntryOf(error.diagnostic));
    else {
      const reason = settings.trace && error instanceof Error ? error.stack : messageOf(error);
      log({ level: 'err', message: `Failed to apply catalog: ${reason}` });
    }
  }
  await inventory.close();
  if (!applied) return { ...reporter.finish(catalog), rollback: await undoFailedRun(applied, options) };

  const { result, run, held } = applied;
  const seconds = secondsSince(start);
  reporter.addTime('catalog_application', seconds);
  if (inventory.endRequested) log({ level: 'notice', message: 'A resource ended the run, so the rest were skipped' });
  if (result.completed) log({ level: 'notice', message: `Applied catalog in ${seconds.toFixed(2)} seconds` });
  else if (options.signal?.aborted) log({ level: 'warning', message: 'The run was stopped before its end' });

  const rollback = await undoFailedRun(applied, options);
  return { ...reporter.finish(catalog, result), journal_run: run, rollback, held };
}
