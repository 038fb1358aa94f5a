import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { bunraku, stateFlags } from '../support/cli.ts';
import { repositoryIn, startForge } from '../support/code-hosts.ts';
import { describeNeeding } from '../support/needs.ts';
import { scratch, writeFiles } from '../support/scratch.ts';
import { project, SHOP } from './support.ts';

vi.setConfig({ testTimeout: 120_000 });

const verdicts = (stdout: string) =>
  stdout.match(/^(passed|failed|skipped) .*/gm)?.map((line) => line.replace(/ +/, ' '));

describeNeeding(['ruby'], 'a module without specs', () => {
  test('each public class and example compiles on each system, without a cycle', async () => {
    const { command } = project({
      ...SHOP,
      'manifests/branch.pp': 'class shop::branch (String $town) {}',
      'manifests/safe.pp': '# @api private\nclass shop::safe { fail("private") }',
      'examples/loop.pp': "include shop\nif $facts[os][family] == 'RedHat' { Service[shop] -> Package[shop] }",
    });
    const { stdout, status } = await command('test', ['--jobs', '2']);
    expect(verdicts(stdout)).toEqual([
      'skipped class shop::branch on debian-12-x86_64: it needs parameters',
      'passed class shop on debian-12-x86_64',
      'passed examples/loop.pp on debian-12-x86_64',
      'skipped class shop::branch on rocky-9-x86_64: it needs parameters',
      'passed class shop on rocky-9-x86_64',
      'failed examples/loop.pp on rocky-9-x86_64',
    ]);
    expect(stdout).toContain('Found a dependency cycle');
    expect(status).toBe(1);
  });
});

test("a control repository's nodes and roles are compiled, and so is code or a class by itself", async () => {
  const { command } = project({
    'environment.conf': 'modulepath = site',
    'manifests/site.pp': "node 'web1', 'web2' { include role::web }\nnode /^db/ { fail('unnamed') }",
    'site/role/manifests/web.pp': 'class role::web { notify { "web $tier": } }',
    'site/role/manifests/db.pp': 'class role::db { include missing }',
    'facts.json': '{"tier":"gold"}',
  });
  const facts = ['--facts', 'facts.json'];
  const { stdout, status } = await command('test', facts);
  expect(verdicts(stdout)).toEqual([
    'passed node web1',
    'passed node web2',
    'failed class role::db',
    'passed class role::web',
  ]);
  expect(status).toBe(1);
  expect((await command('compile', ['--class', 'role::web', ...facts])).stdout).toContain('"web gold"');
  expect((await command('compile', ['db1', '-e', 'notify { "on $clientcert": }', ...facts])).stdout).toContain(
    '"on db1"',
  );
  expect((await command('compile', ['--class', 'role::web', '--publish'])).stderr).toContain('own catalog');
});

test('.fixtures.yml is installed once, again when it changes, and never over modules of another origin', async () => {
  const forge = await startForge();
  onTestFinished(() => forge.close());
  forge.release('example-bread', '1.0.0', { 'manifests/init.pp': 'class bread {}' });
  forge.release('example-bread', '2.0.0', { 'manifests/init.pp': 'class bread { fail("stale") }' });
  const jam = repositoryIn(path.join(scratch(), 'jam.git'));
  jam.commit({ 'manifests/init.pp': 'class jam {}' });
  const listing = (version: string) =>
    `fixtures:\n  repositories: {jam: "${jam.url}", unused: "${jam.url}-gone"}\n  forge_modules: {bread: {repo: example/bread, ref: "${version}"}}`;
  const { root, command } = project({
    'metadata.json': '{"name":"example-lunch"}',
    'manifests/init.pp': 'class lunch { include bread, jam }',
    '.fixtures.yml': listing('1.0.0'),
    'facts.json': '{}',
  });
  const run = () => command('test', ['--forge', forge.url, '--facts', 'facts.json']);
  expect(await run()).toMatchObject({ status: 0, stderr: expect.stringContaining('Could not get the module unused') });
  const asked = forge.requests.length;
  expect(await run()).toMatchObject({ status: 0 });
  expect(forge.requests).toHaveLength(asked);
  writeFiles(root, { '.fixtures.yml': listing('2.0.0') });
  expect((await run()).stdout).toContain('stale');

  for (const name of ['.bunraku.json', 'jam'])
    fs.rmSync(path.join(root, 'spec/fixtures/modules', name), { recursive: true });
  expect((await run()).stderr).toContain('lacks jam');
});

test('a folder that is no module is refused, and nothing is written to it', async () => {
  const cwd = scratch();
  const result = await bunraku(['test', ...stateFlags(scratch())], { cwd });
  expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining('There are no specs, classes') });
  expect(fs.readdirSync(cwd)).toEqual([]);
});
