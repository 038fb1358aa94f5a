import { catalogToJson } from '@bunraku/catalog';
import type { CompileResult } from '@bunraku/compiler';
import { Site } from '@bunraku/site';
import { logEntryOf, parseJson, Source } from '@bunraku/values';
import { toYaml } from '@bunraku/values/yaml';
import { graphFaults } from '@bunraku/preview/faults';
import type { Settings } from '../settings/settings.ts';
import { defineCommand } from '../shell/command.ts';
import { NODE_OPTIONS, NODE_SETTINGS, suppliedSiteOptions } from '../site/site.ts';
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
    check: { doc: 'Make a dependency cycle an error, not a warning.' },
    publish: { doc: "Store the node's facts, catalog and exports, as a server would." },
  },
  settings: NODE_SETTINGS,
  section: 'server',
  examples: [
    'bunraku compile web1.example.com',
    'bunraku compile web1.example.com --facts web1.json --environment staging > web1.catalog.json',
  ],
  run: async ({ args: [name = ''], options, settings, log }) =>
    Site.use({ ...(await suppliedSiteOptions(settings, log)), publishes: options.publish }, async (site) => {
      const node = await site.node(name, options.facts);
      const result = await site.compile(node, { explain: true });
      const faults = graphFaults(result);
      for (const fault of faults) log(logEntryOf({ ...fault, severity: options.check ? 'error' : 'warning' }));
      if (options.check && faults.length > 0) return 1;
      if (options.publish) await site.publish(node, result);
      print(render(result, options['render-as'] ?? (process.stdout.isTTY ? 'summary' : 'json'), settings));
      return 0;
    }),
});
