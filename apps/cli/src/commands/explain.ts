import { explainNode, placeShortener } from '@bunraku/preview/explain';
import { explanationAsText } from '../explain/render.ts';
import { defineCommand } from '../shell/command.ts';
import { NODE_OPTIONS, NODE_SETTINGS, suppliedSiteOptions } from '../site/site.ts';
import { painter, print } from '../terminal/output.ts';

export default defineCommand({
  description: "REF is a reference such as 'File[/etc/motd]', or a class's name. Exits 1 if nothing declares it.",
  arguments: 'NODE REF',
  options: { ...NODE_OPTIONS, 'render-as': { choices: ['text', 'json'], doc: 'The format; text by default.' } },
  settings: [...NODE_SETTINGS, 'realize_own_exports'],
  section: 'server',
  examples: ["bunraku explain web1.example.com 'File[/etc/ntp.conf]'", 'bunraku explain web1.example.com ntp'],
  async run({ args: [node = '', reference = ''], options, settings, log }) {
    const site = await suppliedSiteOptions(settings, log);
    const explanation = await explainNode(site, node, options.facts, reference);
    if (options['render-as'] === 'json') print(JSON.stringify(explanation, undefined, 2));
    else print(explanationAsText(explanation, placeShortener(explanation, site.compiler), painter(settings)));
  },
});
