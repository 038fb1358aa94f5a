/** A whole run of each side's agent with nothing to change, against its own warm server. */
import fs from 'node:fs';
import path from 'node:path';
import tls from 'node:tls';
import { Agents } from '../support/client.ts';
import { load } from '../support/load.ts';
import { figure, progress } from '../support/markdown.ts';
import type { Options } from '../support/options.ts';
import { BUNRAKU, measure, medianCost, shell, stateFlags, PROJECT, type Cost } from '../support/processes.ts';
import { PORT, startBunraku, startPuppetServer, type RunningServer } from '../support/servers.ts';
import type { Row } from './row.ts';

const NODE = 'agent.example.com';
const MODULES = ['concat', 'inifile', 'stdlib'];
const [FILES, EACH_KIND_OF_PART, EXECS] = [300, 50, 20];
/** Of whole runs that are not counted, since each agent asks some things in its own way. */
const REHEARSAL_MS = 5000;
const [UNCHANGED, CHANGED] = [0, 2];

const manifest = (folder: string): string => `
  File { owner => 'root', group => 'root', mode => '0644' }
  file { ['${folder}', '${folder}/files']: ensure => directory }
  file { '${folder}/facts': content => "\${facts['root_home']} \${facts['package_provider'].upcase} \${facts['is_pe']}\\n" }
  Integer[1, ${FILES}].each |$n| {
    file { "${folder}/files/\${n}.conf": source => "puppet:///modules/site/\${n}.conf" }
  }
  file { '${folder}/lines': ensure => file }
  concat { '${folder}/fragments': }
  Integer[1, ${EACH_KIND_OF_PART}].each |$n| {
    file_line { "line \${n}": path => '${folder}/lines', line => "key\${n}=on", match => "^key\${n}=" }
    ini_setting { "setting \${n}": path => '${folder}/settings.ini', section => "part\${$n % 5}", setting => "key\${n}", value => 'on' }
    concat::fragment { "fragment \${n}": target => '${folder}/fragments', content => "fragment \${n}\\n" }
  }
  Integer[1, ${EXECS}].each |$n| {
    exec { "echo done >${folder}/done-\${n}": path => ['/usr/bin', '/bin'], unless => "grep -qs '' ${folder}/done-\${n}", require => File['${folder}'] }
  }`;

const sourceNames = Array.from({ length: FILES }, (_, index) => `${index + 1}.conf`);

/** Gives the flags that lead a server to it. */
function writeSite(): string[] {
  const root = path.resolve('agent-site/production');
  const debian = shell(path.join(PROJECT, 'scripts/reference/fetch-debian-13')).trim();
  for (const folder of ['manifests', 'modules/site/files']) fs.mkdirSync(`${root}/${folder}`, { recursive: true });
  for (const name of MODULES)
    fs.cpSync(`${debian}/bunraku-conformance/modules/${name}`, `${root}/modules/${name}`, {
      recursive: true,
      dereference: true,
    });
  for (const name of sourceNames) fs.writeFileSync(`${root}/modules/site/files/${name}`, `# ${name}\n`.repeat(100));
  fs.writeFileSync(`${root}/manifests/site.pp`, manifest(path.resolve('agent-files')));
  return ['--environmentpath', path.dirname(root), '--basemodulepath', path.resolve('no-modules')];
}

/** Asks as the node would, for its catalog and about its files. */
async function warmUp(
  server: RunningServer,
  state: string,
  facts: Record<string, unknown>,
  seconds: number,
): Promise<void> {
  const [cert, key] = ['certs', 'private_keys'].map((part) => fs.readFileSync(`${state}/var/ssl/${part}/${NODE}.pem`));
  const agents = new Agents({ facts });
  agents.identities.set(NODE, tls.createSecureContext({ ca: server.authority, cert, key }));
  const query = 'environment=production&links=manage&checksum_type=sha256&source_permissions=ignore';
  progress(`warming up for ${seconds} s`);
  await load(server, [NODE], { seconds }, (node) =>
    agents.connect(node, async (connection) => {
      await agents.askForCatalog(connection, node);
      for (const name of sourceNames)
        await connection.ask('GET', `/puppet/v3/file_metadata/modules/site/${name}?${query}`);
    }),
  );
}

export async function agent({ oursOnly, rounds, warmUpSeconds }: Options): Promise<Row[]> {
  const site = { pathFlags: writeSite(), enc: undefined };
  const factsCommand = [...BUNRAKU, 'facts', '--modulepath', 'agent-site/production/modules', ...stateFlags('own')];
  const facts = JSON.parse(measure(factsCommand).output) as Record<string, unknown>;

  async function costOf(
    program: readonly string[],
    state: string,
    server: RunningServer,
    first: number,
  ): Promise<Cost> {
    const where = `--server localhost --serverport ${PORT} --certname ${NODE}`.split(' ');
    const command = [...program, 'agent', '--test', ...where, ...stateFlags(state)];
    try {
      measure(command, first);
      await warmUp(server, state, facts, warmUpSeconds);
      for (const end = Date.now() + REHEARSAL_MS; Date.now() < end;) measure(command, UNCHANGED);
      const cost = medianCost(rounds, () => measure(command, UNCHANGED));
      progress(`${state}: ${figure(cost.ms)} ms, ${figure(cost.cpuMs)} ms of CPU with its children`);
      return cost;
    } finally {
      await server.stop();
    }
  }

  const ours = await costOf(
    BUNRAKU,
    'our-agent',
    await startBunraku(site, undefined, { name: 'agent-server' }),
    CHANGED,
  );
  // Puppet's first run must change nothing either, which shows that both sides want the same.
  const theirs = oursOnly ? undefined : await costOf(['puppet'], 'their-agent', startPuppetServer(site), UNCHANGED);
  return [
    {
      work: 'A whole `agent` run with nothing to change',
      unit: 'ms',
      ours: ours.ms,
      theirs: theirs?.ms,
      bar: 20,
      goal: 50,
    },
    { work: 'Peak memory of that run', unit: 'MiB', ours: ours.peakMiB, theirs: theirs?.peakMiB, bar: 2, goal: 4 },
  ];
}
