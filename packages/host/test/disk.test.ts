import fs from 'node:fs';
import path from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { scratch } from '../../../test/support/scratch.ts';
import { diskHost } from '../src/disk.ts';
import { FileCache } from '../src/index.ts';

afterEach(() => vi.restoreAllMocks());

describe('a cache on disk', () => {
  function filled() {
    const folder = path.join(scratch(), 'cache');
    diskHost.openCache(folder).set('a', 'text');
    return { folder, file: path.join(folder, 'a'), cache: diskHost.openCache(folder) };
  }

  test('gives a later process what was kept, and nobody else', () => {
    const { folder, file, cache } = filled();
    expect([cache.get('a'), cache.get('b')]).toEqual(['text', undefined]);
    expect([folder, file].map((each) => fs.statSync(each).mode & 0o777)).toEqual([0o700, 0o600]);
  });

  test('does not believe an entry that another user owns', () => {
    const { cache } = filled();
    vi.spyOn(process, 'geteuid').mockReturnValue(process.geteuid() + 1);
    expect(cache.get('a')).toBeUndefined();
  });

  test('does not believe an entry that was cut short, or that has another name', () => {
    const { folder, file, cache } = filled();
    fs.copyFileSync(file, path.join(folder, 'b'));
    fs.truncateSync(file, fs.statSync(file).size - 1);
    expect([cache.get('a'), cache.get('b')]).toEqual([undefined, undefined]);
  });

  test('drops what has not been used for a month', () => {
    const { folder, file, cache } = filled();
    fs.utimesSync(file, 0, 0);
    cache.set('b', 'text');
    expect(fs.readdirSync(folder)).toEqual(['b']);
  });

  test('is only a miss where it cannot be written', () => {
    const cache = diskHost.openCache(path.join(filled().file, 'below'));
    cache.set('a', 'text');
    expect(cache.get('a')).toBeUndefined();
  });
});

test('a path that cannot be looked at does not pass for a missing one', () => {
  const loop = path.join(scratch(), 'loop');
  fs.symlinkSync(loop, loop);
  expect(() => diskHost.stat(loop)).toThrow('Cannot read');
});

test('an edit that keeps the size and the modification time is seen in the next round', async () => {
  const file = path.join(scratch({ a: 'one' }), 'a');
  const files = new FileCache(diskHost);
  const readText = (name, host) => host.readSource(name).text;
  fs.utimesSync(file, 1, 1);
  expect(files.read(file, readText)).toBe('one');
  const { ctimeMs } = fs.statSync(file);
  await vi.waitUntil(
    () => (fs.writeFileSync(file, 'two'), fs.utimesSync(file, 1, 1), fs.statSync(file).ctimeMs > ctimeMs),
  );
  expect(files.read(file, readText)).toBe('one');
  files.beginRound();
  expect(files.read(file, readText)).toBe('two');
});
