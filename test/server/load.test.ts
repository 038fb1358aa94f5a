import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createSecureContext } from 'node:tls';
import { expect, test } from 'vitest';
import { describeNeeding } from '../support/needs.ts';
import { writeFiles } from '../support/scratch.ts';
import { eventually, site, startServer, titles, type Server } from '../support/server.ts';

const metric = async (server: Server, name: string) => {
  const { text } = await server.call('GET', '/metrics', { as: server.administrator });
  return Number(
    text
      .split('\n')
      .find((line) => line.startsWith(`${name} `))
      ?.split(' ')[1],
  );
};

/** A server whose classifier holds every request until `release`. */
async function heldServer(flags: string[]) {
  const root = site({ 'manifests/site.pp': 'notify { $trusted[certname]: }' });
  const script = `#!/bin/sh\ntouch ${root}/held\nwhile [ -e ${root}/held ] && [ ! -e ${root}/go ]; do sleep 0.1; done\necho 'classes: []'\n`;
  writeFiles(root, { enc: script });
  const server = await startServer(root, ['--enc', `${root}/enc`, '--enc_timeout', '0', '--workers', '1', ...flags]);
  return {
    server,
    held: () => eventually(() => expect(fs.existsSync(`${root}/held`)).toBe(true)),
    release: () => writeFiles(root, { go: '' }),
  };
}

test('past the queue, agents that can retry are turned away and older ones wait', async () => {
  const { server, release } = await heldServer(['--max_queued_requests', '1']);
  const ask = (version: string) =>
    server.catalog('localhost', { as: server.administrator, headers: { 'X-Puppet-Version': version } });
  const waiting = [ask('7.34.0'), ask('7.34.0')];
  await eventually(async () => expect(await metric(server, 'bunraku_queued_requests')).toBe(1));
  for (const version of ['7.26.0', '8.2.0', '9.0.0']) {
    expect(await ask(version)).toMatchObject({
      status: 503,
      headers: { 'retry-after': expect.stringMatching(/^\d+$/) },
    });
  }
  waiting.push(...['7.23.0', '7.25.0', '8.1.0', '6.28.0'].map(ask));
  await eventually(async () => expect(await metric(server, 'bunraku_queued_requests')).toBe(5));
  release();
  for (const response of await Promise.all(waiting)) expect(titles(response.json, 'Notify')).toEqual(['localhost']);
});

test('1,000 clients that arrive at once each get their own catalog in the end', { timeout: 900_000 }, async () => {
  const manifest = 'notify { "${trusted[certname]} ${facts[number]}": }';
  const server = await startServer(site({ 'manifests/site.pp': manifest }), ['--max_queued_requests', '50']);
  const names = Array.from({ length: 1000 }, (_, number) => `node-${number}`);
  // Made beforehand, or the first clients would sit silent on their connections until the last was ready.
  const ca = fs.readFileSync(`${server.root}/ssl/certs/ca.pem`);
  const identities = (await server.generate(...names)).map((identity) => ({
    secureContext: createSecureContext({ ca, ...identity }),
  }));

  const received = await Promise.all(
    names.map(async (name, number) => {
      const canRetry = number % 2 === 0;
      const headers = { 'X-Puppet-Version': canRetry ? '8.10.0' : '7.23.0' };
      for (;;) {
        const response = await server.catalog(name, { as: identities[number], facts: { number }, headers });
        if (response.status !== 503 || !canRetry)
          return `${response.json.name}: ${titles(response.json, 'Notify').join()}`;
        await sleep(Number(response.headers['retry-after']) * 1000);
      }
    }),
  );
  expect(received).toEqual(names.map((name, number) => `${name}: ${name} ${number}`));
  expect(await metric(server, 'bunraku_compile_seconds_count{outcome="success"}')).toBe(1000);
});

test('SIGTERM refuses new connections, answers the requests in hand and exits 0', async () => {
  const { server, held, release } = await heldServer([]);
  const pending = server.catalog('localhost', { as: server.administrator });
  await held();
  const stopped = server.stop('SIGTERM');
  await eventually(() => expect(server.call('GET', '/status/v1/simple')).rejects.toThrow('ECONNREFUSED'));
  release();
  expect(titles((await pending).json, 'Notify')).toEqual(['localhost']);
  expect(await stopped).toBe(0);
});

test('deployed code takes effect without a restart, and a broken deployment can be mended', async () => {
  const server = await startServer(site({ 'manifests/site.pp': "notify { 'one': }" }));
  const ask = async () => (await server.catalog('localhost', { as: server.administrator })).json;
  expect(titles(await ask(), 'Notify')).toEqual(['one']);
  server.deploy({ 'manifests/site.pp': 'include fresh' });
  await eventually(async () =>
    expect((await ask()).message).toMatch(/^Server Error: .*site\.pp:1:.*fresh.* on node localhost$/),
  );
  server.deploy({ 'modules/fresh/manifests/init.pp': "class fresh { notify { 'two': } }" });
  await eventually(async () => expect(titles(await ask(), 'Notify')).toEqual(['two']));
});

test('a compile that takes too much memory is ended alone', async () => {
  const manifest = `
    if $facts[greedy] {
      $block = Array(Integer[1, 1000000])
      $kept = Array(Integer[1, 100000]).map |$n| { $block + [$n] }
    }
    notify { 'fine': }`;
  const server = await startServer(site({ 'manifests/site.pp': manifest }), [
    '--workers',
    '2',
    '--compile_memory',
    '128',
  ]);
  const ask = (greedy: boolean) => server.catalog('localhost', { as: server.administrator, facts: { greedy } });
  const [greedy, modest] = await Promise.all([ask(true), ask(false)]);
  expect(greedy).toMatchObject({ status: 500, text: expect.stringContaining('more than 128 MiB') });
  for (const response of [modest, await ask(false)]) expect(titles(response.json, 'Notify')).toEqual(['fine']);
  expect(await metric(server, 'bunraku_ended_compiles_total{reason="compile-memory"}')).toBe(1);
});

test('a compile that runs too long is ended alone, even where the compiler cannot interrupt it', async () => {
  const manifest = `if $facts[text] =~ /^(a+)+$/ { } notify { 'fine': }`;
  const server = await startServer(site({ 'manifests/site.pp': manifest }), [
    '--workers',
    '1',
    '--compile_timeout',
    '5',
  ]);
  const ask = (text: string) => server.catalog('localhost', { as: server.administrator, facts: { text } });
  expect(await ask(`${'a'.repeat(60)}!`)).toMatchObject({
    status: 500,
    text: expect.stringContaining('compile_timeout'),
  });
  // A loaded machine may pass the limit on a first compile, too.
  await eventually(async () => expect(titles((await ask('a')).json, 'Notify')).toEqual(['fine']));
});

describeNeeding(['ruby'], "a worker's Ruby child", () => {
  const isRunning = (pid: string) =>
    fs.existsSync(`/proc/${pid}`) && !/^State:\s+Z/m.test(fs.readFileSync(`/proc/${pid}/status`, 'utf8'));

  test.each([
    ['time', 'sleep', ['--compile_timeout', '8'], /time|seconds/],
    ['memory', '$kept = "x" * 300_000_000; sleep', ['--compile_memory', '200'], /more than 200 MiB/],
  ])('is ended with a compile that passes the limit on %s', async (_limit, code, flags, message) => {
    const root = site();
    const pidFile = path.join(root, 'pid');
    const server = await startServer(root, flags);
    server.deploy({ 'manifests/site.pp': `inline_template('<% File.write("${pidFile}", Process.pid); ${code} %>')` });
    const ask = () => server.catalog('localhost', { as: server.administrator });
    // On a loaded machine the time may be up before Ruby has started.
    do expect(await ask()).toMatchObject({ status: 500, text: expect.stringMatching(message) });
    while (!fs.statSync(pidFile, { throwIfNoEntry: false })?.size);
    await eventually(() => expect(isRunning(fs.readFileSync(pidFile, 'utf8'))).toBe(false));

    server.deploy({ 'manifests/site.pp': "notify { inline_template('<%= 6 * 7 %>'): }" });
    await eventually(async () => expect(titles((await ask()).json, 'Notify')).toEqual(['42']));
  });
});

test('logs are JSON lines that name the caller and hold no facts', async () => {
  const server = await startServer(site({ 'manifests/site.pp': "notice('from the manifest')" }));
  await server.catalog('localhost', { as: server.administrator, facts: { token: 'hunter2' } });
  expect(await metric(server, 'bunraku_compile_seconds_count{outcome="success"}')).toBe(1);
  await server.stop();
  expect(server.lines.map((line) => JSON.parse(line))).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ msg: 'from the manifest', node: 'localhost' }),
      expect.objectContaining({
        msg: 'request',
        path: '/puppet/v3/catalog/localhost',
        status: 200,
        caller: 'localhost',
      }),
    ]),
  );
  expect(server.lines.join()).not.toContain('hunter2');
});
