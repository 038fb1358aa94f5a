import { referenceTo, type Catalog, type CatalogResource } from '@bunraku/catalog';
import type { CompileResult } from '@bunraku/compiler';
import { DiagnosticError } from '@bunraku/values';
import type { Trial } from '../trial/trial.ts';
import { allTextsOf } from './parts.ts';
import { SecretTexts } from './secret-texts.ts';

const MAX_COMPILED_EXPORTERS = 10;

const byReference = (resources: readonly CatalogResource[]): Map<string, CatalogResource> =>
  new Map(resources.map((resource) => [referenceTo(resource), resource]));

/**
 * Only the exporter's compile knows where its exports' values came from. If it cannot say, or none is named, all count
 * as secret.
 */
export async function secretsOfExports(
  trial: Trial,
  exporter: string | undefined,
  collected: readonly CatalogResource[],
): Promise<string[]> {
  const secrets = new SecretTexts();
  let exports: readonly CatalogResource[] = [];
  try {
    if (exporter !== undefined && (await trial.site.storedFacts(exporter)) !== undefined) {
      const node = await trial.site.node(exporter);
      exports = await trial.compile(node, secrets, (result) => result.exports, { quiet: true });
    }
  } catch (error) {
    if (!(error instanceof DiagnosticError)) throw error;
  }
  const current = byReference(exports);
  return collected.flatMap((resource) => {
    const now = current.get(referenceTo(resource));
    return [...resource.parameters].flatMap(([name, stored]) =>
      !now || secrets.showIn(now.parameters.get(name)) ? allTextsOf(stored) : [],
    );
  });
}

/** A node's catalog with all of its secrets, those that came with other nodes' exports too. */
export async function compileForSecrets(
  trial: Trial,
  name: string,
): Promise<{ catalog: Catalog; secrets: SecretTexts }> {
  const node = await trial.site.node(name);
  const compile = (secrets: SecretTexts): Promise<CompileResult> =>
    trial.compile(node, secrets, (result) => result, { quiet: true });
  const own = new SecretTexts();
  const { catalog, collected } = await compile(own);
  const resources = byReference(catalog.resources);
  const byExporter = new Map<string, CatalogResource[]>();
  for (const entry of collected) {
    const resource = resources.get(referenceTo(entry));
    if (!resource || entry.exporter === name) continue;
    if (!byExporter.has(entry.exporter)) byExporter.set(entry.exporter, []);
    byExporter.get(entry.exporter)!.push(resource);
  }
  const foreign: string[][] = [];
  for (const [exporter, exports] of byExporter) {
    foreign.push(
      await secretsOfExports(trial, foreign.length < MAX_COMPILED_EXPORTERS ? exporter : undefined, exports),
    );
  }
  if (foreign.flat().length === 0) return { catalog, secrets: own };
  // Again, to follow them through the code that the exports run here.
  const all = new SecretTexts(foreign.flat());
  return { catalog: (await compile(all)).catalog, secrets: all };
}
