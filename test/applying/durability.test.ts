// What survives a power cut is decided by the order of system calls, so these tests read that order.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { CLI, run, stateFlags } from '../support/cli.ts';
import { describeNeeding } from '../support/needs.ts';
import type { Files } from '../support/scratch.ts';
import { workbench } from './workbench.ts';

const CALLS = 'write,pwrite64,fsync,fdatasync,syncfs,rename,renameat,renameat2,unlink,unlinkat';

/** Applies the manifest, and returns each step that a power cut just after it could have made harmful. */
async function hazardsOf(files: Files, manifest: string) {
  const bench = workbench(files);
  const trace = path.join(bench.root, 'trace');
  const command = [...CLI, 'apply', bench.manifestFile(manifest), '--detailed-exitcodes', ...stateFlags(bench.root)];
  expect(await run(['strace', '-fqy', '-s', '99999', '-e', `trace=${CALLS}`, '-o', trace, ...command])).toMatchObject({
    status: 2,
  });

  const hazards: string[] = [];
  const unsynced = new Set<string>();
  const journal = { synced: '', pending: '' };
  const changed = new Set<string>();
  let syncs = 0;
  function change(name: string) {
    if (name.startsWith('.')) return;
    changed.add(name);
    if (!journal.synced.includes(`${bench.at(name)}\\"`)) hazards.push(`${name} changed before its record was synced`);
    if ([...unsynced].some((file) => file.startsWith('content-')))
      hazards.push(`${name} changed before its copy was synced`);
  }
  for (const line of fs.readFileSync(trace, 'utf8').split('\n')) {
    const [, call = '', opened = ''] = /^\d+ +(\w+)\((?:\d+<([^>]*)>)?/.exec(line) ?? [];
    const file = path.basename(opened);
    const [from, to] = [...line.matchAll(/"([^"]*)"/g)].map(([, name]) => path.basename(name));
    if (call.includes('sync')) syncs++;
    if (call === 'syncfs') unsynced.clear();
    else if (call.includes('sync')) {
      unsynced.delete(file);
      if (file === 'log.jsonl') Object.assign(journal, { synced: journal.synced + journal.pending, pending: '' });
    } else if (call.includes('write') && opened.startsWith(bench.root)) {
      // A file that has been set aside shows under the name that it lost.
      if (path.dirname(opened) === bench.at('.') && bench.has(file) && !line.includes('>(deleted)'))
        hazards.push(`${file} was written under its name`);
      if (file === 'log.jsonl') journal.pending += line;
      else unsynced.add(file);
    } else if (call.startsWith('rename') && bench.has(to)) {
      if (unsynced.has(from) || unsynced.has(to)) hazards.push(`${to} was named before its content was synced`);
      change(to);
    } else if (call.startsWith('unlink') && from in files) change(from);
  }
  return { hazards, changed: changed.size, syncs, names: Object.keys(bench.tree()) };
}

describeNeeding(['strace'], 'before a power cut could come', () => {
  test('the undo record is on disk, and so is a content before it has its name', async () => {
    const found = await hazardsOf(
      { small: 'old', big: Buffer.alloc(100_000), removed: 'old', edited: 'old\n' },
      `file { ['@/small', '@/big', '@/new']: content => 'new' } file { '@/removed': ensure => absent }
       file_line { 'a': path => '@/edited', line => 'a' } file_line { 'b': path => '@/edited', line => 'b' }
       host { 'h': ip => '10.0.0.1', target => '@/hosts' }`,
    );
    expect(found).toMatchObject({ hazards: [], changed: 6 });
  });

  test('hundreds of new files share a few syncs', async () => {
    const found = await hazardsOf(
      { source: 'copied' },
      `Integer[1, 600].each |$n| { file { "@/f$n": * => if $n % 2 == 0 { { content => "$n" } } else { { source => '@/source' } } } }`,
    );
    expect(found).toMatchObject({ hazards: [], changed: 600 });
    expect(found.syncs).toBeLessThan(30);
    expect(found.names).toHaveLength(602);
  });
});

const forty = (attributes: string, folder = '@') =>
  `Integer[1, 40].each |$n| { file { "${folder}/f$n": ${attributes} } }`;

test('a file that was written ahead gets what its source and its directory hold at its turn', async () => {
  const bench = workbench({ source: 'old' });
  await bench.apply(
    `file { '@/first': content => '' } file { '@/source': content => 'new' }
     file { '@/shared': ensure => directory, mode => '2775', group => ${process.getuid!() === 0 ? 4321 : process.getgid!()} }
     ${forty("source => '@/source'")} ${forty("content => 'x'", '@/shared')}`,
    2,
  );
  expect(bench.read('f40')).toBe('new');
  expect(fs.statSync(bench.at('shared/f40')).gid).toBe(fs.statSync(bench.at('shared')).gid);
});

test('a directory that changes between two such files has its effect on the later', async () => {
  const bench = workbench({ 'real/old': '' });
  fs.symlinkSync('real', bench.at('alias'));
  const group = process.getuid!() === 0 ? 4321 : process.getgid!();
  await bench.apply(
    `${forty("content => 'x'", '@/alias')} file { '@/real': mode => '2775', group => ${group} }
     file { '@/alias/later': content => 'x' }`,
    2,
  );
  expect(['f40', 'later'].map((name) => fs.statSync(bench.at(`real/${name}`)).gid)).toEqual([process.getgid!(), group]);
});

test('a file that was written ahead and then skipped leaves nothing behind', async () => {
  const bench = workbench();
  await bench.apply(
    `${forty("content => 'x'")} file { '@/missing/a': content => 'x' } -> file { '@/skipped': content => 'x' }`,
    6,
  );
  expect(Object.keys(bench.tree())).toHaveLength(41);
});

test('after a power cut in a slow run, its own files go and an edit stays', async () => {
  const bench = workbench({ source: 'copied' });
  await bench.apply(`${forty('content => "$n"')} file { '@/copy': source => '@/source' }`, 2);
  const log = path.join(bench.root, 'var/state/journal/1/log.jsonl');
  const lines = fs.readFileSync(log, 'utf8').split('\n');
  const synced = lines.slice(0, lines.findIndex((line) => line.includes('"foreseen"')) + 1).join('\n');
  fs.writeFileSync(
    log,
    `${synced.replace(/"boot":"[^"]*"/, '"boot":"earlier"').replaceAll(/"time":\d+/g, '"time":1')}\n`,
  );
  bench.write({ f7: 'by hand' });
  await bench.rollBack(1);
  // Only its time could vouch for the copy, and it is younger than this machine's start.
  expect(Object.keys(bench.tree())).toEqual(['.', 'copy', 'f7', 'source']);
});
