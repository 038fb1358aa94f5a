/** The bytes of a run with nothing to change, between bunraku's agent and its server. */
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net, { type AddressInfo } from 'node:net';
import path from 'node:path';
import { promisify } from 'node:util';
import { figure, progress } from '../support/markdown.ts';
import type { Options } from '../support/options.ts';
import { BUNRAKU, measure, median, PROJECT, stateFlags } from '../support/processes.ts';
import { PORT, startBunraku } from '../support/servers.ts';
import type { Site, WireCatalog } from '../support/site.ts';
import type { Row } from './row.ts';

const MAX_RUNS_TO_CONVERGE = 3;
/** What the packages of the fleet's `web` role would have brought. */
const PACKAGED_FOLDERS = [
  ...['conf-available', 'conf-enabled', 'mods-available', 'mods-enabled', 'sites-available', 'sites-enabled'].map(
    (name) => `apache2/${name}`,
  ),
  ...'collectd/conf.d iptables logrotate.d ntpsec ssh sudoers.d'.split(' '),
].map((name) => `/etc/${name}`);

/** They find no rules. */
const FILTER_PROGRAMS = ['iptables-save', 'ip6tables-save'];

/** One of the fleet's accounts has it, and a user's shell must exist. */
const LOGIN_SHELL = '/bin/zsh';

/** Passes connections on to the server, and counts what TCP carries both ways, handshakes included. */
async function startMeter(): Promise<{ port: number; take(): number; close(): void }> {
  let bytes = 0;
  const meter = net.createServer({ noDelay: true }, (near) => {
    const far = net.connect({ port: PORT, host: '127.0.0.1', noDelay: true });
    for (const [from, to] of [
      [near, far],
      [far, near],
    ] as const) {
      from
        .on('data', (chunk: Buffer) => (bytes += chunk.length))
        .on('error', () => to.destroy())
        .pipe(to);
    }
  });
  await once(meter.listen(0, '127.0.0.1'), 'listening');
  return {
    port: (meter.address() as AddressInfo).port,
    take() {
      const taken = bytes;
      bytes = 0;
      return taken;
    },
    close: () => meter.close(),
  };
}

/** An agent runs the facts of every module that it is sent, so it gets those that the node uses and what they need. */
function linkModules(site: Site, catalog: WireCatalog): string {
  const folder = path.resolve('traffic-modules');
  fs.mkdirSync(folder);
  const wanted = new Set(catalog.resources.flatMap(({ tags }) => tags.map((tag) => tag.split('::')[0]!)));
  for (const name of wanted) {
    const found = site.basemodulepath.map((entry) => `${entry}/${name}`).find((module) => fs.existsSync(module));
    if (found === undefined) continue;
    fs.symlinkSync(found, `${folder}/${name}`);
    const file = `${found}/metadata.json`;
    const metadata = JSON.parse(fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : '{}') as {
      dependencies?: { name: string }[];
    };
    for (const dependency of metadata.dependencies ?? []) wanted.add(dependency.name.split(/[-/]/).at(-1)!);
  }
  return folder;
}

/** It changes the throw-away system, so it comes after every other row. */
export async function traffic({ rounds }: Options, site: Site): Promise<Row[]> {
  const node = site.sampleNode;
  const catalog = JSON.parse(
    measure([...BUNRAKU, 'compile', ...site.compileArguments(node, 'own')]).output,
  ) as WireCatalog;
  fs.copyFileSync(path.join(PROJECT, 'bench/table/stand-ins.pp'), `${site.root}/manifests/zz_stand_ins.pp`);
  const pathFlags = ['--environmentpath', path.dirname(site.root), '--basemodulepath', linkModules(site, catalog)];
  const server = await startBunraku({ pathFlags, enc: site.enc }, undefined, { name: 'traffic-server' });
  for (const folder of PACKAGED_FOLDERS) fs.mkdirSync(folder, { recursive: true });
  for (const name of FILTER_PROGRAMS) fs.writeFileSync(`/usr/local/sbin/${name}`, '#!/bin/sh\n', { mode: 0o755 });
  if (!fs.existsSync(LOGIN_SHELL)) fs.symlinkSync('sh', LOGIN_SHELL);
  const meter = await startMeter();
  const where = `--server localhost --serverport ${meter.port} --certname ${node}`.split(' ');
  const args = [BUNRAKU[1], 'agent', '--test', ...where, ...stateFlags('traffic-agent')];
  /** Gives what the agent said, unless it had nothing to change. */
  const run = (): Promise<string | undefined> =>
    promisify(execFile)(BUNRAKU[0], args, { maxBuffer: 2 ** 30 }).then(
      () => undefined,
      ({ stdout, stderr }: { stdout: string; stderr: string }) =>
        (stdout + stderr)
          .split('\n')
          .filter((line) => /^(Error|Notice)/.test(line) && !line.includes(': Dependency '))
          .slice(-40)
          .join('\n'),
    );
  try {
    const sizes = [];
    for (let changing = 0; sizes.length < rounds;) {
      const said = await run();
      const kibibytes = meter.take() / 1024;
      progress(`${said === undefined ? 'an unchanged' : 'a converging'} run of ${node}: ${figure(kibibytes)} KiB`);
      if (said === undefined) sizes.push(kibibytes);
      else if (++changing > MAX_RUNS_TO_CONVERGE) throw new Error(`${node} does not converge here:\n${said}`);
    }
    const work = `Traffic of an unchanged run of \`${node}\`, between bunraku's agent and server`;
    return [{ work, unit: 'KiB', ours: median(sizes), theirs: undefined, most: { bar: 100, goal: 20 } }];
  } finally {
    meter.close();
    await server.stop();
  }
}
