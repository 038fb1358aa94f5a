/** Servers, agents that run as services, and a control repository whose code gives each node a service of its own. */
import fs from 'node:fs';
import path from 'node:path';
import { expect, vi } from 'vitest';
import { bunraku, stateFlags } from '../support/cli.ts';
import { repositoryIn } from '../support/code-hosts.ts';
import { scratch } from '../support/scratch.ts';
import { background, machine, startServer } from '../support/server.ts';
import { treeOf } from '../support/tree.ts';

export const patiently = <T>(check: () => T | Promise<T>) => vi.waitFor(check, { timeout: 900_000, interval: 100 });

/** The service is a copy of its configuration. It does not start on a bad one, nor while the gate is shut. */
const START = `#!/bin/sh
while [ -e "$1/../gate" ]; do touch "$1/../at-gate"; sleep 0.1; done
grep -q '^listen' "$1/app.conf" && cp "$1/app.conf" "$1/running"`;

const manifest = (out: string, configuration: string, more: string) => `
  $home = "${out}/\${trusted[certname]}"
  file { $home: ensure => directory }
  if $trusted[certname] =~ /^web/ {
    file { "\${home}/app.conf": content => "${configuration} on \${trusted[certname]}\\n" }
    ~> service { 'app':
      ensure   => running,
      provider => base,
      start    => "${out}/start \${home}",
      stop     => "/bin/rm \${home}/running",
      status   => "/usr/bin/test -e \${home}/running",
    }
    -> file { "\${home}/page": source => 'puppet:///modules/app/page' }
    ${more}
  }`;

/** With `database` there are two servers, which share nothing else. */
export async function rig(names: string[], database?: string) {
  const out = scratch({ start: START });
  fs.chmodSync(path.join(out, 'start'), 0o755);
  const control = repositoryIn(path.join(scratch(), 'control'));
  const commit = (configuration: string, more = '') =>
    control.commit({
      'manifests/site.pp': manifest(out, configuration, more),
      'modules/app/files/page': configuration,
    });
  const roots = database ? [scratch(), scratch()] : [scratch()];
  const common = ['--autosign', 'true', '--workers', '1', ...(database ? ['--database', database] : [])];
  const flags = [...stateFlags(roots[0]), '--certname', 'localhost', ...common];
  const command = (...args: string[]) => bunraku([...args, ...flags]);
  commit('listen 80');
  expect(await command('deploy', '--source', control.url)).toMatchObject({ status: 0, stderr: '' });
  const servers = await Promise.all(roots.map((root) => startServer(root, common)));

  const agents = names.map((name, at) => {
    const own = machine(name, servers[0]);
    const list = servers.map((_, turn) => `localhost:${servers[(at + turn) % servers.length].port}`);
    const more = ['--server_list', list.join(','), '--no-daemonize', '--no-splay', '--runinterval', '1d'];
    return { ...own, name, service: background(['agent', ...own.flags, ...more]) };
  });
  for (const { service } of agents)
    await patiently(() => expect(service.lines.join('\n')).toContain('Applied catalog'));
  const nodes = async () => JSON.parse((await command('node', 'list', '--render-as', 'json')).stdout);
  expect((await command('run', '--wait', '120', ...names)).stdout).toContain(`${names.length} unchanged`);

  return {
    out,
    servers,
    agents,
    control,
    commit,
    command,
    nodes,
    trees: () => Object.fromEntries(names.map((name) => [name, treeOf(path.join(out, name))])),
    running: (name: string) => fs.readFileSync(path.join(out, name, 'running'), 'utf8'),
    live: () => path.basename(fs.readlinkSync(path.join(roots[0], 'conf/code/environments/production'))),
    rollOut: (...more: string[]) => background(['rollout', 'production', '--yes', '--wait', '120', ...more, ...flags]),
    /** Runs `meanwhile` once a node is half-way through restarting its service. */
    async midStage<T>(begin: () => T, meanwhile: (begun: T) => Promise<unknown>) {
      fs.writeFileSync(path.join(out, 'gate'), '');
      const begun = begin();
      await patiently(() => fs.rmSync(path.join(out, 'at-gate')));
      await meanwhile(begun);
      for (const name of ['gate', 'at-gate']) fs.rmSync(path.join(out, name), { force: true });
      return begun;
    },
    async restart(at: number) {
      servers[at] = await startServer(roots[at], common, servers[at].port);
    },
  };
}

export type Rig = Awaited<ReturnType<typeof rig>>;

const linesWith = ({ service }: Rig['agents'][number], text: string) =>
  service.lines.filter((line) => line.includes(text));

/** Kills the first server in mid-stage. A sole one is started again, but only once a report has failed to reach it. */
async function rollOutDespiteKill(site: Rig) {
  const unsent = () => site.agents.flatMap((agent) => linesWith(agent, 'Could not send report')).length;
  const before = unsent();
  const rollout = await site.midStage(site.rollOut, () => site.servers[0].stop('SIGKILL'));
  if (site.servers.length === 1) {
    await patiently(() => expect(unsent()).toBeGreaterThan(before));
    await site.restart(0);
  }
  const status = await rollout.exited;
  if (site.servers.length > 1) await site.restart(0);
  return { status, output: rollout.lines.join('\n') };
}

export async function expectBadCommitUndone(site: Rig, { kills }: { kills: boolean }) {
  const [trees, live] = [site.trees(), site.live()];
  const seen = site.agents.map(({ service }) => service.lines.length);
  site.commit('broken', `file { "\${home}/extra": content => 'new' }`);
  const { status, output } = await rollOut(site, kills);
  expect(status, output).toBe(1);
  expect(output).toMatch(/Turning back: web\d+: Service\[app\]: /);
  expect(output).toContain('1 node rolled back');
  expect(output).not.toContain('Not undone');
  expect(site.trees()).toEqual(trees);
  const disturbed = site.agents.filter(({ service }, at) => service.lines.length > seen[at]);
  expect(disturbed.map((agent) => linesWith(agent, '/extra]/ensure').length > 0)).toEqual([true]);
  expect(disturbed[0].read(`var/client_data/catalog/${disturbed[0].name}.json`)).not.toContain('broken');
  expect(site.live()).toBe(live);
  for (const node of await site.nodes()) expect(node).toMatchObject({ state: 'unchanged', version: live, held: 0 });
}

export async function expectGoodCommitEverywhere(site: Rig, configuration: string, { kills }: { kills: boolean }) {
  const live = site.live();
  site.commit(configuration);
  const { status, output } = await rollOut(site, kills);
  expect(status, output).toBe(0);
  for (const { name } of site.agents.filter((agent) => agent.name.startsWith('web'))) {
    expect(site.running(name)).toBe(`${configuration} on ${name}\n`);
    expect(fs.readFileSync(path.join(site.out, name, 'page'), 'utf8')).toBe(configuration);
  }
  expect(site.live()).not.toBe(live);
}

async function rollOut(site: Rig, kills: boolean) {
  if (kills) return rollOutDespiteKill(site);
  const { exited, lines } = site.rollOut();
  return { status: await exited, output: lines.join('\n') };
}
