/** `diff --all` over nodes that a server has given their catalogs, after an edit that changes every one. */
import fs from 'node:fs';
import path from 'node:path';
import { figure, progress } from '../support/markdown.ts';
import { Newcomers } from '../support/newcomers.ts';
import type { Options } from '../support/options.ts';
import { BUNRAKU, measureWithHelpers, median, stateFlags, useBuild } from '../support/processes.ts';
import { startBunraku } from '../support/servers.ts';
import type { Site } from '../support/site.ts';
import type { Row } from './row.ts';

const NODES = 100;
const CLIENTS = 4;
const EDITED = 'edited';

function editedCopy({ root }: Site): string {
  const copy = path.join(path.dirname(root), EDITED);
  fs.cpSync(root, copy, { recursive: true });
  const resource = "file { '/etc/fleet-notice': content => \"${trusted['certname']} is managed\\n\" }";
  fs.writeFileSync(path.join(copy, 'manifests/zz-notice.pp'), resource);
  return copy;
}

/** Has the build in use fill a store of its own, and gives the way to time one comparison there. */
async function prepare(site: Site, kind: string, name: string): Promise<() => number> {
  const server = await startBunraku(site, undefined, { name });
  try {
    const newcomers = await Newcomers.of(site, server);
    let asked = 0;
    const client = async (): Promise<void> => {
      while (asked++ < NODES) await newcomers.catalog(kind);
    };
    await Promise.all(Array.from({ length: CLIENTS }, client));
  } finally {
    await server.stop();
  }
  const sides = ['--from', 'production', '--to', EDITED, '--render-as', 'json'];
  const flags = [...site.pathFlags, ...(site.enc ? ['--enc', site.enc] : []), ...stateFlags(name)];
  const command = [
    'env',
    `XDG_CACHE_HOME=${path.resolve(name, 'cache')}`,
    ...BUNRAKU,
    'diff',
    '--all',
    ...sides,
    ...flags,
  ];
  return () => {
    const { ms, cpuMs, peakMiB, output } = measureWithHelpers(command, 2);
    const { changed } = JSON.parse(output) as { changed: string[] };
    if (changed.length !== NODES) throw new Error(`diff found ${changed.length} changed nodes, not ${NODES}`);
    progress(`${name}: ${figure(ms)} ms, ${figure(cpuMs)} ms of CPU, ${figure(peakMiB)} MiB`);
    return ms;
  };
}

export async function diff({ earlier, rounds }: Options, site: Site): Promise<Row[]> {
  const [kind] = site.kinds.keys();
  const [, own] = BUNRAKU;
  const copy = editedCopy(site);
  try {
    const builds = [await prepare(site, kind!, 'diff')];
    if (earlier !== undefined) {
      useBuild(earlier);
      builds.push(await prepare(site, kind!, 'earlier-diff'));
    }
    const times = Array.from({ length: rounds }, () => builds.map((time) => time()));
    const [ours, theirs] = builds.map((_, at) => median(times.map((round) => round[at]!)));
    const work = `\`diff --all\` of ${NODES} \`${kind}\` nodes that all change, beside an earlier build`;
    return [{ work, unit: 'ms', ours: ours!, theirs, bar: 3, goal: 10 }];
  } finally {
    BUNRAKU[1] = own;
    fs.rmSync(copy, { recursive: true });
  }
}
