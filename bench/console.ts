/** How long each page of the console takes, over HTTPS, with a large fleet in SQLite. */
import { once } from 'node:events';
import fs from 'node:fs';
import type { IncomingMessage } from 'node:http';
import https from 'node:https';
import { text } from 'node:stream/consumers';
import { fillStore, nameOf } from './console/fleet.ts';
import { figure, printMachine, printTable } from './support/markdown.ts';
import type { Options } from './support/options.ts';
import { median } from './support/processes.ts';
import { OUR_STORE, PORT, startBunraku } from './support/servers.ts';

const BAR_MS = 200;
const REPEATS = 5;

const asking = (path: string, query: Record<string, string>): string =>
  `${path}?${new URLSearchParams(query).toString()}`;

const pagesOf = (nodes: number, report: string, exported: string): Record<string, string> => ({
  Nodes: '',
  'Nodes, the last page': `?page=${Math.ceil(nodes / 50)}`,
  'Nodes by name': '?q=NODE-1',
  'Nodes by a fact': asking('', { q: 'os.family=debian' }),
  'Nodes by a fact that each has to itself': asking('', { q: 'networking.ip=10.0.0.7' }),
  'Nodes by a class': asking('', { q: 'class:base::part1' }),
  'Nodes by a resource': asking('', { q: "File['/etc/motd']" }),
  'Nodes by PQL': asking('', { q: 'facts.site = "north" and facts.os.family = "Debian"' }),
  'Nodes with two facts as columns': '?columns=site,networking.ip',
  "A node's runs": `nodes/${nameOf(0)}`,
  "A node's facts": `nodes/${nameOf(0)}/facts`,
  "A node's classes": `nodes/${nameOf(0)}/classification`,
  "A node's catalog": `nodes/${nameOf(0)}/catalog`,
  'A resource': asking(`nodes/${nameOf(0)}/resource`, { ref: 'File[/etc/motd]' }),
  'A report': `reports/${report}`,
  Changes: 'changes',
  'The nodes of a change': asking('changes/success', {
    type: 'File',
    title: '/etc/Base::Part0/0.conf',
    property: 'content',
  }),
  Facts: 'facts',
  'The values of a fact': 'facts/os.family',
  'The values of a fact that each has to itself': 'facts/networking.ip',
  Classes: 'classes',
  Resources: 'resources',
  'Resources by title': 'resources?q=SSL',
  Exports: 'exports',
  Collectors: `exports/${exported}`,
  'A query': asking('query', { q: 'inventory[certname, facts.site] { facts.os.family = "Debian" }' }),
  Deploys: 'deploys',
  Versions: 'deploys/production',
  'A rollout of all nodes': 'rollouts/1',
});

/** Of all of a process's threads, and of its children's, since those answer queries. */
function cpuMs(pid: string): number {
  const [userTicks, systemTicks] = fs.readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1]!.split(' ').slice(13);
  const ofEndedChildren = 10 * (Number(userTicks) + Number(systemTicks));
  return fs.readdirSync(`/proc/${pid}/task`).reduce((sum, task) => {
    const read = (name: string): string => fs.readFileSync(`/proc/${pid}/task/${task}/${name}`, 'utf8');
    const children = read('children').match(/\d+/g)?.map(cpuMs) ?? [];
    return children.reduce((a, b) => a + b, sum + Number.parseInt(read('schedstat')) / 1e6);
  }, ofEndedChildren);
}

export async function consolePages({ fleet, profile }: Options): Promise<boolean> {
  printMachine();
  if (!fs.existsSync(OUR_STORE)) await fillStore(OUR_STORE, fleet);
  const server = await startBunraku({ pathFlags: [], enc: undefined }, profile);
  const [cert, key] = ['certs', 'private_keys'].map((folder) =>
    fs.readFileSync(`server/var/ssl/${folder}/localhost.pem`),
  );
  const agent = new https.Agent({ keepAlive: true, ca: server.authority, cert, key });
  async function get(path: string): Promise<string> {
    const request = https.get({
      host: '127.0.0.1',
      servername: 'localhost',
      port: PORT,
      path: `/console/${path}`,
      agent,
    });
    const [response] = (await once(request, 'response')) as [IncomingMessage];
    const body = await text(response);
    if (response.statusCode !== 200) throw new Error(`/console/${path} gave ${response.statusCode}: ${body}`);
    return body;
  }
  const first = async (path: string): Promise<Record<string, string>> =>
    (JSON.parse(await get(`${path}?format=json`)) as { rows: Record<string, string>[] }).rows[0]!;
  try {
    const pages = pagesOf(fleet, (await first('')).latestReport!, (await first('exports')).id!);
    const rows: [string, number, number, number][] = [];
    for (const [name, path] of Object.entries(pages)) {
      const [waits, costs]: [number[], number[]] = [[], []];
      for (let round = 0; round <= REPEATS; round++) {
        const [cpu, start] = [cpuMs(String(server.pid)), performance.now()];
        const body = await get(path);
        waits.push(performance.now() - start);
        costs.push(cpuMs(String(server.pid)) - cpu);
        if (/No \w+ matches|Nothing matches/.test(body)) throw new Error(`/console/${path} found nothing`);
      }
      rows.push([name, median(waits.slice(1)), median(costs.slice(1)), costs[0]!]);
    }
    printTable(
      [
        `With ${figure(fleet)} nodes`,
        `Answer, median of ${REPEATS}`,
        "The server's CPU time",
        'CPU at the first visit',
      ],
      rows.map(([name, ...figures]) => [name, ...figures.map((ms) => `${figure(ms)} ms`)]),
    );
    return rows.every(([, wait]) => wait <= BAR_MS);
  } finally {
    agent.destroy();
    await server.stop();
  }
}
