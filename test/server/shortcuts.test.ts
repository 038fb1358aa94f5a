// What our agent and our server leave unsaid to each other, and that it changes no outcome.
import { once } from 'node:events';
import fs from 'node:fs';
import type { ServerResponse } from 'node:http';
import https from 'node:https';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { gunzipSync, gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { Connection } from '../../packages/agent/src/client/connection.ts';
import { scratch, writeFiles } from '../support/scratch.ts';
import { eventually, machine, reportOf, site, startServer, type Server } from '../support/server.ts';

const AUTOSIGN = ['--autosign', 'true'];
const NUMBERS = Array.from({ length: 30 }, (_, index) => index);

interface Exchange {
  path: string;
  sent: string;
  isCompressed: boolean;
  received: string;
}

/** Stands before the server and notes what passes. Where `isPlain` says so, it is a server that knows no shortcuts. */
async function relay(
  server: Server,
  node: ReturnType<typeof machine>,
  isPlain = (_path: string) => false,
  refuse = (response: ServerResponse): unknown => response.writeHead(403).end(),
) {
  const exchanges: Exchange[] = [];
  const as = { cert: node.read('ssl/certs/web.pem'), key: node.read('ssl/private_keys/web.pem') };
  const front = https.createServer(server.administrator, async (request, response) => {
    const [path, body] = [request.url!.split('?')[0]!, await buffer(request)];
    if (isPlain(path) && path.startsWith('/bunraku/')) return void refuse(response);
    const headers = { ...request.headers } as Record<string, string>;
    if (isPlain(path)) for (const name of ['user-agent', 'x-bunraku-held']) delete headers[name];
    const reply = await server.call(request.method!, request.url!, { as, body, headers });
    const isCompressed = headers['content-encoding'] === 'gzip';
    exchanges.push({ path, isCompressed, sent: String(isCompressed ? gunzipSync(body) : body), received: reply.text });
    const kept = Object.entries(reply.headers).filter(([name]) => /^(x-|content-type)/.test(name));
    response.writeHead(reply.status, Object.fromEntries(kept)).end(reply.bytes);
  });
  await once(front.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void front.close());
  return {
    closeSockets: () => front.closeIdleConnections(),
    async run(status: number) {
      exchanges.length = 0;
      expect(await node.test('--serverport', String((front.address() as AddressInfo).port))).toMatchObject({ status });
      return (part: string) => exchanges.filter(({ path }) => path.includes(part));
    },
  };
}

async function converged(more = '', flags: string[] = []) {
  const out = scratch();
  const server = await startServer(
    site({
      'manifests/site.pp': `
        Integer[0, ${NUMBERS.length - 1}].each |$n| {
          file { "${out}/\${n}": source => ["puppet:///modules/m/own-\${n}", "puppet:///modules/m/\${n}"] }
        }
        ${more}`,
      ...Object.fromEntries(NUMBERS.map((number) => [`modules/m/files/${number}`, `content ${number}`])),
      'modules/m/lib/puppet_x/a.rb': '# a',
      'modules/m/lib/puppet_x/b.rb': '# b',
    }),
    [...AUTOSIGN, ...flags],
  );
  const node = machine('web', server);
  expect(await node.test()).toMatchObject({ status: 2 });
  return { out, server, node };
}

const statusesIn = ([report]: Exchange[]) => Object.keys(JSON.parse(report!.sent).resource_statuses);

test('an unchanged run gets no listing and no resources, asks about its files once, and reports briefly', async () => {
  const { out, server, node } = await converged();
  const before = JSON.parse(fs.readFileSync(node.cacheFile, 'utf8'));
  const front = await relay(server, node);
  let seen = await front.run(0);
  expect(seen('file_metadatas/').map(({ received }) => received)).toEqual(['', '']);
  expect(seen('/catalog/')[0]!.received).not.toContain('resources');
  expect(seen('/v1/file_metadata')).toHaveLength(1);
  expect(seen('/v3/file_metadata/')).toEqual([]);
  expect(seen('/report/')[0]!.isCompressed).toBe(true);
  expect(statusesIn(seen('/report/'))).toEqual([]);
  const after = JSON.parse(fs.readFileSync(node.cacheFile, 'utf8'));
  expect(after.resources).toEqual(before.resources);
  expect(after.catalog_uuid).not.toBe(before.catalog_uuid);

  server.deploy({ 'modules/m/files/7': 'newer', 'modules/m/files/own-20': 'own' });
  seen = await front.run(2);
  expect([7, 20].map((name) => fs.readFileSync(`${out}/${name}`, 'utf8'))).toEqual(['newer', 'own']);
  expect(statusesIn(seen('/report/'))).toEqual([`File[${out}/7]`, `File[${out}/20]`]);
});

test('what the agent holds is not taken on trust', async () => {
  const { out, server, node } = await converged();
  const lib = `${node.root}/var/lib/puppet_x`;
  const spoilers = [
    () => fs.writeFileSync(`${lib}/a.rb`, '# x'),
    () => fs.chmodSync(`${lib}/a.rb`, 0o666),
    () => fs.rmSync(`${lib}/a.rb`),
    () => fs.symlinkSync('a.rb', `${lib}/c.rb`),
  ];
  for (const spoil of spoilers) {
    spoil();
    fs.writeFileSync(node.cacheFile, fs.readFileSync(node.cacheFile, 'utf8').replaceAll(`${out}/3`, `${out}/wrong`));
    expect(await node.test()).toMatchObject({ status: 0 });
    expect(fs.readdirSync(lib)).toEqual(['a.rb', 'b.rb']);
    expect([fs.readFileSync(`${lib}/a.rb`, 'utf8'), fs.statSync(`${lib}/a.rb`).mode & 0o777]).toEqual(['# a', 0o644]);
  }
  server.deploy({ 'manifests/more.pp': `file { '${out}/more': content => '' }`, 'modules/m/lib/puppet_x/b.rb': '# 2' });
  await eventually(async () => {
    await node.test();
    expect([fs.existsSync(`${out}/more`), fs.readFileSync(`${lib}/b.rb`, 'utf8')]).toEqual([true, '# 2']);
  });
});

test('a file that the run itself changes on the server is asked about again', async () => {
  const { out, server, node } = await converged();
  const served = `${server.root}/conf/code/environments/production/modules/m/files/20`;
  server.deploy({
    'manifests/step.pp': `File['${out}/10'] -> file { '${served}': content => 'by the run' } -> File['${out}/20']`,
  });
  expect(await node.test()).toMatchObject({ status: 2 });
  expect(fs.readFileSync(`${out}/20`, 'utf8')).toBe('by the run');
});

test('another kind of server behind the same address gets only what Puppet sends', async () => {
  const { server, node } = await converged();
  const front = await relay(server, node, (path) => !/file_metadatas|catalog/.test(path));
  const seen = await front.run(0);
  expect(seen('/v3/file_metadata/')).toHaveLength(2 * NUMBERS.length);
  expect(seen('/report/')[0]!.isCompressed).toBe(false);
  expect(statusesIn(seen('/report/')).length).toBeGreaterThanOrEqual(NUMBERS.length);
});

test('a batch that breaks off, or is answered with nonsense, fails no file', async () => {
  const { server, node } = await converged();
  for (const refuse of [(reply: ServerResponse) => reply.destroy(), (reply: ServerResponse) => reply.end('<html>')]) {
    const seen = await (await relay(server, node, (path) => path.startsWith('/bunraku/'), refuse)).run(0);
    expect(seen('/v3/file_metadata/')).toHaveLength(2 * NUMBERS.length);
  }
});

test('a kept report that has no resources holds up no other', async () => {
  const { server, node } = await converged();
  const outbox = `${node.root}/var/state/unsent_reports`;
  fs.mkdirSync(outbox, { recursive: true });
  fs.writeFileSync(`${outbox}/0000000001-failed.json.gz`, gzipSync(reportOf('web', { resource_statuses: undefined })));
  expect((await (await relay(server, node)).run(0))('/report/')).toHaveLength(2);
  expect(fs.readdirSync(outbox)).toEqual([]);
});

test('a body that cannot be made fails its request, not the process', async () => {
  const { port, root } = await startServer(site());
  const timeouts = { connectTimeoutSeconds: 60, readTimeoutSeconds: 60, maxRetryDelaySeconds: 0 };
  const connection = new Connection(
    { host: 'localhost', port },
    { ca: fs.readFileSync(`${root}/ssl/certs/ca.pem`, 'utf8') },
    { ...timeouts, puppetVersion: '7.34.0', log: () => {} },
  );
  onTestFinished(() => connection.close());
  const content = (): string => 'x'.repeat(2 ** 30);
  const request = { path: '/status/v1/simple', accept: 'text/plain' };
  const sending = connection.request({ ...request, method: 'PUT', body: { type: 'text/plain', content } });
  await expect(sending).rejects.toThrow(RangeError);
  expect(await connection.request(request)).toMatchObject({ status: 200 });
});

test('the size limit holds for a body as it is once unpacked', async () => {
  const server = await startServer(site());
  const body = gzipSync(JSON.stringify({ paths: [], padding: ' '.repeat(2 ** 20) }));
  const options = { as: server.administrator, body, headers: { 'Content-Encoding': 'gzip' } };
  expect((await server.call('POST', '/bunraku/v1/file_metadata?environment=production', options)).status).toBe(413);
});

test('a report on a new connection is still brief', async () => {
  const gate = scratch({ open: '' });
  const wait = `touch ${gate}/waiting; until test -e ${gate}/open; do sleep 0.05; done`;
  const { server, node } = await converged(`exec { '/bin/false': unless => '${wait}', provider => shell }`);
  for (const name of ['open', 'waiting']) fs.rmSync(`${gate}/${name}`);
  const front = await relay(server, node);
  const running = front.run(0);
  await eventually(() => expect(fs.existsSync(`${gate}/waiting`)).toBe(true));
  front.closeSockets();
  writeFiles(gate, { open: '' });
  const seen = await running;
  expect(statusesIn(seen('/report/'))).toEqual([]);
});

test('a site with a report processor gets whole reports', async () => {
  const { server, node } = await converged('', ['--reports', 'store,log']);
  const seen = await (await relay(server, node)).run(0);
  expect(statusesIn(seen('/report/')).length).toBeGreaterThanOrEqual(NUMBERS.length);
});
