import fs from 'node:fs';
import { expect, test } from 'vitest';
import { openStore } from '../../packages/store/src/index.ts';
import { publish, resource } from '../../packages/store/test/support/fixtures.ts';
import { scratch } from '../support/scratch.ts';
import { eventually, machine, site, startServer, titles } from '../support/server.ts';

test('a gateway applies the rule that an inner node exports; the inner node does not, despite its plain collector', async () => {
  const rule = `${scratch()}/rule`;
  const manifest = `
    node inner {
      @@file { '${rule}': content => "allow \${trusted[certname]}", tag => 'firewall' }
      File <| |>
    }
    node gateway { File <<| tag == 'firewall' |>> }`;
  const server = await startServer(site({ 'manifests/site.pp': manifest }), ['--autosign', 'true']);
  const inner = machine('inner', server);
  expect((await inner.test()).status).toBe(0);
  expect(fs.existsSync(rule)).toBe(false);
  expect(fs.readFileSync(inner.cacheFile, 'utf8')).not.toContain(rule);
  expect(server.log().find(({ level, node }) => level === 'warn' && node).msg).toMatch(
    /site\.pp:4.*site\.pp:3|site\.pp:3.*site\.pp:4/,
  );

  expect((await machine('gateway', server).test()).status).toBe(2);
  expect(fs.readFileSync(rule, 'utf8')).toBe('allow inner');
});

test('exports survive a failed compile, name both sides of a clash, and stay withdrawn after deactivation', async () => {
  const manifest = `
    if $facts[broken] { fail('broken') }
    if $facts[offer] {
      @@notify { $facts[offer]: message => Sensitive('secret'), withpath => Deferred('empty', [[]]) }
    } else {
      Notify <<| |>>
    }`;
  const server = await startServer(site({ 'manifests/site.pp': manifest }));
  await server.generate('alpha', 'beta');
  const compile = (name: string, facts = {}) => server.catalog(name, { as: server.identity(name), facts });
  const collected = async () => (await compile('localhost')).json;

  await compile('alpha', { offer: 'x' });
  expect((await compile('alpha', { broken: true })).status).toBe(500);
  expect((await collected()).resources.at(-1)).toMatchObject({
    title: 'x',
    parameters: { message: 'secret', withpath: { __ptype: 'Deferred', name: 'empty' } },
    sensitive_parameters: ['message'],
  });

  await compile('beta', { offer: 'x' });
  expect((await collected()).message).toMatch(/alpha.*beta|beta.*alpha/);
  expect((await server.command('node', 'deactivate', 'beta')).status).toBe(0);
  await compile('beta', { broken: true });
  await compile('alpha', { offer: 'y' });
  expect(titles(await collected(), 'Notify')).toEqual(['y']);
});

test('a node expires for its own silence, and not for the time that the server was down', async () => {
  const root = site({ 'manifests/site.pp': 'File <<| |>>' });
  const day = 86_400_000;
  for (const [node, silentDays] of [
    ['dead', 60],
    ['alive', 30],
  ] as const) {
    const store = await openStore(`${root}/var/store.sqlite3`, { now: () => Date.now() - silentDays * day });
    await publish(store, node, [resource(`/${node}`)]);
    await store.close();
  }
  const server = await startServer(root, ['--node_ttl', '7d', '--report_ttl', '10s']);
  await eventually(() => expect(server.log().find(({ msg }) => msg === 'swept').expiredNodes).toEqual(['dead']));
  expect(titles((await server.catalog('localhost', { as: server.administrator })).json, 'File')).toEqual(['/alive']);
});
