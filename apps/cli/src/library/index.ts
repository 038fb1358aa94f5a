// The library entry. api.d.ts documents it.
import { catalogToJson, type Catalog as FullCatalog, type ResourceStatus } from '@bunraku/catalog';
import { diffCatalogs as diffFullCatalogs } from '@bunraku/preview/compare';
import { catalogFromJson } from '@bunraku/catalog/read-json';
import { DiagnosticError, parseJson, Source, summarizeDiagnostic, type Hash } from '@bunraku/values';
import { compilerSettings } from '../site/compiler-settings.ts';
import type * as Api from './api.js';
import { readOptions } from './options.ts';

/** Callers get a plain error that says where the problem is. */
function rethrow(error: unknown): never {
  throw error instanceof DiagnosticError ? new Error(summarizeDiagnostic(error.diagnostic)) : error;
}

function fullCatalog(json: string): FullCatalog {
  try {
    return catalogFromJson(new Source(undefined, json));
  } catch (error) {
    return rethrow(error);
  }
}

// Frozen, because an edit to the view would not reach `json` and so would be lost in silence.
function viewOf({ name, environment, classes }: FullCatalog, json: string): Api.Catalog {
  const { resources } = JSON.parse(json, (_, value) => Object.freeze(value)) as Pick<Api.Catalog, 'resources'>;
  return Object.freeze({ node: name, environment, classes: Object.freeze([...classes]), resources, json });
}

export const readCatalog: typeof Api.readCatalog = (text) => {
  const json = text.replace(/^\ufeff/, '');
  return viewOf(fullCatalog(json), json);
};

export const diffCatalogs: typeof Api.diffCatalogs = (from, to) =>
  diffFullCatalogs({ catalog: fullCatalog(from.json) }, { catalog: fullCatalog(to.json) }).flatMap(
    (change): Api.Difference[] => {
      if (change.subject !== 'resource') return change.subject === 'relationship' ? [change] : [];
      const { subject, action, resource, values } = change;
      return [{ subject, action, resource, values: values.map(({ name }) => name) }];
    },
  );

async function compileNode(node: string, options: Api.CompileOptions): Promise<Api.Catalog> {
  const { settings, log } = readOptions(options, 'server');
  const facts = options.facts && (parseJson(new Source(undefined, JSON.stringify(options.facts))) as Hash);
  const [{ Site }, { siteOptions }] = await Promise.all([import('@bunraku/site'), import('../site/site.ts')]);
  const { catalog } = await Site.use(siteOptions(settings, log), async (site) =>
    site.compile(await site.node(node, facts)),
  );
  return viewOf(catalog, catalogToJson(catalog));
}

export const compile: typeof Api.compile = (node, options = {}) => compileNode(node, options).catch(rethrow);

async function applyHere(catalog: FullCatalog, options: Api.ApplyOptions): Promise<Api.Run> {
  const { settings, log } = readOptions(options, 'user');
  const { applyOnThisMachine, finishRun, startReport, withRunLock } = await import('@bunraku/agent');
  const { runSettings } = await import('../run/run-settings.ts');
  const { localSurroundings } = await import('../run/local-modules.ts');
  const run = { ...runSettings(settings), showSummary: undefined };
  const reporter = startReport(run, log, crypto.randomUUID());
  const code = compilerSettings(settings);
  const surroundings = await localSurroundings(settings, code, reporter.log);
  // The process's signals are the caller's to handle.
  const signal = options.signal ?? new AbortController().signal;
  return withRunLock(run.lockfile, async () => {
    const report = await applyOnThisMachine(catalog, run, { ...surroundings, reporter, signal });
    finishRun({ report, catalog }, run, log);
    const where = (test: (status: ResourceStatus) => boolean): string[] =>
      Object.values(report.resource_statuses)
        .filter(test)
        .map(({ resource }) => resource);
    return {
      status: report.status,
      completed: report.transaction_completed,
      outOfSync: where((status) => status.out_of_sync),
      changed: where((status) => status.changed),
      failed: where((status) => status.failed || status.failed_to_restart),
    };
  });
}

export const apply: typeof Api.apply = async (catalog, options = {}) =>
  applyHere(fullCatalog(catalog.json), options).catch(rethrow);
