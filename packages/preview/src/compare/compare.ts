import { strictEquals } from '@bunraku/values';
import {
  METAPARAMETERS,
  referenceTo,
  RELATIONSHIP_METAPARAMETERS,
  type Catalog,
  type CatalogResource,
} from '@bunraku/catalog';
import { cyclePath, type RelationshipGraph } from '@bunraku/catalog/graph';
import { previewGraph } from '@bunraku/catalog/preview';
import { SecretTexts } from '../secrets/secret-texts.ts';
import type { Change, Cycle, RelationshipChange, ResourceChange, ValueChange } from './changes.ts';
import { predictRefreshes } from './refreshes.ts';
import { SecretParameters } from './secret-parameters.ts';
import { compareSources, type SourceReader } from './sources.ts';
import { compareValues } from './values.ts';

/** One side of a comparison. Exports and source files are compared only if both sides have them. */
export interface DiffSide {
  readonly catalog: Catalog;
  readonly exports?: readonly CatalogResource[] | undefined;
  readonly readSource?: SourceReader | undefined;
}

interface Examined extends DiffSide {
  readonly graph: RelationshipGraph;
  readonly secrets: SecretParameters;
}

/** Puppet's agent caches `Class[main]` as `Class[Main]`, and drops the `name` of that and of `Stage[main]`. */
function withPlainMain(resource: CatalogResource): CatalogResource {
  if (!/^(Class|Stage)\[[Mm]ain\]$/.test(referenceTo(resource))) return resource;
  const parameters = new Map([...resource.parameters].filter(([name]) => name !== 'name'));
  return { ...resource, title: resource.type === 'Class' ? 'main' : resource.title, parameters };
}

function examine(side: DiffSide, known: SecretTexts): Examined {
  const catalog = { ...side.catalog, resources: side.catalog.resources.map(withPlainMain) };
  const graph = previewGraph(catalog);
  return {
    ...side,
    catalog,
    graph,
    secrets: new SecretParameters([...catalog.resources, ...(side.exports ?? [])], graph.index, known),
  };
}

type Link = Pick<RelationshipChange, 'source' | 'relation' | 'target'>;

const ORDERING: ReadonlySet<string> = new Set(RELATIONSHIP_METAPARAMETERS);

const byReference = (resources: readonly CatalogResource[]): Map<string, CatalogResource> =>
  new Map(resources.map((resource) => [referenceTo(resource), resource]));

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
    if (older === newer || (older !== undefined && newer !== undefined && strictEquals(older, newer))) continue;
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
  const [older, newer] = [from, to].map((side) => byReference(exported ? side.exports! : side.catalog.resources));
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
  for (const [reference, after] of newer!) {
    const before = older!.get(reference);
    const isSecret = (name: string): boolean =>
      to.secrets.has(after, name) || (!!before && from.secrets.has(before, name));
    const values = compareParameters(before, after, exported, isSecret);
    if (from.readSource && to.readSource)
      values.push(...compareSources(before, after, from.readSource, to.readSource, isSecret));
    if (!before || values.length > 0) record(before ? 'changed' : 'added', after, values);
  }
  for (const [reference, before] of older!) if (!newer!.has(reference)) record('removed', before, []);
  return changes;
}

/** Containment and automatic edges come and go with their resources, so they count only between those that stay. */
function linksOf(graph: RelationshipGraph, comesOrGoes: ReadonlySet<CatalogResource>): Map<string, Link> {
  const links = new Map<string, Link>();
  const add = (from: CatalogResource, relation: Link['relation'], to: CatalogResource): void => {
    const [source, target] = [referenceTo(from), referenceTo(to)];
    links.set(`${source}\0${relation}\0${target}`, { source, relation, target });
  };
  for (const { source, target, notifies, origin } of graph.relationships) {
    const isImplied = origin !== 'declared' && (comesOrGoes.has(source) || comesOrGoes.has(target));
    if (!isImplied) add(source, notifies ? 'notifies' : 'before', target);
  }
  for (const { container, content } of graph.containments) {
    if (!comesOrGoes.has(content)) add(container, 'contains', content);
  }
  return links;
}

function missingFrom(
  others: ReadonlyMap<string, Link>,
  links: ReadonlyMap<string, Link>,
  action: RelationshipChange['action'],
): RelationshipChange[] {
  return [...links]
    .filter(([key]) => !others.has(key))
    .map(([, link]) => ({ subject: 'relationship', action, ...link }));
}

/** Whether the change would make the resource do something. A fragment does by leaving, too. */
function causesEvent({ type }: CatalogResource, { action, values }: ResourceChange): boolean {
  if (action === 'changed')
    return values.some(({ name }) => !METAPARAMETERS.has(name) && !name.startsWith('sensitive '));
  return action === 'added' || type.endsWith('_fragment');
}

function newCycles(from: RelationshipGraph, to: RelationshipGraph): Cycle[] {
  const known = new Set(from.cycles.map((cycle) => cyclePath(cycle).join('\0')));
  const paths = to.cycles.map(cyclePath).filter((path) => !known.has(path.join('\0')));
  return paths.map((path) => ({ subject: 'cycle', path }));
}

/** Everything that differs, then the refreshes that would follow. Tags, positions and manifest order do not count. */
export function diffCatalogs(fromSide: DiffSide, toSide: DiffSide, secrets = new SecretTexts()): Change[] {
  const [from, to] = [examine(fromSide, secrets), examine(toSide, secrets)];
  const resources = compareResources(from, to, false);
  const exports = from.exports && to.exports ? compareResources(from, to, true).values() : [];
  const where = (test: (resource: CatalogResource, change: ResourceChange) => boolean): CatalogResource[] =>
    [...resources].filter((entry) => test(...entry)).map(([resource]) => resource);

  const comesOrGoes = new Set(where((_, { action }) => action !== 'changed'));
  const [older, newer] = [linksOf(from.graph, comesOrGoes), linksOf(to.graph, comesOrGoes)];
  return secrets.redactReferences([
    ...resources.values(),
    ...exports,
    ...missingFrom(newer, older, 'removed'),
    ...missingFrom(older, newer, 'added'),
    ...predictRefreshes(to.graph, where(causesEvent)),
    ...newCycles(from.graph, to.graph),
  ]);
}
