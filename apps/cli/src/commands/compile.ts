import { catalogToJson } from '@bunraku/catalog';
import { Compiler, type CompileResult } from '@bunraku/compiler';
import { parseJson, Source } from '@bunraku/values';
import { toYaml } from '@bunraku/values/yaml';
import type { Settings } from '../settings/settings.ts';
import { defineCommand } from '../shell/command.ts';
import { NODE_OPTIONS, NODE_SETTINGS, Site } from '../site/site.ts';
import { summarizeCatalog } from '../terminal/catalog-summary.ts';
import { painter, print } from '../terminal/output.ts';

const FORMATS = ['json', 'yaml', 'summary'] as const;

function render(result: CompileResult, format: (typeof FORMATS)[number], settings: Settings): string {
  if (format === 'summary') return summarizeCatalog(result, painter(settings));
  const json = catalogToJson(result.catalog);
  return format === 'json' ? json : toYaml(parseJson(new Source(undefined, json)));
}

export default defineCommand({
  description: "It reads the store's exports if there is a store, and writes nothing to it without --publish.",
  arguments: 'NODE',
  options: {
    ...NODE_OPTIONS,
    'render-as': { choices: FORMATS, doc: 'The format; a summary on a terminal and JSON in a pipe by default.' },
    publish: { doc: "Store the node's facts, catalog and exports, as a server would." },
  },
  settings: NODE_SETTINGS,
  section: 'server',
  examples: [
    'bunraku compile web1.example.com',
    'bunraku compile web1.example.com --facts web1.json --environment staging > web1.catalog.json',
  ],
  async run({ args: [node = ''], options, settings, log }) {
    const site = await Site.open(settings, log, { createStore: options.publish });
    const compiler = new Compiler(site.compilerSettings);
    try {
      const request = await site.request(node, options.facts);
      const result = compiler.compile(request);
      if (options.publish) await site.publish(request, result);
      print(render(result, options['render-as'] ?? (process.stdout.isTTY ? 'summary' : 'json'), settings));
    } finally {
      compiler.close();
      await site.close();
    }
  },
});
