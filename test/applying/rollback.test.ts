import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { workbench } from './workbench.ts';

test('files come back whole, after a preview that changes nothing', async () => {
  const bench = workbench({ text: 'old', big: Buffer.alloc(300_000, 7), 'tree/sub/leaf': 'leaf', access: 'same' });
  fs.symlinkSync('text', bench.at('link'));
  fs.symlinkSync('nowhere', bench.at('tree/broken'));
  execFileSync('mkfifo', [bench.at('tree/pipe')]);
  fs.chmodSync(bench.at('tree/sub'), 0o2750);
  const before = bench.tree();
  await bench.apply(
    `file { '@/text': content => 'new', mode => '0600', backup => '.bak' }
     file { '@/big': ensure => link, target => 'text' }
     file { '@/link': ensure => directory }
     file { '@/link/new': content => 'new' }
     file { '@/tree': ensure => absent, force => true }
     file { '@/access': mode => '0400' }`,
    2,
  );
  const applied = bench.tree();
  expect(await bench.rollBack(0, '--noop')).toContain('Would have restored @/tree (noop)');
  expect(bench.tree()).toEqual(applied);
  expect(await bench.rollBack(0)).toMatch(/next agent run will apply the catalog again.*agent --disable/);
  expect(bench.tree()).toEqual(before);
  expect(await bench.rollBack(0)).toContain('already rolled back');
});

test('subscribers are refreshed once, after everything is restored', async () => {
  const bench = workbench({ a: 'old-a ', b: 'old-b\n' });
  await bench.apply(
    `class config { file { ['@/a', '@/b']: content => "new\\n" } }
     class daemon { exec { '/bin/cat @/a @/b >> @/loaded': refreshonly => true } }
     include config, daemon
     Class[config] ~> Class[daemon]`,
    2,
  );
  await bench.rollBack(0);
  expect(bench.read('loaded')).toBe('new\nnew\nold-a old-b\n');
});

test('a command is listed as not undone', async () => {
  const bench = workbench();
  await bench.apply(`exec { '/usr/bin/touch @/made': }`, 2);
  expect(await bench.rollBack(0)).toContain('Exec[/usr/bin/touch @/made]: Not undone');
  expect(bench.has('made')).toBe(true);
});

test('what was edited since is kept, unless forced', async () => {
  const bench = workbench({ edited: 'old', plain: 'old' });
  const before = bench.tree();
  await bench.apply(`file { ['@/edited', '@/plain']: content => 'new' } file { '@/d': ensure => directory }`, 2);
  bench.write({ edited: 'by hand', 'd/added': 'by hand' });
  const log = await bench.rollBack(1);
  expect(log).toContain('Kept: @/edited has been edited');
  expect(log).toContain('Kept: @/d has been edited');
  expect(['edited', 'd/added', 'plain'].map(bench.read)).toEqual(['by hand', 'by hand', 'old']);
  await bench.rollBack(0, '--force');
  expect(bench.tree()).toEqual(before);
});

test('it carries on past a step that fails', async () => {
  const bench = workbench({ first: 'old', 'd/second': 'old' });
  await bench.apply(`file { ['@/first', '@/d/second']: content => 'new' }`, 2);
  fs.rmSync(bench.at('d'), { recursive: true });
  expect(await bench.rollBack(1, '--force')).toContain('Error: File[@/d/second]: Could not restore');
  expect(bench.read('first')).toBe('old');
});

test('runs are listed, can be named, and only the newest are kept', async () => {
  const bench = workbench();
  expect(await bench.rollBack(0)).toContain('Nothing to roll back');
  const apply = (name: string, status: number) =>
    bench.apply(`file { '@/${name}': content => 'x' }`, status, '--journal_keep=2');
  for (const name of ['a', 'b', 'c']) await apply(name, 2);
  await apply('c', 0);
  expect((await bench.rollBack(0, '--list')).match(/^\d+/gm)).toEqual(['3', '2']);
  expect(await bench.rollBack(1, '1')).toContain('no journal of run 1');
  await bench.rollBack(0, '2');
  expect(Object.keys(bench.tree())).toEqual(['.', 'a', 'c']);
  await bench.rollBack(0);
  expect(Object.keys(bench.tree())).toEqual(['.', 'a']);
});

test('journals are private, and a damaged one is named', async () => {
  const bench = workbench({ secret: 'old' });
  await bench.apply(`file { '@/secret': content => 'new' }`, 2);
  const log = path.join(bench.root, 'var/state/journal/1/log.jsonl');
  for (const file of [log, path.dirname(log), path.join(log, '../..')]) expect(fs.statSync(file).mode & 0o77).toBe(0);
  fs.appendFileSync(log, 'scribble\n');
  expect(await bench.rollBack(1)).toMatch(/log\.jsonl:\d+: The journal is damaged/);
  expect(bench.read('secret')).toBe('new');
});

test('--rollback_on_failure undoes a failed run, which still counts as failed', async () => {
  const bench = workbench({ a: 'old' });
  const before = bench.tree();
  const manifest = (command: string) => `file { ['@/a', '@/b']: content => 'new' } -> exec { '${command}': }`;
  await bench.apply(manifest('/bin/false'), 6, '--rollback_on_failure');
  expect(bench.tree()).toEqual(before);
  expect(bench.report().status).toBe('failed');
  await bench.apply(manifest('/bin/true'), 2, '--rollback_on_failure');
  expect(bench.read('a')).toBe('new');
});
