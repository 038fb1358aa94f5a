import {
  METAPARAMETERS,
  referenceTo,
  RELATIONSHIP_METAPARAMETERS,
  type Catalog,
  type CatalogResource,
} from '@bunraku/catalog';
import { cyclePath, withSteps, type Relations, type RelationshipGraph } from '@bunraku/catalog/graph';
import { previewRelations } from '@bunraku/catalog/preview';
import { SecretTexts } from '../secrets/secret-texts.ts';
import type { Change, Cycle, ResourceChange, ValueChange } from './changes.ts';
import { compareLinks } from './links.ts';
import { isUntouched, pairUp } from './pairs.ts';
import { predictRefreshes } from './refreshes.ts';
import { SecretParameters } from './secret-parameters.ts';
import { compareSources, type SourceReader } from './sources.ts';
import { compareValues, isSameValue } from './values.ts';

/** One side of a comparison. Exports and source files are compared only if both sides have them. */
export interface DiffSide {
  readonly catalog: Catalog;
  readonly exports?: readonly CatalogResource[] | undefined;
  readonly readSource?: SourceReader | undefined;
}

interface Examined extends DiffSide {
  readonly graph: Relations;
  readonly secrets: SecretParameters;
}

/** Puppet's agent caches `Class[main]` as `Class[Main]`, and drops the `name` of that and of `Stage[main]`. */
function withPlainMain(resource: CatalogResource): CatalogResource {
  if (resource.title.length !== 4 || !/^(Class|Stage)\[[Mm]ain\]$/.test(referenceTo(resource))) return resource;
  const parameters = new Map([...resource.parameters].filter(([name]) => name !== 'name'));
  return { ...resource, title: resource.type === 'Class' ? 'main' : resource.title, parameters };
}

function examine(side: DiffSide, known: SecretTexts): Examined {
  const catalog = { ...side.catalog, resources: side.catalog.resources.map(withPlainMain) };
  const graph = previewRelations(catalog);
  return {
    ...side,
    catalog,
    graph,
    secrets: new SecretParameters([...catalog.resources, ...(side.exports ?? [])], graph.index, known),
  };
}

const ORDERING: ReadonlySet<string> = new Set(RELATIONSHIP_METAPARAMETERS);

function compareParameters(
  before: CatalogResource | undefined,
  after: CatalogResource,
  exported: boolean,
  isSecret: (parameter: string) => boolean,
): ValueChange[] {
  const changes: ValueChange[] = [];
  for (const name of new Set([...after.parameters.keys(), ...(before?.parameters.keys() ?? [])])) {
    // Within a catalog these are shown as relationships, however they were written.
    if (ORDERING.has(name) && !exported) continue;
    const [older, newer] = [before?.parameters.get(name) ?? undefined, after.parameters.get(name) ?? undefined];
    if (isSameValue(older, newer)) continue;
    if (isSecret(name)) changes.push({ name, hidden: true });
    else changes.push(...compareValues(name, older, newer));
  }
  const wasSensitive = before?.sensitiveParameters ?? after.sensitiveParameters;
  const sensitivity = compareValues(
    'sensitive parameters',
    wasSensitive.toSorted(),
    after.sensitiveParameters.toSorted(),
  );
  return [...changes, ...sensitivity];
}

function compareResources(from: Examined, to: Examined, exported: boolean): Map<CatalogResource, ResourceChange> {
  const [pairs, removed] = exported
    ? pairUp(from.exports!, to.exports!)
    : pairUp(from.catalog.resources, to.catalog.resources);
  const changes = new Map<CatalogResource, ResourceChange>();
  const record = (action: ResourceChange['action'], resource: CatalogResource, values: ValueChange[]): void => {
    const { file, line } = resource;
    changes.set(resource, {
      subject: 'resource',
      action,
      resource: referenceTo(resource),
      exported,
      file,
      line,
      values,
    });
  };
  for (const [before, after] of pairs) {
    const isSecret = (name: string): boolean =>
      to.secrets.has(after, name) || (!!before && from.secrets.has(before, name));
    const values = before && isUntouched(before, after) ? [] : compareParameters(before, after, exported, isSecret);
    if (from.readSource && to.readSource)
      values.push(...compareSources(before, after, from.readSource, to.readSource, isSecret));
    if (!before || values.length > 0) record(before ? 'changed' : 'added', after, values);
  }
  for (const before of removed) record('removed', before, []);
  return changes;
}

/** Whether the change would make the resource do something. A fragment does by leaving, too. */
function causesEvent({ type }: CatalogResource, { action, values }: ResourceChange): boolean {
  if (action === 'changed')
    return values.some(({ name }) => !METAPARAMETERS.has(name) && !name.startsWith('sensitive '));
  return action === 'added' || type.endsWith('_fragment');
}

function newCycles(from: Relations, to: RelationshipGraph): Cycle[] {
  if (to.cycles.length === 0) return [];
  const known = new Set(withSteps(from).cycles.map((cycle) => cyclePath(cycle).join('\0')));
  const paths = to.cycles.map(cyclePath).filter((path) => !known.has(path.join('\0')));
  return paths.map((path) => ({ subject: 'cycle', path }));
}

/** Everything that differs, then the refreshes that would follow. Tags, positions and manifest order do not count. */
export function diffCatalogs(fromSide: DiffSide, toSide: DiffSide, secrets = new SecretTexts()): Change[] {
  const from = examine(fromSide, secrets);
  const isOneCompile = fromSide.catalog === toSide.catalog && fromSide.exports === toSide.exports;
  const to = isOneCompile ? { ...from, readSource: toSide.readSource } : examine(toSide, secrets);
  const resources = compareResources(from, to, false);
  const exports = from.exports && to.exports ? compareResources(from, to, true).values() : [];
  const where = (test: (resource: CatalogResource, change: ResourceChange) => boolean): CatalogResource[] =>
    [...resources].filter((entry) => test(...entry)).map(([resource]) => resource);

  const comesOrGoes = new Set(where((_, { action }) => action !== 'changed'));
  const run = withSteps(to.graph);
  return secrets.redactReferences([
    ...resources.values(),
    ...exports,
    ...compareLinks(from.graph, to.graph, comesOrGoes),
    ...predictRefreshes(run, where(causesEvent)),
    ...newCycles(from.graph, run),
  ]);
}
