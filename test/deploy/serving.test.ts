import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Deployer } from '../../packages/fleet/src/deploy/index.ts';
import { DEFAULT_COMPILER_SETTINGS } from '../../packages/compiler/src/settings.ts';
import { openStore } from '../../packages/store/src/index.ts';
import { standingRollout } from '../../packages/store/test/support/rollouts.ts';
import { OWN_PROCESSES, run, stateFlags } from '../support/cli.ts';
import { describeNeeding } from '../support/needs.ts';
import { scratch, writeFiles } from '../support/scratch.ts';
import { eventually, machine, startServer, titles } from '../support/server.ts';
import { classSaying, deployment, says } from './support.ts';

const CLI = path.resolve('dist/cli.js');

test('a pinned node gets its own version whole, under the same paths, and a version in use is not pruned', async () => {
  const site = await deployment();
  const release = (word: string) => ({
    'environment.conf': 'config_version = version $environmentpath $environment',
    version: '#!/bin/sh\ntest -e "$1/$2/.r10k-deploy.json" && git --git-dir "$1/$2/.git" log -1 --format=%s',
    'manifests/site.pp': `notify { ['${word}', lookup('word'), $settings::manifest]: }`,
    'global/common.yaml': `word: data ${word}`,
    'modules/m/files/f': word,
  });
  const datadir = `${site.environments}/%{environment}/global`;
  writeFiles(site.root, {
    'conf/hiera.yaml': `{ version: 5, hierarchy: [{ name: c, datadir: '${datadir}', path: common.yaml }] }`,
  });
  site.control.commit(release('old'));
  await site.deploy();
  const old = site.live();
  const store = await openStore(path.join(site.root, 'var/store.sqlite3'));
  onTestFinished(() => store.close());
  const deployer = new Deployer(store, {
    compiler: { ...DEFAULT_COMPILER_SETTINGS, environmentpath: [site.environments], visible: { environmentpath: '' } },
    cache: { folder: scratch(), forge: site.forge.url },
    sources: [{ url: site.control.url }],
    keep: 1,
    actor: 'test',
    log: () => {},
  });
  site.control.commit(release('new'));
  const { id } = await deployer.build('production');
  const turnBack = await standingRollout(store, id, ['canary']);
  const server = await startServer(site.root);
  const [canary, other] = await server.generate('canary', 'other');
  const file = (as: typeof canary, query = '') =>
    server.call('GET', `/puppet/v3/file_content/modules/m/f?environment=production${query}`, { as });
  for (const [name, as, word, codeId] of [
    ['canary', canary, 'new', id],
    ['other', other, 'old', old],
  ] as const) {
    const { json } = await server.catalog(name, { as });
    expect(json).toMatchObject({ code_id: codeId, version: 'Change' });
    expect(titles(json, 'Notify')).toEqual([word, `data ${word}`, `${site.environments}/production/manifests`]);
    expect(JSON.stringify(json)).not.toContain('.versions');
    expect((await file(as)).text).toBe(word);
  }

  await turnBack();
  site.control.commit(release('newest'));
  await site.deploy('--deploy_keep', '1');
  expect((await file(other, `&code_id=${old}`)).text).toBe('old');
  await server.catalog('other', { as: other });
  await site.deploy('--deploy_keep', '1');
  expect(site.kept().sort()).toEqual([id, site.live()].sort());
  for (const codeId of [old, '..']) expect((await file(other, `&code_id=${codeId}`)).status).toBe(404);
}, 120_000);

test('a server with a disk of its own builds the live version, follows the store, and yields to a folder', async () => {
  const site = await deployment();
  site.forge.release('acme-m', '1.0.0', classSaying('m', 'first'));
  site.control.commit({ 'manifests/site.pp': 'include m', Puppetfile: "mod 'acme-m', :latest" });
  await site.deploy();
  const first = site.live();
  site.forge.release('acme-m', '2.0.0', classSaying('m', 'second'));
  const root = scratch();
  const server = await startServer(root, ['--database', path.join(site.root, 'var/store.sqlite3')]);
  const [as] = await server.generate('n');
  const served = async () => {
    const { json } = await server.catalog('n', { as });
    return [json.code_id, ...titles(json, 'Notify')];
  };
  expect(await served()).toEqual([first, 'first']);
  await site.deploy();
  expect(await served()).toEqual([site.live(), 'second']);
  await site.deploy('production', '--revert');
  const link = path.join(root, 'conf/code/environments/production');
  await eventually(() => expect(path.basename(fs.readlinkSync(link))).toBe(first));
  fs.renameSync(scratch(says('by hand')), `${link}.new`);
  await eventually(() => {
    fs.rmSync(link);
    fs.renameSync(`${link}.new`, link);
  });
  expect(await served()).toEqual([null, 'by hand']);
}, 120_000);

/** A release whose run has the next one deployed, by `trigger`, before it fetches its files. */
async function racing() {
  const site = await deployment();
  const out = scratch();
  const trigger = [process.execPath, CLI, 'deploy', '--source', site.control.url, ...site.flags].join(' ');
  const release = (word: string) => ({
    'manifests/site.pp': `exec { '${trigger}': }
      -> file { '${out}/one': source => ['puppet:///modules/m/absent', 'puppet:///modules/m/tree/b c+d'] }
      -> file { '${out}/tree': source => 'puppet:///modules/m/tree/', recurse => true, ignore => '*.bak' }
      -> file { '${out}/fact': content => "${word} \${facts[release]}" }`,
    'environment.conf': 'modulepath = site-modules',
    'site-modules/m/files/tree/b c+d': word,
    'site-modules/m/files/tree/deep/é': word,
    'site-modules/m/files/tree/x.bak': word,
    'site-modules/m/facts.d/release.txt': `release=${word}`,
  });
  site.control.commit(release('old'));
  await site.deploy();
  site.control.commit(release('new'));
  const server = await startServer(site.root, ['--autosign', 'true']);
  const written = () =>
    ['one', 'tree/b c+d', 'tree/deep/é', 'fact'].map((name) => fs.readFileSync(`${out}/${name}`, 'utf8'));
  return { site, server, out, trigger, release, written };
}

test("our agent's files and plugins are of its catalog's version, whenever a deploy comes", async () => {
  const { site, server, trigger, release, written } = await racing();
  const node = machine('n', server);
  expect(await node.test()).toMatchObject({ status: 2 });
  expect(written()).toEqual(['old', 'old', 'old', 'old old']);

  // A fact runs between the plugins and the catalog.
  site.control.commit({
    'site-modules/m/facts.d/deploys.sh': `#!/bin/sh\n${trigger} >/dev/null 2>&1\necho deployed=yes\n`,
  });
  await site.deploy();
  site.control.commit(release('newest'));
  expect(await node.test()).toMatchObject({
    status: 2,
    output: expect.stringContaining('has changed since the plugins'),
  });
  expect(written()).toEqual(['newest', 'newest', 'newest', 'newest newest']);
}, 180_000);

describeNeeding(['puppet'], "Debian's puppet agent", () => {
  test('gets a static catalog, and so the files of its version', { timeout: 600_000 }, async () => {
    const { site, server, out, written } = await racing();
    const [home, old] = [scratch(), site.live()];
    const folders = ['public', 'run', 'log', 'code'].flatMap((name) => [`--${name}dir`, `${home}/${name}`]);
    const target = ['--server', 'localhost', '--serverport', String(server.port), '--certname', 'stock'];
    const flags = [...stateFlags(home), ...folders, ...target, '--keylength', '2048'];
    expect(await run([...OWN_PROCESSES, 'puppet', 'agent', '--test', ...flags])).toMatchObject({ status: 2 });
    expect(site.live()).not.toBe(old);
    expect(written()).toEqual(['old', 'old', 'old', 'old old']);
    expect(fs.existsSync(`${out}/tree/x.bak`)).toBe(false);

    const ask = async (file: string) => {
      const url = `/puppet/v3/static_file_content/${file}?environment=production&code_id=${old}`;
      return (await server.call('GET', url, { as: server.administrator })).status;
    };
    const files = [
      'site-modules/m/files/tree/x.bak',
      'manifests/site.pp',
      'site-modules/m/files/..%2f..%2f..%2fenvironment.conf',
    ];
    expect(await Promise.all(files.map(ask))).toEqual([200, 403, 400]);
  });
});
