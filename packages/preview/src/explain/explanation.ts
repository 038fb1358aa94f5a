/** The answer to "why is this resource on this node?", as plain data that holds no secret. */
import { referenceTo, type CatalogResource } from '@bunraku/catalog';
import type { Relationship, RelationshipGraph } from '@bunraku/catalog/graph';
import { previewGraph } from '@bunraku/catalog/preview';
import type { CompileResult, ParameterProvenance, Provenance } from '@bunraku/compiler';
import { printLiteral, type Place } from '@bunraku/values';
import { SecretParameters } from '../compare/secret-parameters.ts';
import { REDACTED, type SecretTexts } from '../secrets/secret-texts.ts';
import { findResource } from './find-resource.ts';
import { Origins } from './origins.ts';
import { queriesBehind, type QueryBehind } from './queries.ts';

export interface ChainStep {
  readonly resource: string;
  readonly cause: Provenance['cause'];
  readonly place: Place | undefined;
  /** It was declared with `@@`. */
  readonly exported: boolean;
  /** The other node that it was collected from. */
  readonly exporter: string | undefined;
  readonly realizedBy: Provenance['realizedBy'];
  readonly realizedAt: Place | undefined;
}

export interface Parameter extends ParameterProvenance {
  /** In Puppet's notation. Absent for a resource that stayed virtual. */
  readonly value: string | undefined;
}

export interface Neighbour {
  readonly resource: string;
  readonly refresh: boolean;
  /** The container that has the relationship, where the resource itself does not. */
  readonly through: string | undefined;
  readonly reason: 'arrow' | 'parameter' | 'automatic';
  readonly kind: Relationship['kind'];
  /** The resource whose parameter or type says so. */
  readonly owner: string;
  readonly place: Place | undefined;
}

export interface Explanation {
  readonly node: string;
  readonly environment: string;
  readonly resource: string;
  readonly status: 'in-catalog' | 'exported-only' | 'virtual';
  /** From the outermost code down to the resource itself. */
  readonly chain: readonly ChainStep[];
  readonly parameters: readonly Parameter[];
  readonly queries: readonly QueryBehind[];
  readonly waitsFor: readonly Neighbour[];
  readonly comesBefore: readonly Neighbour[];
}

function chainTo(record: Provenance, origins: Origins): ChainStep[] {
  const chain: ChainStep[] = [];
  for (let step: Provenance | undefined = record; step; step = origins.find(step.parent ?? '')) {
    const { cause, place, exported, exporter, realizedBy, realizedAt } = step;
    if (cause === 'built-in' && step !== record) break;
    chain.unshift({ resource: referenceTo(step), cause, place, exported, exporter, realizedBy, realizedAt });
  }
  return chain;
}

function parametersOf(
  { parameters }: Provenance,
  resource: CatalogResource | undefined,
  secrets: SecretParameters,
): Parameter[] {
  return parameters.flatMap((parameter): Parameter[] => {
    if (!resource) return [{ ...parameter, value: undefined }];
    const value = resource.parameters.get(parameter.name);
    // It is undef, or only repeats the title.
    if (value === undefined) return [];
    return [{ ...parameter, value: secrets.has(resource, parameter.name) ? REDACTED : printLiteral(value) }];
  });
}

/** The relationships of a resource and then of all that contains it, since those hold for it too. */
function neighboursOf(
  resource: CatalogResource | undefined,
  side: 'source' | 'target',
  { relationships, containments }: RelationshipGraph,
  origins: Origins,
): Neighbour[] {
  const holders = new Set(resource && [resource]);
  for (const holder of holders) {
    for (const { container, content } of containments) if (content === holder) holders.add(container);
  }
  return [...holders].flatMap((holder) =>
    relationships
      .filter((relationship) => relationship[side === 'source' ? 'target' : 'source'] === holder)
      .map((relationship): Neighbour => ({
        resource: referenceTo(relationship[side]),
        refresh: relationship.notifies,
        through: holder === resource ? undefined : referenceTo(holder),
        reason: origins.arrowOf(relationship)
          ? 'arrow'
          : relationship.origin === 'declared'
            ? 'parameter'
            : 'automatic',
        kind: relationship.kind,
        owner: referenceTo(relationship.owner),
        place: origins.placeOfEdge(relationship),
      })),
  );
}

export function explainResource(result: CompileResult, asked: string, secretTexts: SecretTexts): Explanation {
  const { catalog, exports, provenance, queries = [] } = result;
  const graph = previewGraph(catalog);
  const origins = new Origins(provenance!(), graph.index);
  const record = findResource(asked, catalog.name, graph.index, origins);
  const isIt = ({ type, title }: CatalogResource): boolean => type === record.type && title === record.title;
  const applied = catalog.resources.find(isIt);
  const declared = applied ?? exports.find(isIt);
  const secrets = new SecretParameters([...catalog.resources, ...exports], graph.index, secretTexts);
  const chain = chainTo(record, origins);
  const plain = [...(declared?.parameters ?? [])].filter(([name]) => !secrets.has(declared!, name));
  return {
    node: catalog.name,
    environment: catalog.environment,
    resource: referenceTo(record),
    status: record.inCatalog ? 'in-catalog' : record.exported ? 'exported-only' : 'virtual',
    chain,
    parameters: parametersOf(record, declared, secrets),
    queries: queriesBehind(
      queries,
      [record.parent, ...chain.map(({ resource }) => resource)],
      [['title', record.title], ...plain],
    ).map((behind) => ({ ...behind, query: secretTexts.redact(behind.query) })),
    waitsFor: neighboursOf(applied, 'source', graph, origins),
    comesBefore: neighboursOf(applied, 'target', graph, origins),
  };
}
