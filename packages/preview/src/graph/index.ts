import { referenceTo } from '@bunraku/catalog';
import { previewGraph } from '@bunraku/catalog/preview';
import type { CompileResult } from '@bunraku/compiler';
import type { GivenFacts, SiteOptions } from '@bunraku/site';
import { problem } from '@bunraku/values';
import { findResource } from '../explain/find-resource.ts';
import { Origins } from '../explain/origins.ts';
import { SecretTexts } from '../secrets/secret-texts.ts';
import { Trial } from '../trial/trial.ts';
import { pictureOf, type Picture } from './picture.ts';

export type { Arrow, Box, Picture } from './picture.ts';
export { withoutImpliedArrows } from './reduce.ts';

function drawCatalog(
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

export function drawNode(
  options: SiteOptions,
  name: string,
  facts: GivenFacts,
  { by, focus }: { by: 'class' | 'resource'; focus: string | undefined },
): Promise<Picture> {
  return Trial.run(options, async (trial) => {
    const secrets = new SecretTexts();
    const picture = await trial.compile(await trial.site.node(name, facts), secrets, (result) =>
      drawCatalog(result, by, focus),
    );
    // In place, since arrows know their boxes by identity.
    for (const box of picture.boxes) Object.assign(box, secrets.redactReferences(box));
    return picture;
  });
}
