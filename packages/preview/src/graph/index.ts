import { referenceTo } from '@bunraku/catalog';
import { previewGraph } from '@bunraku/catalog/preview';
import type { CompileResult } from '@bunraku/compiler';
import { problem } from '@bunraku/values';
import { findResource } from '../explain/find-resource.ts';
import { Origins } from '../explain/origins.ts';
import { pictureOf, type Picture } from './picture.ts';

export type { Arrow, Box, Picture } from './picture.ts';
export { withoutImpliedArrows } from './reduce.ts';

export function drawCatalog(
  { catalog, provenance }: CompileResult,
  by: 'class' | 'resource',
  focus: string | undefined,
): Picture {
  const graph = previewGraph(catalog);
  if (focus === undefined) return pictureOf(graph, by);
  const reference = referenceTo(
    findResource(focus, catalog.name, graph.index, new Origins(provenance!(), graph.index)),
  );
  const resource = graph.index.findReference(reference);
  if (resource) return pictureOf(graph, by, resource);
  throw problem('unknown-resource', `${reference} is virtual or only exported, so it is not in the graph`);
}
