import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { bunraku, run, stateFlags } from '../support/cli.ts';
import { scratch, writeFiles, type Files } from '../support/scratch.ts';
import { environment } from './support.ts';

async function git(cwd: string, ...args: string[]) {
  const settings = ['user.name=t', 'user.email=t@example.com', 'protocol.file.allow=always'];
  const result = await run(['git', ...settings.flatMap((setting) => ['-c', setting]), ...args], { cwd });
  expect(result).toMatchObject({ status: 0 });
  return result.stdout;
}

async function repository(files: Files) {
  const root = scratch(files);
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'Start']]) await git(root, ...args);
  return root;
}

function diffIn(cwd: string, args: string[], state = scratch()) {
  writeFiles(state, { 'facts.json': '{}' });
  // Nothing is to be fetched, and a mistake must not lead to the public Forge.
  const flags = [...stateFlags(state), '--forge', 'none://'];
  return bunraku(['diff', 'n', ...args, ...flags, '--facts', path.join(state, 'facts.json')], { cwd });
}

const says = (word: string) => ({ 'manifests/site.pp': `notify { '${word}': }` });
const module = (name: string, word: string, folder = 'modules') => ({
  [`${folder}/${name}/manifests/init.pp`]: `class ${name} { notify { '${word}': } }`,
});

test('a revision is compared with the working tree, which is left alone', async () => {
  const root = await repository(says('old'));
  writeFiles(root, says('new'));
  const { stdout } = await diffIn(root, ['--from', 'HEAD']);
  expect(stdout).toMatch(/^From revision HEAD \(\w{8}\) to the working tree\n/);
  expect(stdout).toContain('+ Notify[new]  (manifests/site.pp:1)\n- Notify[old]  (manifests/site.pp:1)');
  expect(await git(root, 'status', '--porcelain')).toBe(' M manifests/site.pp\n');
});

test('the working tree counts where settings name an environmentpath, and environments stay what is deployed', async () => {
  const root = await repository(says('old'));
  writeFiles(root, says('new'));
  const state = scratch({ ...environment('production', says('live')), ...environment('staging', says('staged')) });
  writeFiles(state, { 'conf/bunraku.conf': `[server]\nenvironmentpath = ${state}/environments\n` });
  const changes = async (cwd: string, ...args: string[]) =>
    (await diffIn(cwd, args, state)).stdout.match(/^[-+] \S+/gm)?.join(' ');

  expect(await changes(root, '--from', 'HEAD')).toBe('+ Notify[new] - Notify[old]');
  expect(await changes(path.join(root, 'manifests'), '--from', 'HEAD')).toBe('+ Notify[new] - Notify[old]');
  expect(await changes(root, '--from', 'production')).toBe('+ Notify[new] - Notify[live]');
  expect(await changes(root, '--from', 'production', '--environment', 'staging')).toBe(
    '+ Notify[staged] - Notify[live]',
  );
  const inStaging = path.join(state, 'environments/staging');
  expect(await changes(inStaging, '--from', 'production', '--to', 'staging')).toBe('+ Notify[staged] - Notify[live]');
});

test("modules that a setting names are the revision's own, and its temporary folder is no change", async () => {
  const root = await repository({
    'manifests/site.pp': "include m\nnotify { 'where': message => module_directory('m') }",
    ...module('m', 'old', 'site'),
  });
  writeFiles(root, module('m', 'new', 'site'));
  const { stdout } = await diffIn(root, ['--from', 'HEAD', '--modulepath', 'site']);
  expect(stdout.match(/^[-+~] \S+/gm)).toEqual(['+ Notify[new]', '- Notify[old]']);
});

const PINNED = { 'manifests/site.pp': 'include m', '.gitignore': 'modules', Puppetfile: "mod 'a-m', '1.0.0'\n" };

test.each([
  ['# Pinned\r\nmod "a-m",\r\n  \'1.0.0\' # for now', 0, '0 failed\n'],
  ['', 1, 'not compared: m\n'],
  [`require 'helper'\n${PINNED.Puppetfile}`, 1, 'not compared: Puppetfile\n'],
])('the Puppetfile %j exits with %i', async (Puppetfile, status, ending) => {
  const root = await repository({ ...PINNED, ...module('m', 'installed') });
  writeFiles(root, { Puppetfile });
  expect(await diffIn(root, ['--from', 'HEAD'])).toMatchObject({ status, stdout: expect.stringContaining(ending) });
});

test('a module that was added to the Puppetfile and installed is compared', async () => {
  const root = await repository({ ...PINNED, ...module('m', 'installed') });
  const Puppetfile = `${PINNED.Puppetfile}mod 'a-added'`;
  writeFiles(root, { Puppetfile, 'manifests/site.pp': 'include m, added', ...module('added', 'more') });
  expect(await diffIn(root, ['--from', 'HEAD'])).toMatchObject({
    status: 2,
    stdout: expect.stringContaining('[more]'),
  });
});

test("a folder's new pin counts once it is installed", async () => {
  const [older, newer] = [1, 2].map(() => scratch({ ...PINNED, ...module('m', 'one') }));
  writeFiles(newer!, { Puppetfile: "mod 'm', :git => '/absent/m', :tag => 'v2'" });
  expect((await diffIn(newer!, ['--from', older!])).stderr).toContain('not installed for each (m)');
  writeFiles(newer!, module('m', 'two'));
  expect((await diffIn(newer!, ['--from', older!])).status).toBe(2);
});

test('a submodule is compared as the revision has it', async () => {
  const upstream = await repository({ 'manifests/init.pp': "class m { notify { 'old': } }" });
  const root = await repository({ 'manifests/site.pp': 'include m' });
  await git(root, 'submodule', 'add', upstream, 'modules/m');
  await git(root, 'commit', '-m', 'Add m');
  writeFiles(root, module('m', 'new'));
  await git(path.join(root, 'modules/m'), 'commit', '-am', 'Move on');
  expect((await diffIn(root, ['--from', 'HEAD'])).stdout).toContain('- Notify[old]');

  await git(root, 'commit', '-am', 'Move m');
  fs.rmSync(path.join(root, 'modules/m/.git'));
  expect(await diffIn(root, ['--from', 'HEAD~'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('submodule'),
  });
});
