import { problem } from '@bunraku/values';
import { pictureAsDot } from '../graph/dot.ts';
import { drawNode, withoutImpliedArrows } from '@bunraku/preview/graph';
import { defineCommand } from '../shell/command.ts';
import { NODE_OPTIONS, NODE_SETTINGS, suppliedSiteOptions } from '../site/site.ts';
import { print } from '../terminal/output.ts';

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
    const picture = await drawNode(await suppliedSiteOptions(settings, log), node, options.facts, { by, focus });
    const dot = pictureAsDot(node, options['all-arrows'] ? picture : withoutImpliedArrows(picture));
    print(options['render-as'] === 'svg' ? await toSvg(dot) : dot);
  },
});
