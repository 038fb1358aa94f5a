import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { bunraku } from '../support/cli.ts';
import { scratch, writeFiles, type Files } from '../support/scratch.ts';
import { titles } from '../support/server.ts';
import { classSaying, deployment } from './support.ts';

type Site = Awaited<ReturnType<typeof deployment>>;

function clone(site: Site, files: Files) {
  site.control.commit({ '.gitignore': 'modules', ...files });
  const cwd = scratch();
  execFileSync('git', ['clone', '--quiet', site.control.url, cwd]);
  const facts = ['--facts', `${scratch({ 'facts.json': '{}' })}/facts.json`];
  return { cwd, command: (...args: string[]) => bunraku([...args, ...site.flags, ...facts], { cwd }) };
}

test('compile and explain get modules and data from the cache, and need no network once it is warm', async () => {
  const site = await deployment();
  const data = site.repository('data');
  const commit = data.commit({ 'common.yaml': 'word: from data' });
  data.git('tag', 'v1');
  site.forge.release('acme-m', '1.0.0', classSaying('m', 'from the Forge'));
  const { cwd, command } = clone(site, {
    'manifests/site.pp': "include m\nnotify { lookup('word'): }",
    'hiera.yaml': '{ version: 5, hierarchy: [{ name: c, datadir: data/site, path: common.yaml }] }',
    Puppetfile: `mod 'acme/m', '1.0.0'
      mod 'site', git: '${data.url}', tag: 'v1', install_path: 'data'
      mod 'other', git: '${data.url}', commit: '${commit}'`,
  });
  const before = fs.readdirSync(cwd);
  expect(titles(JSON.parse((await command('compile', 'n')).stdout), 'Notify')).toEqual(['from the Forge', 'from data']);
  site.forge.close();
  fs.rmSync(data.url, { recursive: true });
  expect(await command('explain', 'n', 'Notify[from the Forge]')).toMatchObject({ status: 0, stderr: '' });
  expect(fs.readdirSync(cwd)).toEqual(before);
});

test('diff gives each side the modules of its own Puppetfile, whatever is installed', async () => {
  const site = await deployment();
  const module = site.repository('g');
  for (const version of ['1.0.0', '2.0.0']) {
    site.forge.release('acme-m', version, classSaying('m', `m ${version}`));
    module.git('tag', version, module.commit(classSaying('g', `g ${version}`)));
  }
  const pins = (version: string) => `mod 'acme-m', '${version}'\nmod 'g', git: '${module.url}', tag: '${version}'`;
  const { cwd, command } = clone(site, { 'manifests/site.pp': 'include m, g', Puppetfile: pins('1.0.0') });
  const changes = async () => {
    const { status, stdout } = await command('diff', 'n', '--from', 'HEAD');
    return [status, ...(stdout.match(/^[-+] Notify.*\]/gm) ?? []).sort()];
  };
  const bump = [2, '+ Notify[g 2.0.0]', '+ Notify[m 2.0.0]', '- Notify[g 1.0.0]', '- Notify[m 1.0.0]'];
  writeFiles(cwd, { Puppetfile: pins('2.0.0') });
  expect(await changes()).toEqual(bump);
  writeFiles(`${cwd}/modules/g`, classSaying('g', 'g 1.0.0'));
  writeFiles(`${cwd}/modules/m`, { ...classSaying('m', 'm 1.0.0'), 'metadata.json': '{ "version": "1.0.0" }' });
  expect(await changes()).toEqual(bump);
});

test('a Puppetfile that cannot be read is named, and the installed modules are used', async () => {
  const site = await deployment();
  const { command } = clone(site, {
    'manifests/site.pp': 'include m',
    'modules/m/manifests/init.pp': 'class m {}',
    Puppetfile: "\nrequire 'helper'",
  });
  expect(await command('compile', 'n')).toMatchObject({ status: 0, stderr: expect.stringMatching(/Puppetfile:2/) });
});
