import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import https from 'node:https';
import type { IncomingMessage } from 'node:http';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import tls from 'node:tls';
import { promisify } from 'node:util';
import { ORDERS_PATH } from '../packages/catalog/src/index.ts';
import { createCertificateRequest } from '../packages/pki/src/certificate-request.ts';
import { generatePrivateKey, privateKeyToPem } from '../packages/pki/src/index.ts';
import { Connection } from './support/client.ts';
import { figure, printMachine, printTable, progress } from './support/markdown.ts';
import { BUNRAKU, median, stateFlags, treeUsage } from './support/processes.ts';
import { PORT, startBunraku, type RunningServer } from './support/servers.ts';

const WAITING_AGENTS = 5000;
const CONNECTING_AT_ONCE = 20;
const RUNS = 5;
const BARS = { ms: 1000, MiB: 150 };

async function forEachAtOnce(count: number, work: (at: number) => Promise<void>): Promise<void> {
  let next = 0;
  const lane = async (): Promise<void> => {
    while (next < count) await work(next++);
  };
  await Promise.all(Array.from({ length: CONNECTING_AT_ONCE }, lane));
}

/** Each has a certificate of its own. They share a key, which the server cannot tell. */
async function enrolMany(ca: string): Promise<{ cert: string[]; key: string }> {
  const key = await generatePrivateKey({ type: 'ec' });
  const stranger = new Connection(tls.createSecureContext({ ca }));
  const cert: string[] = [];
  await forEachAtOnce(WAITING_AGENTS, async (at) => {
    const request = await createCertificateRequest(key, {
      certname: `n${at}`,
      alternativeNames: [],
      csrAttributes: 'none',
    });
    await stranger.ask('PUT', `/puppet-ca/v1/certificate_request/n${at}`, request, 'text/plain');
    cert[at] = (await stranger.ask('GET', `/puppet-ca/v1/certificate/n${at}`)).text();
  });
  stranger.close();
  return { cert, key: privateKeyToPem(key) };
}

/** As an agent's service does: it tells its condition, and then waits on the same connection. */
async function keepWaiting(name: string, identity: tls.SecureContextOptions): Promise<void> {
  const agent = new https.Agent({ secureContext: tls.createSecureContext(identity), keepAlive: true, maxSockets: 1 });
  const ask = async (method: string, body?: string): Promise<IncomingMessage> => {
    const request = https.request({
      host: '127.0.0.1',
      servername: 'localhost',
      port: PORT,
      path: `${ORDERS_PATH}/${name}`,
      method,
      agent,
    });
    return ((await once(request.on('error', () => {}).end(body), 'response')) as [IncomingMessage])[0];
  };
  await text(await ask('POST', JSON.stringify({ listens: true })));
  const wait = await ask('GET');
  if (wait.statusCode !== 200) throw new Error(`The server answered a wait with ${wait.statusCode}`);
  wait
    .on('error', () => {})
    .resume()
    .once('close', () => void keepWaiting(name, identity).catch(() => {}));
}

async function waitingAt({ authority: ca }: RunningServer): Promise<number> {
  const [cert, key] = ['certs', 'private_keys'].map((folder) =>
    fs.readFileSync(`server/var/ssl/${folder}/localhost.pem`),
  );
  const connection = new Connection(tls.createSecureContext({ ca, cert, key }));
  const metrics = (await connection.ask('GET', '/metrics')).text();
  connection.close();
  return Number(/^bunraku_waiting_agents (\d+)/m.exec(metrics)?.[1]);
}

/** From starting the command until the time that the report gives as the start of the run, and until the command ends. */
async function msToStart(): Promise<{ begun: number; ended: number }> {
  const startedAt = Date.now();
  await promisify(execFile)(BUNRAKU[0], [BUNRAKU[1], 'run', 'idle', ...stateFlags('server')]);
  const report = fs.readFileSync('agent/var/state/last_run_report.yaml', 'utf8');
  return { begun: Date.parse(/^time: "(.*)"/m.exec(report)![1]!) - startedAt, ended: Date.now() - startedAt };
}

export async function orders(): Promise<boolean> {
  printMachine();
  fs.mkdirSync('code/production/manifests', { recursive: true });
  const site = { pathFlags: ['--environmentpath', path.resolve('code')], enc: undefined };
  const start = (): Promise<RunningServer> => startBunraku(site, undefined, { more: ['--key_type', 'ec'] });
  progress(`enrolling ${WAITING_AGENTS} nodes`);
  const enrolling = await start();
  const { cert, key } = await enrolMany(enrolling.authority);
  // So that no memory which enrolment has freed is there to be used again.
  await enrolling.stop();
  const server = await start();

  const flags = [...stateFlags('agent'), ...'--certname idle --server localhost --no-daemonize --no-splay'.split(' ')];
  const agent = spawn(BUNRAKU[0], [BUNRAKU[1], 'agent', ...flags], { stdio: 'ignore' });
  while ((await waitingAt(server)) < 1 || !fs.existsSync('agent/var/state/last_run_report.yaml')) await sleep(500);
  const before = treeUsage(server.pid).residentMiB;
  progress('connecting them');
  await forEachAtOnce(WAITING_AGENTS, (at) => keepWaiting(`n${at}`, { ca: server.authority, cert: cert[at], key }));
  while ((await waitingAt(server)) <= WAITING_AGENTS) await sleep(500);
  const added = treeUsage(server.pid).residentMiB - before;

  const times = [];
  for (let run = 0; run < RUNS; run++) times.push(await msToStart());
  agent.kill();
  await server.stop();
  const begun = median(times.map((time) => time.begun));
  printTable(
    ['Work', 'bunraku', 'Bar'],
    [
      [
        `${WAITING_AGENTS} waiting agents add to the server's ${figure(before)} MiB`,
        `${figure(added)} MiB`,
        `${BARS.MiB} MiB`,
      ],
      ["Among them, from typing `run` to the start of an idle agent's run", `${figure(begun)} ms`, `${BARS.ms} ms`],
      ['The same, to the end of the command', `${figure(median(times.map((time) => time.ended)))} ms`, ''],
    ],
  );
  return added < BARS.MiB && begun < BARS.ms;
}
