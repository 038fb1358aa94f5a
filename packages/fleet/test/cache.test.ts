import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test, vi } from 'vitest';
import { archiveOf, repositoryIn, startForge } from '../../../test/support/code-hosts.ts';
import { scratch } from '../../../test/support/scratch.ts';
import { treeOf } from '../../../test/support/tree.ts';
import { unpackModule } from '../src/cache/archive.ts';
import { ModuleCache } from '../src/cache/index.ts';
import { publicUrl } from '../src/cache/urls.ts';

test.each([
  ['https://user:p@ss@host/a.git', 'https://host/a.git'],
  ['https://token@host/a.git?key=1', 'https://host/a.git'],
  ['https://user:a/b@host/a.git', 'https://host/a.git'],
  ['https://host:8443/a@b.git', 'https://host:8443/a@b.git'],
  ['https://user:pass@host/a@b.git', 'https://host/a@b.git'],
  ['ssh://git:pass@host/a.git', 'ssh://git@host/a.git'],
  ['git@host:a.git', 'git@host:a.git'],
])('%s is shown as %s', (url, shown) => {
  expect(publicUrl(url)).toBe(shown);
});

test('an archive writes nothing outside its folder', async () => {
  const outside = scratch();
  const unpack = (files: Record<string, string>) =>
    unpackModule(archiveOf({ 'm/metadata.json': '{}', ...files }), scratch());
  for (const name of [`${outside}/a`, `m/../../..${outside}/a`]) {
    await expect(unpack({ [name]: 'x' })).rejects.toThrow('outside its folder');
  }
  expect(await unpack({ 'm/link': `-> ${outside}`, 'm/link/a': 'x' })).toEqual(['m/link']);
  expect(fs.readdirSync(outside)).toEqual([]);
  await expect(unpackModule(archiveOf({ a: 'x' }).subarray(0, 30), scratch())).rejects.toThrow('cannot be unpacked');
});

test.each(['gnu', 'pax', 'ustar'])(
  'long names and modes come out of a %s archive as tar put them in',
  async (format) => {
    const long = `${'d'.repeat(90)}/${'é'.repeat(40)}`;
    const source = scratch({ 'm/metadata.json': '{}', [`m/${long}`]: 'x'.repeat(513), 'm/empty': '', 'm/run': '#!' });
    fs.chmodSync(`${source}/m/run`, 0o755);
    const [plain, folder] = [execFileSync('tar', ['-c', `--format=${format}`, '-C', source, 'm']), scratch()];
    expect(await unpackModule(gzipSync(plain), folder)).toEqual([]);
    expect(treeOf(folder)).toEqual(treeOf(`${source}/m`));
    const cut = plain.subarray(0, plain.indexOf('xxxx') + 512);
    await expect(unpackModule(gzipSync(cut), scratch())).rejects.toThrow('ends too soon');
    plain[0] ^= 1;
    await expect(unpackModule(gzipSync(plain), scratch())).rejects.toThrow('damaged');
  },
);

test('the Forge that a module names is used unless one is set, and a proxy is gone through', async () => {
  const [named, set] = await Promise.all([startForge(), startForge()]);
  for (const [forge, word] of [
    [named, 'named'],
    [set, 'set'],
  ] as const) {
    onTestFinished(forge.close);
    forge.release('a-m', '1.0.0', { word, 'spec/x': '' });
  }
  const wanted = { kind: 'forge', slug: 'a-m', version: '1.0.0', forge: `${named.url}/` } as const;
  const installed = async (settings: object) => {
    const [cache, root] = [new ModuleCache({ folder: scratch(), ...settings }), scratch()];
    await cache.install(await cache.lock([{ name: 'm', folder: 'm', wanted, excludeSpec: true }]), root);
    expect(fs.readdirSync(`${root}/m`)).toEqual(['metadata.json', 'word']);
    return fs.readFileSync(`${root}/m/word`, 'utf8');
  };
  expect(await installed({})).toBe('named');
  expect(await installed({ forge: set.url })).toBe('set');
  expect(await installed({ forge: set.url, allowsOverride: true })).toBe('named');
  // A proxy is asked for the whole URL.
  for (const [route, body] of Array.from(set.bodies)) set.bodies.set(named.url + route, body);
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv('no_proxy', '');
  expect(await installed({ forgeProxy: set.url })).toBe('set');
  vi.stubEnv('http_proxy', new URL(set.url).host);
  expect(await installed({})).toBe('set');
  vi.stubEnv('no_proxy', '127.0.0.1');
  expect(await installed({})).toBe('named');
  await expect(installed({ forgeProxy: 'socks5://me:secret@127.0.0.1:1' })).rejects.toThrow(
    "'socks5://me@127.0.0.1:1' is not supported",
  );
});

test('what a job fetched before it failed is there for the next, with no remote', async () => {
  const [folder, remote] = [scratch(), repositoryIn(scratch())];
  remote.commit({ a: 'kept' });
  remote.git('tag', 'v1');
  const modules = [{ name: 'm', folder: 'm', wanted: { kind: 'git', url: remote.url, refs: ['v1'] } }] as const;
  const first = new ModuleCache({ folder });
  const failing = first.installing(scratch(), () => first.lock(modules).then(() => Promise.reject(new Error('later'))));
  await expect(failing).rejects.toThrow('later');
  expect(['git', 'modules'].flatMap((part) => fs.readdirSync(`${folder}/${part}`)).join()).not.toContain('.draft');

  fs.rmSync(remote.url, { recursive: true });
  const [second, root] = [new ModuleCache({ folder }), scratch()];
  await second.install(await second.lock(modules), root);
  expect(fs.readFileSync(`${root}/m/a`, 'utf8')).toBe('kept');
});

test('a repository that has been fetched often is packed, and keeps commits that the remote has lost', async () => {
  const [folder, remote] = [scratch(), repositoryIn(scratch())];
  const mirror = () => new ModuleCache({ folder }).mirror(`file://${remote.url}`);
  const git = (...args: string[]) => execFileSync('git', ['--git-dir', mirror().folder, ...args], { encoding: 'utf8' });
  const start = remote.commit({ a: 'first' });
  await mirror().branches();
  const lost = remote.commit({ a: 'lost' });
  await mirror().checkOut(lost, scratch());
  const fetched = `${mirror().folder}/refs/fetched`;
  for (let later = 1; later <= 200; later++) fs.writeFileSync(`${fetched}/${Date.now() + later}`, `${start}\n`);
  fs.rmSync(remote.url, { recursive: true });
  expect(git('count-objects')).toMatch(/^[1-9]/);

  await mirror().tidy();
  expect([git('count-objects'), fs.readdirSync(fetched).length]).toEqual([expect.stringMatching(/^0 objects/), 50]);
  expect(git('for-each-ref')).not.toContain(lost);
  const files = scratch();
  await mirror().checkOut(lost, files);
  expect(fs.readFileSync(`${files}/a`, 'utf8')).toBe('lost');
});

test('an edited module is in the cache at every moment while two jobs mend it', async () => {
  const [folder, remote] = [scratch(), repositoryIn(scratch())];
  const origin = { kind: 'git', url: remote.url, commit: remote.commit({ a: 'sound' }) } as const;
  const modules = [{ name: 'm', folder: 'm', origin }];
  const [tree] = await new ModuleCache({ folder }).treesOf(modules);
  fs.writeFileSync(`${tree}/a`, 'edited');
  fs.utimesSync(`${tree}/a`, new Date(), new Date(Date.now() + 1000));
  const mend = (cache: ModuleCache) =>
    cache.installing(scratch(), () => cache.treesOf(modules).then(() => fs.readFileSync(`${tree}/a`, 'utf8')));
  expect(await Promise.all([1, 2].map(() => mend(new ModuleCache({ folder }))))).toEqual(['sound', 'sound']);
});
