import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openStore } from '../../packages/store/src/index.ts';
import { standingRollout } from '../../packages/store/test/support/rollouts.ts';
import { scratch, writeFiles } from '../support/scratch.ts';
import { background, eventually } from '../support/server.ts';
import { classSaying, deployment, says } from './support.ts';

test('branches become environments, which go with them; one that deploy did not make stays', async () => {
  const site = await deployment();
  writeFiles(site.environments, { 'by_hand/manifests/site.pp': '', 'taken/mine': 'kept' });
  for (const branch of ['production', 'feature/a-b', 'taken', 'x-y', 'x.y']) site.control.commit(says(branch), branch);
  const first = await site.deploy();
  expect(first.status).toBe(1);
  expect(first.stderr).toMatch(/'feature\/a-b' becomes the environment 'feature_a_b'/);
  expect(first.stderr).toMatch(/taken was not made by bunraku deploy/);
  expect(first.stderr).toMatch(/'x-y' .* and 'x\.y' .* would be the same environment/);
  expect(site.names()).toEqual(['by_hand', 'feature_a_b', 'production', 'taken']);

  for (const branch of ['feature/a-b', 'x-y', 'x.y']) site.control.git('branch', '-D', branch);
  const second = await site.deploy('--take-over');
  expect(second).toMatchObject({ status: 0, stdout: expect.stringMatching(/production: unchanged[^]*a_b: removed/) });
  expect(site.names()).toEqual(['by_hand', 'production', 'taken']);
  expect(site.kept('feature_a_b')).toEqual([]);
  expect(site.read('taken/manifests/site.pp')).toContain('taken');
  expect(fs.readFileSync(`${/Moved \S+ to (\S+)/.exec(second.stderr)![1]}/mine`, 'utf8')).toBe('kept');
});

test('branches and :latest move on; tags, commits and a module without a version stay', async () => {
  const site = await deployment();
  const module = site.repository('m');
  const first = module.commit({ v: '1' });
  module.git('-c', 'user.name=T', '-c', 'user.email=t@example.com', 'tag', '-am', 'One', 'v1');
  const names = ['branch', 'tag', 'commit', 'short', 'follows', 'latest', 'any'];
  for (const name of ['latest', 'any']) site.forge.release(`acme-${name}`, '1.0.0', { v: '1' });
  site.control.commit({
    Puppetfile: `url = '${module.url}'
      mod 'branch', git: url, branch: 'production'
      mod 'tag', git: url, tag: 'v1'
      mod 'commit', git: url, commit: '${first}'
      mod 'short', git: url, ref: '${first.slice(0, 7)}'
      mod 'follows', git: url, branch: :control_branch, default_branch: 'v1'
      mod 'acme/latest', :latest
      mod 'acme/any'`,
  });
  const versions = () => names.map((name) => site.read(`production/modules/${name}/v`)).join('');
  expect(await site.deploy()).toMatchObject({ status: 0, stderr: '' });
  expect(versions()).toBe('1111111');
  module.commit({ v: '2' });
  for (const name of ['latest', 'any']) site.forge.release(`acme-${name}`, '2.0.0', { v: '2' });
  // The source is remembered.
  expect(await site.command('deploy', 'production')).toMatchObject({ status: 0, stderr: '' });
  expect(versions()).toBe('2111221');
});

test('a deploy that fails leaves the old version live, and says where the fault is', async () => {
  const site = await deployment();
  const outside = scratch();
  site.forge.release('acme-spoilt', '1.0.0', {});
  site.forge.bodies.set('/v3/files/acme-spoilt-1.0.0.tar.gz', Buffer.from('something else'));
  site.forge.release('acme-fine', '1.0.0', {});
  const broken = site.repository('broken');
  broken.commit({ 'manifests/init.pp': 'class broken {' }, 'master');
  site.control.commit(says('good'));
  await site.deploy();
  const good = site.live();
  for (const [files, message] of [
    [{ 'manifests/site.pp': '\nnotify {' }, /manifests\/site\.pp:2/],
    [{ 'data/common.yaml': 'a: [' }, /data\/common\.yaml:/],
    [{ Puppetfile: "\nmod 'acme/spoilt', '1.0.0'" }, /Puppetfile:2:.*does not match its sha256 checksum/],
    [{ Puppetfile: "mod 'acme/fine', '9.9.9'" }, /has no release 9\.9\.9 of acme-fine/],
    [{ Puppetfile: `mod 'broken', git: '${broken.url}'` }, /modules\/broken\/manifests\/init\.pp:1/],
    [{ Puppetfile: `mod 'broken', git: '${broken.url}', tag: 'v9'` }, /has no branch, tag or commit 'v9'/],
    [{ Puppetfile: "mod 'acme/fine', '1.0.0'", modules: `-> ${outside}` }, /'modules\/fine' leads out of/],
  ] as const) {
    site.control.git('update-ref', 'refs/heads/production', good.slice(0, 12));
    site.control.commit(files);
    expect(await site.deploy()).toMatchObject({ status: 1, stderr: expect.stringMatching(message) });
    expect([site.live(), site.kept()]).toEqual([good, [good]]);
  }
  expect(fs.readdirSync(outside)).toEqual([]);
}, 120_000);

test('a module that was forced into one environment is still refused in another', async () => {
  const site = await deployment();
  const broken = site.repository('broken');
  broken.commit({ 'manifests/init.pp': 'class broken {', 'examples/unread.pp': '{' }, 'master');
  for (const branch of ['topic', 'production'])
    site.control.commit({ Puppetfile: `mod 'broken', git: '${broken.url}'` }, branch);
  expect(await site.deploy('topic', '--force')).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('init.pp:1'),
  });
  expect((await site.deploy('production')).stderr).toContain('The code has an error');
  expect((await site.deploy('--history')).stdout).toContain(', forced');
});

test('code that has passed is remembered, and is checked again where its place matters', async () => {
  const site = await deployment();
  const remembered = () => fs.readFileSync(`${site.root}/var/module-cache/passed-code`, 'utf8').split('\n').length;
  site.control.commit({ 'modules/a/manifests/init.pp': 'class a {}', 'modules/a/templates/t.epp': '{' });
  await site.deploy();
  site.control.commit(says('next'));
  expect([remembered(), (await site.deploy()).status, remembered()]).toEqual([2, 0, 3]);
  site.control.commit({ 'modules/b/manifests/init.pp': 'class a {}', 'manifests/t.pp': '{' });
  for (const _turn of [1, 2])
    expect((await site.deploy()).stderr).toMatch(/t\.pp:1[^]*modules\/b\/manifests\/init\.pp:1/);
});

test('the cache may be on another file system than the environments', async () => {
  const [site, cache] = [await deployment(), fs.mkdtempSync('/dev/shm/bunraku-')];
  onTestFinished(() => fs.rmSync(cache, { recursive: true }));
  const module = site.repository('m');
  module.commit({ run: '#!/bin/sh', link: '-> run' }, 'master');
  site.control.commit({ Puppetfile: `mod 'a', git: '${module.url}'\nmod 'b', git: '${module.url}'` });
  expect(await site.deploy('--module_cache', cache)).toMatchObject({ status: 0, stderr: '' });
  for (const folder of ['a', 'b'].map((name) => `${site.environments}/production/modules/${name}`)) {
    expect([fs.readlinkSync(`${folder}/link`), fs.statSync(`${folder}/run`).mode & 0o100]).toEqual(['run', 0o100]);
  }
});

test('a deploy that is killed changes nothing, and one that is overtaken does not bring older code back', async () => {
  const site = await deployment();
  site.control.commit(says('one'));
  await site.deploy();
  site.forge.release('acme-slow', '1.0.0', {});
  const archive = '/v3/files/acme-slow-1.0.0.tar.gz';
  const release = site.forge.hold(archive);
  site.control.commit({ ...says('two'), Puppetfile: "mod 'acme/slow', '1.0.0'" });
  const [killed, slow] = [1, 2].map(() => background(['deploy', '--source', site.control.url, ...site.flags]));
  await eventually(() => expect(site.forge.requests.filter((route) => route === archive)).toHaveLength(2));
  await killed!.stop('SIGKILL');
  expect(site.read('production/manifests/site.pp')).toContain('one');

  site.control.commit({ ...says('three'), Puppetfile: '' });
  expect((await site.deploy()).status).toBe(0);
  release();
  expect(await slow!.exited).toBe(0);
  expect(site.read('production/manifests/site.pp')).toContain('three');
}, 120_000);

test('versions are listed, reverted in turn and pruned; each act is recorded, and a hold stops them all', async () => {
  const site = await deployment();
  const ids: string[] = [];
  for (const word of ['a', 'b', 'c', 'd']) {
    site.control.commit(says(word));
    await site.deploy('--deploy_keep', '3');
    ids.push(site.live());
  }
  expect(site.kept().sort()).toEqual(ids.slice(1).sort());
  const store = await openStore(path.join(site.root, 'var/store.sqlite3'));
  const turnBack = await standingRollout(store, site.live(), []);
  for (const args of [[], ['--revert']])
    expect((await site.deploy('production', ...args)).stderr).toContain('held by rollout 1');
  await turnBack();
  await store.close();

  for (const id of [ids[2], ids[1]]) {
    expect((await site.deploy('production', '--revert')).stdout).toBe(`production: reverted to ${id}\n`);
    expect(site.live()).toBe(id);
  }
  expect((await site.deploy('production', '--revert')).stderr).toContain('has no version before');
  expect((await site.deploy('--list')).stdout).toMatch(new RegExp(`production +${ids[1]} +live +production`));
  const acts = JSON.parse((await site.deploy('--history', '--render-as', 'json')).stdout);
  expect(acts.map(({ kind }: { kind: string }) => kind).join(' ')).toBe(
    'revert revert turn-back rollout deploy deploy deploy deploy',
  );
  expect(acts[0].actor).toContain(`${os.userInfo().username}@`);
}, 120_000);

test('an edit of a deployed module does not reach later versions through the cache', async () => {
  const site = await deployment();
  site.forge.release('acme-m', '1.0.0', classSaying('m', 'released'));
  site.control.commit({ Puppetfile: "mod 'acme-m', '1.0.0'" });
  await site.deploy();
  fs.appendFileSync(path.join(site.environments, 'production/modules/m/manifests/init.pp'), 'edited');
  site.control.commit(says('next'));
  await site.deploy();
  expect(site.read('production/modules/m/manifests/init.pp')).not.toContain('edited');
});

test('passwords in URLs are used, and are in no message, store or cache', async () => {
  const site = await deployment({ login: 'robot:hunter2' });
  const host = site.forge.url.replace('//', '//robot:hunter2@');
  const module = site.repository('m');
  module.commit({ v: '1' }, 'master');
  site.forge.release('acme-f', '1.0.0', {});
  site.control.commit({ Puppetfile: `mod 'acme-f', '1.0.0'\nmod 'm', git: '${host}/git/m'` });
  site.control.commit({ Puppetfile: `mod 'm', git: '${host}/git/absent'` }, 'absent');
  site.control.commit({ Puppetfile: `mod 'm', git: '${host}/git/m', oops` }, 'typo');
  for (const each of [module, site.control]) each.git('update-server-info');
  const result = await site.command('deploy', '--source', `${host}/git/control`, '--debug');
  expect(result.stdout).toMatch(/^production: deployed/);
  expect(result.stderr).toMatch(/git\/absent[^]*'oops' is not a variable/);
  const files = fs
    .readdirSync(site.root, { recursive: true, encoding: 'utf8' })
    .map((name) => path.join(site.root, name));
  const written = files.filter((file) => fs.statSync(file).isFile() && !file.endsWith('/Puppetfile'));
  expect(written.filter((file) => (file + fs.readFileSync(file, 'latin1')).includes('hunter2'))).toEqual([]);
  expect(JSON.stringify(result)).not.toContain('hunter2');
});

test('r10k.yaml gives the sources, their names and postrun', async () => {
  const site = await deployment();
  const other = site.repository('other');
  for (const branch of ['env/production', 'wip-1', 'filtered']) site.control.commit(says(branch), branch);
  for (const branch of ['main', 'bad-name']) other.commit(says(branch), branch);
  writeFiles(site.root, {
    'conf/r10k.yaml': `---
:postrun: ['sh', '-c', 'echo "$0" > ${site.root}/ran', '$modifiedenvs']
:sources:
  :control:
    remote: '${site.control.url}'
    basedir: /etc/puppetlabs/code/environments
    strip_component: env/
    ignore_branch_prefixes: [wip]
    filter_command: 'git rev-parse -q --verify "$R10K_BRANCH" && test "$R10K_BRANCH" != filtered'
  team: { remote: '${other.url}', basedir: /etc/puppetlabs/code/environments, prefix: true, invalid_branches: error }
`,
  });
  expect(await site.command('deploy')).toMatchObject({
    status: 0,
    stderr: expect.stringContaining("'bad-name' is left out"),
  });
  expect(site.names()).toEqual(['production', 'team_main']);
  expect(fs.readFileSync(`${site.root}/ran`, 'utf8')).toBe('production team_main\n');
});

test("r10k.yaml's names, lock and postrun hold however its source is reached", async () => {
  const site = await deployment();
  const source = { remote: site.control.url, basedir: site.environments };
  const configure = (deploy = {}) => {
    const sources = { a: { ...source, prefix: true }, b: { ...source, prefix: true }, old: { type: 'svn' } };
    const postrun = ['sh', '-c', `echo "$0" >> ${site.root}/ran`, '$modifiedenvs'];
    writeFiles(site.root, { 'conf/r10k.yaml': JSON.stringify({ sources, postrun, deploy }) });
  };
  configure();
  for (const word of ['one', 'two']) {
    site.control.commit(says(word));
    expect(await site.deploy()).toMatchObject({ status: 0, stderr: '' });
  }
  expect((await site.command('deploy')).stderr).toContain('sources.old.type is not supported');
  expect((await site.deploy('a_production', '--revert')).status).toBe(0);
  expect(fs.readFileSync(`${site.root}/ran`, 'utf8')).toBe(`${'a_production b_production\n'.repeat(2)}a_production\n`);
  configure({ write_lock: 'frozen' });
  for (const args of [[], ['b_production', '--revert']])
    expect((await site.deploy(...args)).stderr).toContain('write_lock: frozen');
  const { url } = site.control;
  for (const spelling of [`${url}/`, `file://${url}`, path.relative(site.root, url)])
    expect((await site.command('deploy', '--source', spelling)).stderr).toContain('write_lock: frozen');
});

test("r10k.yaml's patterns are Ruby's, and a source that belongs elsewhere is refused by name too", async () => {
  const site = await deployment();
  const data = site.repository('data');
  data.commit({ 'common.yaml': 'a: b' });
  site.control.commit(says('code'), 'feature/x');
  const sources = {
    code: { remote: site.control.url, basedir: site.environments, strip_component: String.raw`/\Afeature./` },
    data: { remote: data.url, basedir: `${site.root}/data` },
  };
  writeFiles(site.root, { 'conf/r10k.yaml': JSON.stringify({ sources }) });
  expect(await site.deploy()).toMatchObject({ status: 0 });
  const refused = await site.command('deploy', '--source', data.url);
  expect(refused).toMatchObject({ status: 1, stderr: expect.stringContaining('The source data is left out') });
  expect(site.names()).toEqual(['x']);
});

test("a module's SELinux policy is no manifest, and a Puppetfile's comment may be in Latin-1", async () => {
  const site = await deployment();
  const latin1 = (text: string) => Buffer.from(text, 'latin1');
  site.control.commit({ 'modules/own/files/local.pp': latin1('\x8f\xff|\xf9'), Puppetfile: latin1('# Jörg\n') });
  expect(await site.deploy()).toMatchObject({ status: 0, stderr: '' });
  site.control.commit({ Puppetfile: latin1("moduledir 'ö'\n") });
  expect((await site.deploy()).stderr).toContain('not UTF-8');
});

test('a deleted branch whose name could be a commit gives way to the default one', async () => {
  const site = await deployment();
  const module = site.repository('m');
  for (const branch of ['production', '1234']) module.commit({ v: branch }, branch);
  const Puppetfile = `mod 'm', git: '${module.url}', branch: :control_branch, default_branch: 'production'`;
  site.control.commit({ Puppetfile }, '1234');
  await site.deploy();
  expect(site.read('1234/modules/m/v')).toBe('1234');
  module.git('branch', '-D', '1234');
  for (const _turn of [1, 2]) {
    await site.deploy();
    expect(site.read('1234/modules/m/v')).toBe('production');
  }
});

test('modules may lie inside one another, go with their line, and lead no write out of the version', async () => {
  const [site, outside] = [await deployment(), scratch()];
  const module = site.repository('m');
  module.commit({ v: '1', info: `-> ${outside}` }, 'master');
  const line = (name: string, folder: string) => `mod '${name}', git: '${module.url}', install_path: '${folder}'\n`;
  site.control.commit({ Puppetfile: line('inner', 'outer') + line('outer', '') + line('objects', '.git') });
  expect(await site.deploy()).toMatchObject({ status: 0, stderr: '' });
  expect(site.read('production/outer/inner/v')).toBe('1');
  site.control.commit({ Puppetfile: line('outer', '') });
  await site.deploy();
  expect(fs.readdirSync(`${site.environments}/production/outer`)).toEqual(['info', 'v']);
  site.control.commit({ Puppetfile: line('outer', '') + line('x', 'outer/info') });
  expect((await site.deploy()).stderr).toContain('leads out of');
  expect(fs.readdirSync(outside)).toEqual([]);
  expect(fs.readdirSync(`${site.environments}/.versions/production`)).toHaveLength(2);
});
