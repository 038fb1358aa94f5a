/** One node's compile with no server around it. Neither side's time includes writing the catalog out. */
import fs from 'node:fs';
import path from 'node:path';
import { readFactsFile, withClientFacts } from '../packages/site/src/facts/facts-file.ts';
import { Compiler, DEFAULT_COMPILER_SETTINGS } from '../packages/compiler/src/index.ts';
import { diskHost } from '../packages/host/src/disk.ts';
import { parseClassification } from '../packages/site/src/classifier/document.ts';
import { printMachine } from './support/markdown.ts';
import type { Options } from './support/options.ts';
import { BUNRAKU, measure, median, PROJECT, requirePuppet, stateFlags } from './support/processes.ts';
import { REFERENCE_COMPILE, requireSameResources, Site, type WireCatalog } from './support/site.ts';
import { printRows } from './table/row.ts';

const COMPILES = { ours: 200, theirs: 10 };

const warmTime = (times: readonly number[]): number => median(times.slice(times.length / 2));

async function ourTimes(site: Site, node: string): Promise<number[]> {
  const paths = { environmentpath: [path.dirname(site.root)], basemodulepath: site.basemodulepath };
  const compiler = new Compiler({ ...DEFAULT_COMPILER_SETTINGS, ...paths }, diskHost);
  const document =
    site.enc &&
    measure([...BUNRAKU, 'enc', node, '--enc', site.enc, '--render-as', 'json', ...stateFlags('own')]).output;
  const request = {
    node,
    environment: 'production',
    facts: withClientFacts(await readFactsFile(site.factsFile), node, DEFAULT_COMPILER_SETTINGS.puppetVersion),
    classification: document ? parseClassification(document) : undefined,
    log: () => {},
  };
  try {
    return Array.from({ length: COMPILES.ours }, () => {
      const startedAt = performance.now();
      compiler.compile(request);
      return performance.now() - startedAt;
    });
  } finally {
    compiler.close();
  }
}

export async function oneNode(options: Options): Promise<boolean> {
  requirePuppet();
  const site = new Site(options);
  const node = site.sampleNode;
  printMachine();
  const reference = [REFERENCE_COMPILE, ...site.compileArguments(node, 'theirs')];
  measure([
    'env',
    `COMPILES=${COMPILES.theirs}`,
    'ruby',
    '-W0',
    '-r',
    path.join(PROJECT, 'bench/time-compiles.rb'),
    ...reference,
  ]);
  const theirs = fs.readFileSync('times', 'utf8').split(' ').map(Number);
  const ours = await ourTimes(site, node);

  const theirProcess = measure(['ruby', '-W0', ...reference]);
  const ourProcess = measure([...BUNRAKU, 'compile', ...site.compileArguments(node, 'ours')]);
  const catalog = JSON.parse(ourProcess.output) as WireCatalog;
  requireSameResources(catalog, JSON.parse(theirProcess.output) as WireCatalog);
  console.log(`\`${node}\` has ${catalog.resources.length} resources on both sides.\n`);
  return printRows([
    { work: 'Cold: the whole process', unit: 'ms', ours: ourProcess.ms, theirs: theirProcess.ms },
    { work: 'Cold: the first compile, start-up left out', unit: 'ms', ours: ours[0]!, theirs: theirs[0] },
    {
      work: 'Warm: a later compile in the same process',
      unit: 'ms',
      ours: warmTime(ours),
      theirs: warmTime(theirs),
      bar: 10,
    },
  ]);
}
