import { diffFleet, resolveSides, withModules } from '@bunraku/preview/diff';
import { Site } from '@bunraku/site';
import { parsedCodeCache } from '../diff/parsed-cache.ts';
import { diffAsJson, diffAsMarkdown, diffAsText, failureMessages } from '../diff/render.ts';
import { defineCommand, usageError } from '../shell/command.ts';
import { compilerSettings, isDeployed, workingTree } from '../site/compiler-settings.ts';
import { supplyModules } from '../site/puppetfile-modules.ts';
import { NODE_OPTIONS, NODE_SETTINGS, siteOptions } from '../site/site.ts';
import { painter, print } from '../terminal/output.ts';
import { clearProgress, progressOf } from '../terminal/progress.ts';

async function chooseNodes(named: readonly string[], all: boolean, site: Site): Promise<string[]> {
  if (all === named.length > 0) throw usageError('Name the nodes to compare, or give --all');
  const nodes = all ? await site.nodesWithFacts() : [...new Set(named)];
  if (nodes.length > 0) return nodes;
  throw usageError('No node has stored facts', "Give the server's --vardir or --database, or name the nodes.");
}

export default defineCommand({
  description: [
    'A SIDE is an environment, a git revision of the control repository, a folder of code, a saved catalog or a',
    'folder of NODE.json catalogs; env:, git: or path: in front says which. Exits 0 for no change, 2 for changes',
    'and 1 if a node fails to compile or a module cannot be compared.',
  ].join(' '),
  arguments: '[NODE...]',
  options: {
    from: { value: 'SIDE', doc: 'What the nodes have now.' },
    to: { value: 'SIDE', doc: 'What they would get; by default the working tree, or else the files of --environment.' },
    all: { doc: 'Compare every node that has stored facts.' },
    ...NODE_OPTIONS,
    'render-as': { choices: ['text', 'json', 'markdown'], doc: 'The format; text by default.' },
  },
  settings: NODE_SETTINGS,
  section: 'server',
  examples: [
    'bunraku diff --all --from production --to staging',
    'bunraku diff web1.example.com --from HEAD',
    'bunraku diff web1.example.com --from web1.catalog.json --to production',
  ],
  async run({ args, options, settings, log }) {
    const { from: older, to: newer, facts } = options;
    if (older === undefined) throw usageError('Say what to compare with --from', 'For example: --from production');
    const code = compilerSettings(settings);
    const diff = await Site.use(siteOptions(settings, log, code), async (site) => {
      const nodes = await chooseNodes(args, options.all, site);
      const sides = resolveSides(older, newer, {
        settings: code,
        environment: settings.get('environment'),
        workingTree: workingTree(),
        isDeployed: isDeployed(settings),
        isEnvironmentChosen: settings.isFlag('environment'),
      });
      if (nodes.length > 1 && sides.some((side) => side.kind === 'saved' && !side.isFolder)) {
        throw usageError("A saved catalog is one node's", 'For several nodes, give a folder of NODE.json files.');
      }
      const [from, to] = await withModules(sides, code, (version, context) =>
        supplyModules(version, settings, { ...context, settings: code, log }),
      );
      const memoryMiB = settings.get('compile_memory');
      const onProgress = progressOf().bind(undefined, 'nodes');
      const cacheDirectory = parsedCodeCache();
      return diffFleet(site, { from, to, nodes, facts, memoryMiB, cacheDirectory, onProgress }).finally(clearProgress);
    });
    const format = options['render-as'] ?? 'text';
    print(
      format === 'text'
        ? diffAsText(diff, painter(settings))
        : { json: diffAsJson, markdown: diffAsMarkdown }[format](diff),
    );
    for (const message of failureMessages(diff)) log({ level: 'err', message });
    return diff.failed.length + diff.uncompared.length > 0 ? 1 : diff.changed.length > 0 ? 2 : 0;
  },
});
