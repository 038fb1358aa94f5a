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
  expect(await bench.rollBack(0)).toMatch(/agent is held.*agent --enable/);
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
  expect(await bench.rollBack(0)).toMatch(/touch @\/made\]: Not undone[^]*Left in place: Exec/);
  expect(bench.has('made')).toBe(true);
});

test('what was edited since is kept, unless forced, and then there is a copy', async () => {
  const bench = workbench({ edited: 'old', plain: 'old' });
  const before = bench.tree();
  await bench.apply(`file { ['@/edited', '@/plain']: content => 'new' } file { '@/d': ensure => directory }`, 2);
  bench.write({ edited: 'by hand', 'd/added': 'by hand' });
  const log = await bench.rollBack(1);
  expect(log).toContain('Kept: @/edited has been edited');
  expect(log).toContain('Kept: @/d has been edited');
  expect(['edited', 'd/added', 'plain'].map(bench.read)).toEqual(['by hand', 'by hand', 'old']);
  const copies = [...(await bench.rollBack(0, '--force')).matchAll(/what was there is in (.*)@(.*)/g)];
  expect(bench.tree()).toEqual(before);
  expect(copies.map(([, , name]) => name)).toEqual(['/d', '/edited']);
  for (const name of ['d/added', 'edited'])
    expect(fs.readFileSync(copies[0][1] + bench.at(name), 'utf8')).toBe('by hand');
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

const journalBytes = ({ root }: { root: string }) =>
  Number.parseInt(execFileSync('du', ['-sb', path.join(root, 'var/state/journal')], { encoding: 'utf8' }), 10);

test('a file that a run edits many times is kept once, and each subscriber is still refreshed', async () => {
  const bench = workbench({ lines: `${'#'.repeat(100_000)}\n` });
  const before = bench.tree();
  await bench.apply(
    `Integer[1, 50].each |$n| { file_line { "l$n": path => '@/lines', line => "$n" } }
     File_line['l20'] ~> exec { '/usr/bin/wc -l < @/lines > @/../count': refreshonly => true }`,
    2,
  );
  expect(journalBytes(bench)).toBeLessThan(300_000);
  await bench.rollBack(0);
  expect(bench.tree()).toEqual(before);
  expect(bench.read('../count')).toBe('1\n');
});

test('journals stay within their size, and a change too big for it is made without an undo', async () => {
  const megabytes = (count: number) => Buffer.alloc(count * 2 ** 20);
  const bench = workbench({ a: megabytes(1), b: megabytes(1), 'tree/c': megabytes(3), small: 'old' });
  const remove = (name: string, more = '') =>
    bench.apply(`file { '@/${name}': ensure => absent, force => true } ${more}`, 2, '--journal_max_size=2m');
  await remove('a');
  await remove('b');
  expect((await bench.rollBack(0, '--list')).match(/^\d+/gm)).toEqual(['2']);
  expect(await remove('tree', `file { '@/small': content => 'new' }`)).toContain('This change has no undo');
  expect(journalBytes(bench)).toBeLessThan(2 * 2 ** 20);
  expect(await bench.rollBack(2)).toContain('Left in place: File[@/tree]');
  await bench.rollBack(0, '2');
  expect(Object.keys(bench.tree())).toEqual(['.', 'b', 'small']);
  expect(bench.read('small')).toBe('old');
});

test('tidy is not journaled', async () => {
  const bench = workbench({ 'old.log': 'old' });
  await bench.apply(`tidy { '@/': recurse => 1, matches => '*.log' }`, 2);
  expect(bench.has('old.log')).toBe(false);
  expect(bench.has('../var/state/journal')).toBe(false);
});

/** A service that runs only while its file says "good". */
const service = (ensure: string) => `service { 'app':
  ensure => ${ensure}, provider => base, start => 'grep -q good @/conf && touch @/up', stop => 'rm @/up', status => 'test -e @/up' }`;

test.each([
  ['its restart failed', `~> ${service('running')}`, 6],
  ['it died before its turn', `-> exec { '/bin/rm @/up': } File['@/conf'] -> ${service('running')}`, 6],
  ['the run stopped it', `-> ${service('stopped')}`, 2],
])('a service that a bad file keeps down is started again when %s', async (_, rest, status) => {
  const bench = workbench({ conf: 'good', up: '' });
  await bench.apply(`file { '@/conf': content => 'bad' } ${rest}`, status);
  expect(bench.has('up')).toBe(false);
  await bench.rollBack(0);
  expect(bench.has('up')).toBe(true);
});

test('a service that was down before the run stays down', async () => {
  const bench = workbench({ conf: 'good' });
  await bench.apply(`file { '@/conf': content => 'good too' } ~> ${service('running')}`, 2);
  await bench.rollBack(0);
  expect(bench.has('up')).toBe(false);
});
