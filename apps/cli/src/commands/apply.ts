import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { applyOnThisMachine, asOnlyRun, finishRun, secondsSince, startReport, type Reporter } from '@bunraku/agent';
import type { Catalog } from '@bunraku/catalog';
import type { CompileRequest } from '@bunraku/compiler';
import { Site, type SiteNode } from '@bunraku/site';
import { problem, readSource, Source } from '@bunraku/values';
import { localSurroundings } from '../run/local-modules.ts';
import { runSettings } from '../run/run-settings.ts';
import { defineCommand, usageError } from '../shell/command.ts';
import { compilerSettings } from '../site/compiler-settings.ts';
import { siteOptions } from '../site/site.ts';

type Manifest = NonNullable<CompileRequest['manifest']>;

async function savedCatalog(file: string): Promise<Catalog> {
  const { catalogFromJson } = await import('@bunraku/catalog/read-json');
  return catalogFromJson(file === '-' ? new Source(undefined, await text(process.stdin)) : readSource(file));
}

async function manifestOf(file: string | undefined, code: string | undefined): Promise<Manifest> {
  if (code !== undefined) return { code };
  if (file === undefined && process.stdin.isTTY) throw usageError('Nothing to apply: give FILE, -e or --catalog');
  if (file === undefined) return { code: await text(process.stdin) };
  if (!fs.existsSync(file)) throw problem('unreadable-file', `Could not find file ${file}`);
  return { path: path.resolve(file) };
}

async function compile(site: Site, node: SiteNode, manifest: Manifest, reporter: Reporter): Promise<Catalog> {
  const start = performance.now();
  const { catalog } = await site.compile(node, { manifest, log: reporter.log });
  const seconds = secondsSince(start);
  reporter.addTime('config_retrieval', seconds);
  const message = `Compiled catalog for ${catalog.name} in environment ${catalog.environment} in ${seconds.toFixed(2)} seconds`;
  reporter.log({ level: 'notice', message });
  return catalog;
}

export default defineCommand({
  description: 'FILE may be a folder of manifests. With no FILE, -e or --catalog, the manifest is standard input.',
  arguments: '[FILE]',
  options: {
    execute: { value: 'CODE', short: 'e', doc: 'Apply this code.' },
    catalog: { value: 'FILE', doc: "Apply a catalog in JSON, such as compile prints; '-' for standard input." },
    test: { short: 't', doc: 'The same as --verbose --detailed-exitcodes --show_diff.' },
    'write-catalog-summary': { doc: 'Write classfile and resourcefile, as every run does.' },
  },
  settings: [
    'noop',
    'detailed_exitcodes',
    'show_diff',
    'tags',
    'skip_tags',
    'modulepath',
    'environment',
    'rollback_on_failure',
    'resource_dependency_requirement',
    'summarize',
  ],
  section: 'user',
  logsToStdout: true,
  examples: [
    'bunraku apply site.pp --noop --show_diff',
    `bunraku apply -e "file { '/tmp/hello': content => 'hello' }"`,
    'bunraku apply --catalog web1.catalog.json',
  ],
  presets: ({ test }) => (test ? { verbose: 'true', detailed_exitcodes: 'true', show_diff: 'true' } : {}),
  async run({ args: [file], options, settings: given, log }) {
    if ([file, options.execute, options.catalog].filter((input) => input !== undefined).length > 1) {
      throw usageError('Give only one of FILE, -e and --catalog');
    }
    const input =
      options.catalog === undefined ? await manifestOf(file, options.execute) : await savedCatalog(options.catalog);
    const reporter = startReport(runSettings(given), log, randomUUID());
    const code = compilerSettings(given);
    const gathering = performance.now();
    let surroundings = await localSurroundings(given, code, reporter.log);
    reporter.addTime('fact_generation', secondsSince(gathering));

    let settings = given;
    const catalog = await Site.use({ ...siteOptions(given, log, code), database: undefined }, async (site) => {
      if ('resources' in input) return input;
      const node = await site.node(given.get('certname'), surroundings.facts);
      const { environment } = site.versionFor(node);
      if (environment !== given.get('environment')) {
        settings = given.with({ environment });
        surroundings = await localSurroundings(settings, code, reporter.log);
      }
      return compile(site, { ...node, facts: surroundings.facts }, input, reporter);
    });
    const run = runSettings(settings);
    return asOnlyRun(run, reporter.log, async (signal) => {
      const report = await applyOnThisMachine(catalog, run, { ...surroundings, reporter, signal });
      return finishRun({ report, catalog }, run, log);
    });
  },
});
