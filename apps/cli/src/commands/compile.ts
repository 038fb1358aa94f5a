import fs from 'node:fs';
import path from 'node:path';
import { catalogToJson } from '@bunraku/catalog';
import type { CompileResult } from '@bunraku/compiler';
import { Site, type CodeVersion } from '@bunraku/site';
import { logEntryOf, parseJson, Source } from '@bunraku/values';
import { toYaml } from '@bunraku/values/yaml';
import { graphFaults } from '@bunraku/preview/faults';
import type { Settings } from '../settings/settings.ts';
import { defineCommand, usageError } from '../shell/command.ts';
import { isControlRepository } from '../site/compiler-settings.ts';
import { NODE_OPTIONS, NODE_SETTINGS, suppliedSiteOptions } from '../site/site.ts';
import { summarizeCatalog } from '../terminal/catalog-summary.ts';
import { painter, print } from '../terminal/output.ts';

const FORMATS = ['json', 'yaml', 'summary'] as const;

function render(result: CompileResult, format: (typeof FORMATS)[number], settings: Settings): string {
  if (format === 'summary') return summarizeCatalog(result, painter(settings));
  const json = catalogToJson(result.catalog);
  return format === 'json' ? json : toYaml(parseJson(new Source(undefined, json)));
}

function codeOf({
  execute,
  class: name,
}: {
  execute: string | undefined;
  class: string | undefined;
}): string | undefined {
  if (name === undefined) return execute;
  if (execute !== undefined) throw usageError('Give either --execute or --class');
  if (!/^(?:::)?[a-z]\w*(?:::[a-z]\w*)*$/.test(name)) throw usageError(`'${name}' is not the name of a class`);
  return `include ${name}`;
}

/** In the root of a module, its fixtures and the folder that holds it are searched first. */
function pathsInModule(settings: Settings): CodeVersion['paths'] {
  if (settings.isSet('modulepath') || isControlRepository('.') || !fs.existsSync('metadata.json')) return undefined;
  return { modulepath: [path.resolve('spec/fixtures/modules'), path.resolve('..'), ...settings.get('basemodulepath')] };
}

export default defineCommand({
  description: "It reads the store's exports if there is a store, and writes nothing to it without --publish.",
  arguments: '[NODE]',
  options: {
    ...NODE_OPTIONS,
    execute: { value: 'CODE', short: 'e', doc: "Compile this code in place of the node's manifests and classes." },
    class: { value: 'NAME', doc: 'The same for one class.' },
    'render-as': { choices: FORMATS, doc: 'The format; a summary on a terminal and JSON in a pipe by default.' },
    check: { doc: 'Make a dependency cycle an error, not a warning.' },
    publish: { doc: "Store the node's facts, catalog and exports, as a server would." },
  },
  settings: NODE_SETTINGS,
  section: 'server',
  examples: [
    'bunraku compile web1.example.com',
    'bunraku compile web1.example.com --facts web1.json --environment staging > web1.catalog.json',
    'bunraku compile --class ntp',
  ],
  async run({ args: [name], options, settings, log }) {
    const code = codeOf(options);
    if (name === undefined && code === undefined) throw usageError('Missing argument NODE');
    if (options.publish && code !== undefined) throw usageError("Only a node's own catalog can be published");
    return Site.use({ ...(await suppliedSiteOptions(settings, log)), publishes: options.publish }, async (site) => {
      const node = await site.node(name ?? settings.get('certname'), options.facts);
      const result = await (code === undefined
        ? site.compile(node, { explain: true })
        : site.compile(
            { ...node, classification: undefined },
            { explain: true, manifest: { code } },
            { ...site.versionFor(node), paths: pathsInModule(settings) },
          ));
      const faults = graphFaults(result);
      for (const fault of faults) log(logEntryOf({ ...fault, severity: options.check ? 'error' : 'warning' }));
      if (options.check && faults.length > 0) return 1;
      if (options.publish) await site.publish(node, result);
      print(render(result, options['render-as'] ?? (process.stdout.isTTY ? 'summary' : 'json'), settings));
      return 0;
    });
  },
});
