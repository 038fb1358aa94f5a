import type { RelationshipGraph } from '@bunraku/catalog/graph';
import type { Inventory } from './inventory.ts';
import type { RunResource } from './run-resource.ts';

/** The resources that a purge must leave, each with those that stay and depend on it. */
export function findNeeded(graph: RelationshipGraph, inventory: Inventory): Map<RunResource, RunResource[]> {
  const needed = new Map<RunResource, RunResource[]>();
  // Backwards, because a dependent that is itself kept counts as staying.
  for (const step of graph.order.toReversed()) {
    const resource = inventory.resourceOf(step.resource);
    if (!resource?.purging) continue;
    const staying = step.outgoing.flatMap(({ to, relationship }) => {
      const dependent = inventory.resourceOf(to.resource);
      if (!dependent || (relationship?.origin !== 'declared' && relationship?.origin !== 'automatic')) return [];
      const goes = dependent.beingRemoved && !needed.has(dependent) && (resource.noop || !dependent.noop);
      return goes ? [] : [dependent];
    });
    if (staying.length > 0) needed.set(resource, staying);
  }
  return needed;
}
