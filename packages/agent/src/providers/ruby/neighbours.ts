// What `catalog.relationship_graph` knows. `run_graph.rb` is the other end.
import { referenceTo } from '@bunraku/catalog';
import type { RelationshipGraph, Step } from '@bunraku/catalog/graph';

/** The references of the resources before or after one. Only a search at any distance leads through containers. */
export function neighboursOf(graph: RelationshipGraph, ref: string, after: boolean, anyDistance: boolean): string[] {
  const resource = graph.index.findReference(ref);
  const beside = (step: Step): Step[] =>
    after ? step.outgoing.map(({ to }) => to) : step.incoming.map(({ from }) => from);
  const found = new Set(graph.steps.filter((step) => step.resource === resource).flatMap(beside));
  if (anyDistance) for (const step of found) for (const next of beside(step)) found.add(next);
  return [...found].filter(({ role }) => role === 'resource').map((step) => referenceTo(step.resource));
}
