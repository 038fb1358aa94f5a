/** The server's memory over many compiles, each of a new node on a new connection, while its code keeps changing. */
import fs from 'node:fs';
import path from 'node:path';
import { catalogIn } from './support/client.ts';
import { load } from './support/load.ts';
import { figure, printMachine, printTable, progress } from './support/markdown.ts';
import { Newcomers } from './support/newcomers.ts';
import type { Options } from './support/options.ts';
import { median, treeUsage } from './support/processes.ts';
import { startBunraku } from './support/servers.ts';
import { Site } from './support/site.ts';

const DEPLOYS = 50;
const FIFTH = DEPLOYS / 5;
const MAX_GROWTH = 1.1;

const COMMENTS: Readonly<Record<string, (text: string) => string>> = {
  '.pp': (text) => `\n# ${text}\n`,
  '.yaml': (text) => `\n# ${text}\n`,
  '.rb': (text) => `\n# ${text}\n`,
  '.epp': (text) => `<%# ${text} %>`,
  '.erb': (text) => `<%# ${text} %>`,
};

function changeFiles(folder: string, extensions: readonly string[], revision: number): void {
  for (const name of fs.readdirSync(folder, { recursive: true, encoding: 'utf8' })) {
    const extension = path.extname(name);
    if (extensions.includes(extension))
      fs.appendFileSync(path.join(folder, name), COMMENTS[extension]!(`revision ${revision}`));
  }
}

/**
 * Every deploy changes all the repository's manifests, data and templates, and every fifth the modules' too.
 * Ruby files change only in the first two fifths: a Ruby child that was replaced each time could hide a leak.
 */
function deploy(site: Site, revision: number): void {
  const extensions = Object.keys(COMMENTS).filter((extension) => extension !== '.rb' || revision <= 2 * FIFTH);
  for (const folder of [site.root, ...(revision % 5 === 0 ? site.basemodulepath : [])])
    changeFiles(folder, extensions, revision);
  fs.writeFileSync(path.join(site.root, 'manifests/zz_revision.pp'), `notify { 'revision ${revision}': }\n`);
}

export async function soak(options: Options): Promise<boolean> {
  const site = new Site(options);
  printMachine();
  const server = await startBunraku(site, options.profile);
  const count = Math.ceil(options.compiles / DEPLOYS);
  const samples: { totalMiB: number; childrenMiB: number }[] = [];
  try {
    const newcomers = await Newcomers.of(site, server);
    const kinds = [...site.kinds.keys()];
    for (let revision = 1; revision <= DEPLOYS; revision++) {
      deploy(site, revision);
      const { peakMiB } = await load(server, kinds, { count }, (kind) => newcomers.catalog(kind));
      const { resources } = catalogIn(await newcomers.catalog(kinds[0]!));
      if (!resources.some(({ title }) => title === `revision ${revision}`)) {
        throw new Error(`The catalog lacks the notify that revision ${revision} added to the folder 'manifests'`);
      }
      samples.push({ totalMiB: peakMiB, childrenMiB: treeUsage(server.pid).childrenMiB });
      progress(
        `${revision * count} compiles: ${figure(peakMiB)} MiB, ${figure(samples.at(-1)!.childrenMiB)} in children`,
      );
    }
  } finally {
    await server.stop();
  }

  const typical = (fifth: number, part: keyof (typeof samples)[number]): number =>
    median(samples.slice(fifth * FIFTH, (fifth + 1) * FIFTH).map((sample) => sample[part]));
  printTable(
    ['Compiles', 'Deploys', 'Resident memory', 'Of that, Ruby children'],
    [0, 1, 2, 3, 4].map((fifth) => [
      figure((fifth + 1) * FIFTH * count),
      String((fifth + 1) * FIFTH),
      `${figure(typical(fifth, 'totalMiB'))} MiB`,
      `${figure(typical(fifth, 'childrenMiB'))} MiB`,
    ]),
  );
  const ratio = typical(4, 'totalMiB') / typical(1, 'totalMiB');
  console.log(`The last fifth takes ${figure(ratio)} times the memory of the second; the bar is ${MAX_GROWTH}.`);
  return ratio <= MAX_GROWTH;
}
