import type { Catalog, Report } from '@bunraku/catalog';
import { cycleDiagnostic } from '@bunraku/catalog/graph';
import { DiagnosticError, logEntryOf, messageOf } from '@bunraku/values';
import { JournalWriter } from '../journal/writer.ts';
import type { Host } from '../providers/provider.ts';
import type { Resolver } from './deferred.ts';
import { writeGraphs } from './graph-files.ts';
import { Inventory } from './inventory.ts';
import { secondsSince, type Reporter, type RunResult } from './reporter.ts';
import { RunState } from './run-state.ts';
import type { TransactionSettings } from './settings.ts';
import { Walk } from './walk.ts';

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
}

async function transact(catalog: Catalog, inventory: Inventory, options: ApplyOptions): Promise<Applied> {
  const { settings, reporter } = options;
  const preparing = performance.now();
  const graph = await inventory.prepare(settings.preprocessDeferred);
  if (settings.graphdir !== undefined) writeGraphs(graph, settings.graphdir);
  const state = new RunState(settings.statedir, reporter.log);
  const journal = new JournalWriter(settings, catalog, graph, inventory);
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
  const walking = performance.now();
  try {
    const result = await walk.run();
    reporter.addTime('transaction_evaluation', secondsSince(walking));
    return { result, run: journal.close() };
  } finally {
    journal.close();
    state.save();
  }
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
  if (!applied) return reporter.finish(catalog);

  const { result, run } = applied;
  const seconds = secondsSince(start);
  reporter.addTime('catalog_application', seconds);
  if (result.completed) log({ level: 'notice', message: `Applied catalog in ${seconds.toFixed(2)} seconds` });
  else if (options.signal?.aborted) log({ level: 'warning', message: 'The run was stopped before its end' });

  const failed = result.generationFailed || result.statuses.some((status) => status.failed);
  if (failed && settings.rollbackOnFailure && run !== undefined) {
    const { rollBack } = await import('../journal/rollback.ts');
    await rollBack({ statedir: settings.statedir, run, host, log });
  }
  return reporter.finish(catalog, result);
}
