import { problem } from '@bunraku/values';
import type { Catalog, CatalogResource } from '../catalog.ts';
import { findCycles } from './cycles.ts';
import { findRelationships, type Relationship, type RunRelationships } from './relationships.ts';
import type { ResourceIndex } from './resource-index.ts';
import { expandContainers, orderSteps, type Containment, type Link, type Step } from './steps.ts';

export { cycleDiagnostic, cyclePath } from './cycles.ts';
export type { Generation, Relationship } from './relationships.ts';
export { placeOfResource, ResourceIndex } from './resource-index.ts';
export type { Containment, Link, Step } from './steps.ts';

/** All that a graph is made from. */
export interface Relations {
  readonly resources: readonly CatalogResource[];
  readonly index: ResourceIndex;
  /** Between resources as declared, containers included. */
  readonly relationships: readonly Relationship[];
  readonly containments: readonly Containment[];
}

export interface RelationshipGraph extends Relations {
  /** In manifest order, indexed by id. */
  readonly steps: readonly Step[];
  /** The order of a run. Incomplete when there are cycles. */
  readonly order: readonly Step[];
  readonly cycles: readonly (readonly Link[])[];
}

export function containmentsOf(catalog: Pick<Catalog, 'edges'>, index: ResourceIndex): Containment[] {
  const known = new Map<string, CatalogResource>();
  const resolve = (reference: string): CatalogResource => {
    const found = index.findReference(reference);
    if (!found) throw problem('invalid-catalog', `The catalog has an edge to ${reference}, but no such resource`);
    return found;
  };
  return catalog.edges.map(({ source, target }) => {
    if (!known.has(source)) known.set(source, resolve(source));
    return { container: known.get(source)!, content: resolve(target) };
  });
}

export function connect(
  resources: readonly CatalogResource[],
  index: ResourceIndex,
  containments: readonly Containment[],
  run?: RunRelationships,
): RelationshipGraph {
  return withSteps({ resources, index, relationships: findRelationships(resources, index, run), containments });
}

export function withSteps(relations: Relations): RelationshipGraph {
  const { resources, index, relationships, containments } = relations;
  const steps = expandContainers(resources, (resource) => index.isContainer(resource), containments, relationships);
  const order = orderSteps(steps);
  const cycles = order.length < steps.length ? findCycles(steps) : [];
  return { ...relations, steps, order, cycles };
}
