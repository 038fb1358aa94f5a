import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import net from 'node:net';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Refused } from '../../packages/agent/src/client/connection.ts';
import { MAX_UNSENT_REPORTS, Outbox } from '../../packages/agent/src/client/outbox.ts';
import { proxyFor } from '../../packages/proxy/src/index.ts';
import { bunraku } from '../support/cli.ts';
import { scratch, writeFiles } from '../support/scratch.ts';
import { background, eventually, machine, reportOf, site, startServer } from '../support/server.ts';

const AUTOSIGN = ['--autosign', 'true'];

test('a report that cannot be sent goes with the next one', async () => {
  const root = site();
  const first = await startServer(root, AUTOSIGN);
  const node = machine('web', first);
  await node.test();
  await first.stop();
  expect((await node.once()).output).toContain('Could not send report');
  const second = await startServer(root, AUTOSIGN, first.port);
  await node.test();
  await second.stop();
  expect(
    second
      .log()
      .filter(({ path }) => path?.includes('/report/web'))
      .map(({ status }) => status),
  ).toEqual([200, 200]);
  expect(fs.readdirSync(`${node.root}/var/state/unsent_reports`)).toEqual([]);
});

test('unsent reports go in order and within a bound, and a bad one holds up no other', async () => {
  const folder = scratch();
  const outbox = new Outbox(folder, () => {});
  const report = (host: string, status = 'unchanged') => JSON.parse(reportOf(host, { status }));
  const names = Array.from({ length: MAX_UNSENT_REPORTS }, (_, at) => `quiet${at}`);
  for (const next of [report('changed', 'changed'), report('refused', 'failed'), ...names.map((name) => report(name))])
    outbox.keep(next);
  writeFiles(folder, { '0000000000-failed.json.gz': 'damaged' });
  const sent: string[] = [];
  await outbox.deliver(report('last'), async ({ host }) => {
    if (host === 'refused') throw new Refused(413, 'too large');
    sent.push(host);
  });
  expect(sent).toEqual(['changed', ...names.slice(2), 'last']);
  expect(fs.readdirSync(folder)).toEqual([]);
});

test('a fault of this machine never brings back the old catalog', async () => {
  const server = await startServer(site({ 'manifests/site.pp': "notify { 'old': }" }), AUTOSIGN);
  const node = machine('web', server);
  await node.test();
  server.deploy({ 'manifests/site.pp': "notify { 'new': }" });
  const plugins = await node.once('--libdir', `${node.cacheFile}/lib`);
  expect(plugins).toMatchObject({ status: 1, output: expect.not.stringContaining('Notify[old]') });

  // A folder where the new cache would be staged makes the write fail, as a full disk does.
  fs.mkdirSync(node.cacheFile.replace('web.json', '.web.json.bunraku-new'));
  await eventually(async () =>
    expect((await node.once()).output).toMatch(/Notify\[new\].*Could not keep the catalog/s),
  );
  expect(fs.existsSync(node.cacheFile)).toBe(false);
});

test('waitforlock waits for the run in progress', async () => {
  const out = scratch({ hold: '' });
  const manifest = `exec { 'touch ${out}/held; while [ -e ${out}/hold ]; do sleep 0.1; done': provider => shell }`;
  const node = machine('web', await startServer(site({ 'manifests/site.pp': manifest }), AUTOSIGN));
  const first = node.test();
  await eventually(() => fs.accessSync(`${out}/held`));
  expect(await node.test('--waitforlock', '1', '--maxwaitforlock', '0')).toMatchObject({ status: 1 });
  const second = background(['agent', ...node.flags, '--test', '--waitforlock', '1']);
  await eventually(() => expect(second.lines.join()).toContain('trying again'));
  fs.rmSync(`${out}/hold`);
  expect([(await first).status, await second.exited]).toEqual([2, 2]);
});

test.each([
  ['names the service, the run goes on', '$(cat PIDFILE) PIDFILE', true],
  ['waits for the service for another reason, the run stops', '$(cat PIDFILE) other.target', false],
])('when a command of the run %s, and the service does not wait for it', async (_, words, goesOn) => {
  // Like the real one, it returns once the service has ended.
  const out = scratch({ systemctl: '#!/bin/sh\nkill $1\nwhile [ -e /proc/$1 ]; do sleep 0.1; done\n' });
  const pidfile = `${out}/agent.pid`;
  const manifest = `exec { '${out}/systemctl ${words.replaceAll('PIDFILE', pidfile)}': } -> file { '${out}/later': content => '' }`;
  const server = await startServer(site({ 'manifests/site.pp': manifest }), AUTOSIGN);
  const service = background(['agent', ...machine('web', server).flags, '--no-daemonize', '--pidfile', pidfile]);
  expect(await service.exited).toBe(0);
  expect(fs.existsSync(`${out}/later`)).toBe(goesOn);
  await eventually(() => expect(server.log().some(({ path }) => path?.includes('/report/'))).toBe(true));
});

test('the server and HTTP sources are reached through the proxy', async () => {
  const out = scratch();
  const seen = new Set<string>();
  const note = ({ method, url, headers }: http.IncomingMessage) =>
    seen.add(`${method} ${url} ${atob(headers['proxy-authorization']?.slice(6) ?? '')}`);
  const server = await startServer(
    site({ 'manifests/site.pp': `file { '${out}/a': source => 'http://localhost:1/a' }` }),
    AUTOSIGN,
  );
  const proxy = http.createServer((request, response) => (note(request), response.end('proxied')));
  proxy.on('connect', (request, socket) => {
    note(request);
    if (!request.headers['proxy-authorization']) return void socket.end('HTTP/1.1 407 Who are you\r\n\r\n');
    const onward = net.connect(server.port, '127.0.0.1', () => socket.write('HTTP/1.1 200 OK\r\n\r\n'));
    socket
      .on('error', () => {})
      .pipe(onward.on('error', () => {}))
      .pipe(socket);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close());
  const { port } = proxy.address() as net.AddressInfo;
  const node = machine('web', server);
  const run = (env: object, ...flags: string[]) =>
    bunraku(['agent', ...node.flags, '--test', '--no_proxy', 'none', ...flags], {
      env: { PATH: process.env.PATH, ...env },
    });

  const settings = ['--http_proxy_host', '127.0.0.1', '--http_proxy_port', String(port)];
  expect(await run({}, ...settings)).toMatchObject({ status: 1, stderr: expect.stringContaining('answered 407') });
  expect(await run({}, ...settings, '--http_proxy_user', 'me', '--http_proxy_password', 'a%23b')).toMatchObject({
    status: 2,
  });
  expect(fs.readFileSync(`${out}/a`, 'utf8')).toBe('proxied');
  expect(await run({ http_proxy: `http://you:c@127.0.0.1:${port}` })).toMatchObject({ status: 0 });
  expect([...seen]).toEqual(
    expect.arrayContaining([
      `CONNECT localhost:${server.port} me:a#b`,
      'GET http://localhost:1/a me:a#b',
      `CONNECT localhost:${server.port} you:c`,
    ]),
  );
});

test.each([
  ['localhost, .example.com', 'puppet.example.com', true],
  ['*.example.com:8140', 'puppet.example.com', true],
  ['example.com:443', 'puppet.example.com', false],
  ['example.com,', 'exampleXcom', false],
  ['::1', '::1', true],
])('no_proxy = %s, for %s', (exceptions, host, isDirect) => {
  for (const name of ['no_proxy', 'NO_PROXY']) vi.stubEnv(name, undefined);
  onTestFinished(() => void vi.unstubAllEnvs());
  const settings = { host: 'proxy', port: 3128, user: undefined, password: undefined, exceptions };
  expect(proxyFor(host, 8140, settings) === undefined).toBe(isDirect);
});
