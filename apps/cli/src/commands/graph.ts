import { referenceTo } from '@bunraku/catalog';
import { previewGraph } from '@bunraku/catalog/preview';
import type { CompileResult } from '@bunraku/compiler';
import { problem } from '@bunraku/values';
import { findResource } from '../explain/find-resource.ts';
import { Origins } from '../explain/origins.ts';
import { pictureAsDot } from '../graph/dot.ts';
import { pictureOf, type Picture } from '../graph/picture.ts';
import { withoutImpliedArrows } from '../graph/reduce.ts';
import { defineCommand } from '../shell/command.ts';
import { compileNode } from '../site/compile-node.ts';
import { NODE_OPTIONS, NODE_SETTINGS } from '../site/site.ts';
import { print } from '../terminal/output.ts';

function draw({ catalog, provenance }: CompileResult, by: 'class' | 'resource', focus: string | undefined): Picture {
  const graph = previewGraph(catalog);
  if (focus === undefined) return pictureOf(graph, by);
  const reference = referenceTo(
    findResource(focus, catalog.name, graph.index, new Origins(provenance!(), graph.index)),
  );
  const resource = graph.index.findReference(reference);
  if (resource) return pictureOf(graph, by, resource);
  throw problem('unknown-resource', `${reference} is virtual or only exported, so it is not in the graph`);
}

async function toSvg(dot: string): Promise<string> {
  const { instance } = await import('@viz-js/viz');
  const { output, errors } = (await instance()).render(dot, { format: 'svg' });
  // Graphviz also reports success for a layout that it gave up on, in which boxes lie on top of each other.
  const fault = errors.find(({ level }) => level === 'error');
  if (output !== undefined && !fault) return output;
  throw problem('layout-failed', `Graphviz could not lay the graph out: ${fault?.message}`, {
    hint: 'Draw a part of it with --focus.',
  });
}

export default defineCommand({
  arguments: 'NODE',
  options: {
    ...NODE_OPTIONS,
    by: { choices: ['class', 'resource'], doc: 'What a box stands for; a class by default, a resource with --focus.' },
    focus: { value: 'REF', doc: 'Draw only this class or resource, what it holds, and their neighbours.' },
    'all-arrows': { doc: 'Keep the arrows that a longer path implies.' },
    'render-as': { choices: ['dot', 'svg'], doc: 'The format; DOT by default.' },
  },
  settings: NODE_SETTINGS,
  section: 'server',
  examples: [
    'bunraku graph web1.example.com --render-as svg > web1.svg',
    'bunraku graph web1.example.com --focus ntp | dot -Tpng > ntp.png',
  ],
  async run({ args: [node = ''], options, settings, log }) {
    const { focus, by = focus === undefined ? 'class' : 'resource' } = options;
    const picture = await compileNode({ node, factsFile: options.facts, settings, log }, (result) =>
      draw(result, by, focus),
    );
    const dot = pictureAsDot(node, options['all-arrows'] ? picture : withoutImpliedArrows(picture));
    print(options['render-as'] === 'svg' ? await toSvg(dot) : dot);
  },
});
