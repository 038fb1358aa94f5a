import { Site, type SiteNode } from '@bunraku/site';
import { diffFleet, resolveSide, temporaryFolder } from '@bunraku/preview/diff';
import { Progress } from '../diff/progress.ts';
import { diffAsJson, diffAsMarkdown, diffAsText, failureMessages } from '../diff/render.ts';
import { defineCommand, usageError } from '../shell/command.ts';
import { NODE_OPTIONS, NODE_SETTINGS, siteOptions } from '../site/site.ts';
import { painter, print } from '../terminal/output.ts';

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
    'and 1 if a node fails to compile.',
  ].join(' '),
  arguments: '[NODE...]',
  options: {
    from: { value: 'SIDE', doc: 'What the nodes have now.' },
    to: { value: 'SIDE', doc: 'What they would get; the files of --environment by default.' },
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
    if (options.from === undefined)
      throw usageError('Say what to compare with --from', 'For example: --from production');
    const site = await Site.open(siteOptions(settings, log));
    try {
      const nodes = await chooseNodes(args, options.all, site);
      const environment = settings.get('environment');
      const context = { settings: site.options.compiler, environment, scratch: temporaryFolder, log };
      const [from, to] = [resolveSide(options.from, context), resolveSide(options.to ?? `env:${environment}`, context)];
      if (nodes.length > 1 && [from, to].some((side) => side.kind === 'saved' && !side.isFolder)) {
        throw usageError("A saved catalog is one node's", 'For several nodes, give a folder of NODE.json files.');
      }
      const nodeFor = async (name: string): Promise<SiteNode> =>
        from.kind === 'saved' && to.kind === 'saved'
          ? { name, facts: undefined, classification: undefined, extensions: undefined, serverFacts: {} }
          : site.node(name, options.facts);
      const progress = new Progress(nodes.length);
      const plan = { from, to, settings: site.options.compiler, hasStore: site.store !== undefined };
      const diff = await diffFleet(site, plan, settings.get('compile_memory'), nodes, nodeFor, () =>
        progress.advance(),
      ).finally(() => progress.clear());
      const format = options['render-as'] ?? 'text';
      print(
        format === 'text'
          ? diffAsText(diff, painter(settings))
          : { json: diffAsJson, markdown: diffAsMarkdown }[format](diff),
      );
      for (const message of failureMessages(diff)) log({ level: 'err', message });
      return diff.failed.length > 0 ? 1 : diff.changed.length > 0 ? 2 : 0;
    } finally {
      await site.close();
    }
  },
});
