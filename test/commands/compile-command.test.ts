import fs from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { bunraku, stateFlags } from '../support/cli.ts';
import { describeNeeding } from '../support/needs.ts';
import { startPostgres, type Postgres } from '../support/postgres.ts';
import { scratch, type Files } from '../support/scratch.ts';

/** A control repository, and a way to run commands in its root. */
function repository(files: Files, flags: string[] = []) {
  const root = scratch({ 'facts.json': '{"role":"web"}', ...files });
  const command = (...args: string[]) => bunraku([...args, ...stateFlags(root), ...flags], { cwd: root });
  async function notices(...args: string[]) {
    const { status, stdout, stderr } = await command('compile', ...args);
    expect(status, stderr).toBe(0);
    const resources: { type: string; title: string }[] = JSON.parse(stdout).resources;
    return resources.filter(({ type }) => type === 'Notify').map(({ title }) => title);
  }
  return { root, command, notices };
}

const FACTS = ['--facts', 'facts.json'];

test("a control repository compiles from its root, with this machine's facts, and no store is made", async () => {
  const { root, notices } = repository({
    'environment.conf': 'modulepath = site',
    'manifests/site.pp': 'include role',
    'site/role/manifests/init.pp': 'class role { notify { "${clientcert} ${facts[kernel]}": } }',
  });
  expect(await notices('web1')).toEqual(['web1 Linux']);
  expect(fs.existsSync(path.join(root, 'var/store.sqlite3'))).toBe(false);
});

test('the catalog is also shown as YAML, or as a summary without parameters', async () => {
  const { command } = repository({
    'manifests/site.pp': `define site { file { "/\${title}": content => 'hunter2' } }
      class web { site { 'a': } @@host { 'me': ip => '192.0.2.1' } } include web`,
  });
  expect((await command('compile', 'web1', ...FACTS, '--render-as', 'yaml')).stdout).toMatch(/^ +content: hunter2$/m);
  expect((await command('compile', 'web1', ...FACTS, '--render-as', 'summary')).stdout).toBe(
    'Catalog for web1 in environment production\n\nClass[Web]\n  File[/a]\n\n' +
      'Exported to other nodes\n  Host[me]\n\n1 resource, 2 classes, 1 exported, 0 collected\n',
  );
});

test.each([
  ["puppetdb_query('nodes {}')", "puppetdb_query needs the server's store"],
  ["zfs { 'tank': }", 'the module zfs_core'],
])('%s says what it lacks', async (code, hint) => {
  const { command } = repository({ 'manifests/site.pp': code });
  expect(await command('compile', 'web1', ...FACTS)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(hint),
  });
});

test('a module that the Puppetfile lists but nobody installed is named, where the module path is spelt out', async () => {
  const { command } = repository({
    Puppetfile: "mod 'acme-ntp', '1.0.0'\n# mod 'old'\nmod 'acme/here'\r\nmod \"git_one\",\n  git: 'x'",
    'modules/here/README': '',
    'manifests/site.pp': 'include ntp',
  });
  const { status, stderr } = await command('compile', 'web1', ...FACTS, '--modulepath', 'modules');
  expect(status).toBe(1);
  expect(stderr).toMatch(/site\.pp:1:[^]*lists ntp, which is not installed\. 'bunraku deploy' installs it/);
});

describe('facts are read', () => {
  const manifest =
    'notify { "${facts[os][name]} ${[$facts[cpus][count], $facts[release], $clientversion].map |$v| { type($v, generalized) }}": }';
  const yaml = 'facterversion: 4.3.0\nos:\n  name: Débian\ncpus:\n  count: 2\nrelease: "12"\n';
  const json = '{"facterversion":"4.3.0","os":{"name":"Débian"},"cpus":{"count":2},"release":"12"}';
  test.each([
    ['as JSON with a mark', `\ufeff${json}\r\n`],
    ["in Puppet's envelope", `{"name":"other","values":${json},"timestamp":"2030-01-01T00:00:00Z"}`],
    ['as YAML with CRLF', yaml.replaceAll('\n', '\r\n')],
    [
      "from Puppet's YAML cache",
      `--- !ruby/object:Puppet::Node::Facts\nname: other\nvalues:\n${yaml.replaceAll(/^(?=.)/gm, '  ')}timestamp: 2030-01-01 00:00:00.5 +00:00\n`,
    ],
    [
      'as Facter prints them',
      'cpus => {\n  models => [\n    "A, B",\n    "C"\n  ],\n  count => 2\n}\nfacterversion => 4.3.0\nos => {\n  name => "Débian"\n}\nrelease => 12\n',
    ],
  ])('%s', async (_, content) => {
    const { notices } = repository({ 'manifests/site.pp': manifest, 'my facts': content });
    expect(await notices('web1', '--facts', 'my facts')).toEqual(['Débian [Integer, String, String]']);
  });

  test('or refused with the name of their file', async () => {
    const { command } = repository({ 'manifests/site.pp': '', 'list.yaml': '- a', 'cut.json': '{"a": ' });
    for (const file of ['list.yaml', 'cut.json', 'absent.json']) {
      expect(await command('compile', 'web1', '--facts', file)).toMatchObject({
        status: 1,
        stderr: expect.stringContaining(file),
      });
    }
  });
});

describe('the classifier', () => {
  const files = {
    'manifests/site.pp': 'class c { notify { c: } } class b ($n) { notify { "b${n}": } } class a { notify { a: } }',
    classify: '#!/bin/sh\necho "classes: { c: , b: { n: $1 }, a: {} }"',
  };

  test('may be named by external_nodes, and its order is kept', async () => {
    const { notices, command } = repository({
      ...files,
      'conf/puppet.conf': '[server]\nexternal_nodes = ./classify 7',
    });
    expect(await notices('web1', ...FACTS)).toEqual(['c', 'b7', 'a']);
    expect(await notices('web1', ...FACTS, '--node_terminus', 'plain')).toEqual([]);
    expect((await command('enc', 'web1')).stdout).toMatch(
      /^---\nclasses:\n {2}c: {}\n {2}b:\n {4}['"]?n['"]?: 7\n {2}a: {}\n/,
    );
  });

  test.each([
    ['environment: nowhere', "environment 'nowhere'"],
    ['classes: 5', 'invalid classification'],
  ])('that says %j gives no catalog', async (document, words) => {
    const { command } = repository({ ...files, 'nodes.yaml': document });
    const result = await command('compile', 'web1', ...FACTS, '--enc', 'nodes.yaml');
    expect(result).toEqual({ status: 1, stdout: '', stderr: expect.stringContaining(words) });
  });
});

async function exportsTravel(flags: string[]) {
  const { notices, command } = repository(
    {
      'manifests/site.pp': `node /inner/ { @@notify { "\${clientcert} \${facts[role]}": tag => rule } }
        node gateway { Notify <<| tag == 'rule' |>> }`,
    },
    flags,
  );
  const published = await Promise.all(['inner2', 'inner1'].map((node) => notices(node, ...FACTS, '--publish')));
  expect(published).toEqual([[], []]);
  await notices('inner3', ...FACTS);
  expect(await notices('gateway', ...FACTS)).toEqual(['inner1 web', 'inner2 web']);

  expect((await command('node', 'deactivate', 'inner1', 'inner3')).status).toBe(1);
  expect((await command('node', 'list')).stdout).toMatch(/^NAME .*\ninner2 +unreported +production +\d{4}-.*\n$/);
  expect(await notices('gateway', ...FACTS)).toEqual(['inner2 web']);

  // This time its stored facts are used.
  await notices('inner1', '--publish');
  expect(await notices('gateway', ...FACTS)).toEqual(['inner1 web', 'inner2 web']);
}

test('exports reach a collector once they are published, until their node is deactivated', () => exportsTravel([]));

describeNeeding(['postgresql'], 'with PostgreSQL', () => {
  let postgres: Postgres;
  beforeAll(async () => void (postgres = await startPostgres()));
  afterAll(() => postgres.stop());
  test('exports travel the same way', () => exportsTravel(['--database', postgres.createDatabase()]));
});

test('administration refuses to make an empty store', async () => {
  const result = await repository({}).command('node', 'list');
  expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining('There is no store at') });
});

test('outside a control repository, with no environments, it says where code is looked for', async () => {
  const cwd = scratch();
  const { stderr } = await bunraku(['compile', 'web1', ...stateFlags(cwd)], { cwd });
  expect(stderr).toContain('Set environmentpath, or run the command in the root of a control repository.');
});
