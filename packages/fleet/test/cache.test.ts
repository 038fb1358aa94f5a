import fs from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { archiveOf, startForge } from '../../../test/support/code-hosts.ts';
import { scratch } from '../../../test/support/scratch.ts';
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
  expect(await installed({ forgeProxy: set.url })).toBe('set');
});
