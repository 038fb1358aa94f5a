import { createHash } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { describeNeeding } from '../support/needs.ts';
import { workbench } from './workbench.ts';

const sha256 = (text: string) => createHash('sha256').update(text).digest('hex');

async function serve(answer: http.RequestListener) {
  const server = http.createServer(answer).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

describe('file', () => {
  test('a checksum as content stands for what it sums, and a lookalike is literal', async () => {
    const bench = workbench({ a: 'x' });
    await bench.apply(`file { '@/a': content => '{sha256}${sha256('x')}'; '@/b': content => '{SSHA}abc' }`, 2);
    expect(['a', 'b'].map(bench.read)).toEqual(['x', '{SSHA}abc']);
  });

  test('a followed link is taken for what it leads to', async () => {
    const bench = workbench({ 'folder/inner': 'kept' });
    const links = { 'to-folder': 'folder', broken: 'nowhere', ahead: 'made' };
    for (const [name, target] of Object.entries(links)) fs.symlinkSync(target, bench.at(name));
    const before = bench.tree();
    const log = await bench.apply(
      `File { links => follow }
       file { '@/to-folder': content => 'new' }
       file { '@/broken': ensure => directory }
       file { '@/ahead': ensure => file }`,
      6,
    );
    expect(log).toContain("use 'force' to override");
    expect(log).toContain('@/broken is a link that leads nowhere');
    expect(bench.tree()).toEqual({ ...before, made: expect.stringMatching(/^file 644/) });
    await bench.rollBack(0);
    expect(bench.tree()).toEqual(before);
  });

  test('an empty list of sources fails its file alone, and purges nothing', async () => {
    const bench = workbench({ 'd/a': 'kept' });
    const log = await bench.apply(`file { '@/d': source => [], recurse => true, purge => true } notify { 'n': }`, 6);
    expect(log).toContain('The list of sources is empty');
    expect(bench.read('d/a')).toBe('kept');
  });

  test('a source that is a broken link is passed over', async () => {
    const bench = workbench({ fallback: 'fallback' });
    fs.symlinkSync('nowhere', bench.at('broken'));
    await bench.apply(`file { '@/a': source => ['@/broken', '@/fallback'] }`, 2);
    expect(bench.read('a')).toBe('fallback');
  });

  test('a target replaces a file that is merely present', async () => {
    const bench = workbench({ a: 'old' });
    await bench.apply(`file { '@/a': ensure => present, target => 'b' }`, 2);
    expect(fs.readlinkSync(bench.at('a'))).toBe('b');
    await bench.rollBack(0);
    expect(bench.read('a')).toBe('old');
  });

  test('a symbolic mode keeps an inherited set-gid bit, and X needs a plus', async () => {
    const bench = workbench({ 'shared/a': 'a' });
    fs.chmodSync(bench.at('shared'), 0o2775);
    const log = await bench.apply(
      `file { '@/shared/d': ensure => directory, mode => 'o-rx' }
       file { '@/shared/a': mode => 'u=rwX' }`,
      6,
    );
    expect(fs.statSync(bench.at('shared/d')).mode & 0o7777).toBe(0o2750);
    expect(log).toContain("X only works with the '+' operator");
  });

  test('a directory that cannot be backed up draws a warning', async () => {
    const bench = workbench({ 'd/a': 'a' });
    const log = await bench.apply(`file { '@/d': ensure => absent, backup => '.bak' }`, 2);
    expect(log).toContain('Could not back up a directory without force');
  });

  test('a diff shows text, and only names binary content', async () => {
    const bench = workbench({ text: 'same\nold\n', binary: Buffer.from([0, 255]) });
    const log = await bench.apply(`file { ['@/text', '@/binary']: content => "same\\nnew\\r\\n" }`, 2, '--show_diff');
    expect(log).toContain(' same\n-old\n+new^M');
    expect(log).toContain('Binary files differ');
  });

  test('a tree is copied and purged, and refused content stays out', async () => {
    const bench = workbench({ 'stock/good': 'ok', 'stock/sub/bad': 'no', 'copy/stray': 'x' });
    await bench.apply(
      `file { '@/copy': source => '@/stock', recurse => true, purge => true, validate_cmd => '/bin/grep -q ok %' }`,
      6,
    );
    expect(Object.keys(bench.tree()).filter((name) => name.startsWith('copy/'))).toEqual(['copy/good', 'copy/sub']);
  });

  test('a bucket keeps replaced content under its checksum', async () => {
    const bench = workbench({ a: 'old' });
    await bench.apply(`file { '@/a': content => 'new', backup => puppet }`, 2);
    const hex = sha256('old');
    const kept = path.join(bench.root, 'var/clientbucket', ...hex.slice(0, 8).split(''), hex, 'contents');
    expect(fs.readFileSync(kept, 'utf8')).toBe('old');
  });

  test('a large source is streamed', async () => {
    const bench = workbench({ huge: '' });
    const size = 256 * 2 ** 20;
    fs.truncateSync(bench.at('huge'), size);
    await bench.apply(
      `file { '@/copy': source => '@/huge' } -> exec { '/bin/grep VmHWM /proc/$PPID/status > @/peak': }`,
      2,
    );
    expect(fs.statSync(bench.at('copy')).size).toBe(size);
    expect(Number(/\d+/.exec(bench.read('peak'))![0]) * 1024).toBeLessThan(size / 2);
  });

  test('an unchanged HTTP source that sends only an ETag is not fetched again', async () => {
    let [body, fetched] = ['first', 0];
    const url = await serve((request, response) => {
      if (request.url === '/moved') return void response.writeHead(302, { location: '/file' }).end();
      if (request.method === 'GET') fetched++;
      response.writeHead(200, { etag: `"${body.length}"` }).end(body);
    });
    const bench = workbench();
    const manifest = `file { '@/a': source => '${url}/moved' }`;
    await bench.apply(manifest, 2);
    await bench.apply(manifest, 0);
    expect([bench.read('a'), fetched]).toEqual(['first', 1]);
    bench.write({ a: 'drift' });
    await bench.apply(manifest, 2);
    expect(bench.read('a')).toBe('first');
    body = 'second';
    await bench.apply(manifest, 2);
    expect(bench.read('a')).toBe('second');
  });

  test('checksum => etag takes the ETag for a digest, and does not go by the date', async () => {
    const headers = { etag: `"${sha256('new')}"`, 'last-modified': 'Sat, 01 Jan 2000 00:00:00 GMT' };
    const url = await serve((_request, response) => void response.writeHead(200, headers).end('new'));
    const bench = workbench({ a: 'old' });
    await bench.apply(`file { '@/a': source => '${url}/a' }`, 0);
    await bench.apply(`file { '@/a': source => '${url}/a', checksum => etag }`, 2);
    expect(bench.read('a')).toBe('new');
  });

  test('a download that is cut short, wrong or refused leaves the old file, and shows no password', async () => {
    const url = await serve((request, response) => {
      if (request.url === '/error') return void response.writeHead(500).end('error page');
      if (request.url === '/wrong')
        return void response.writeHead(200, { 'x-checksum-sha256': sha256('right') }).end('wrong');
      response.writeHead(200, { 'content-length': 100, 'last-modified': 'Fri, 01 Jan 2100 00:00:00 GMT' });
      if (request.method === 'HEAD') response.end();
      else response.write('half', () => response.destroy());
    });
    const bench = workbench({ short: 'old', wrong: 'old', error: 'old' });
    const before = bench.tree();
    const source = url.replace('//', '//user:hunter2@');
    const log = await bench.apply(`[short, wrong, error].each |$n| { file { "@/$n": source => "${source}/$n" } }`, 4);
    expect(bench.tree()).toEqual(before);
    expect(log).not.toContain('hunter2');
  });
});

describeNeeding(['isolation'], 'file, as root', () => {
  test('owner and mode are in place before the content is visible', async () => {
    const bench = workbench();
    await bench.apply(
      `file { '@/a': content => 'x', owner => 4321, mode => '0640', validate_cmd => 'test ! -e @/a && stat -c "%u %a" ^ > @/seen', validate_replacement => '^' }
       file { '@/unknown': content => 'x', owner => nosuchuser }`,
      6,
    );
    expect(bench.read('seen')).toBe('4321 640\n');
    expect(Object.keys(bench.tree())).toEqual(['.', 'a', 'seen']);
  });

  test("a link in its owner's directory gets that user's group", async () => {
    const bench = workbench();
    await bench.apply(
      `file { '@/home': ensure => directory, owner => daemon }
       file { ['@/home/link', '@/link']: ensure => link, target => 'x', owner => daemon }
       file { '@/either': ensure => file, owner => [daemon, root] }`,
      2,
    );
    const tree = bench.tree();
    expect([tree['home/link'], tree.link]).toEqual(['link 1:1 x', 'link 1:0 x']);
    expect(tree.either).toContain(' 0:0 ');
  });

  test("another user's link never redirects a write", async () => {
    const bench = workbench({ 'system/precious': 'precious', 'home/keep': '' });
    fs.chownSync(bench.at('home'), 4321, 4321);
    for (const [name, target] of Object.entries({
      folder: 'system',
      file: 'system/precious',
      followed: 'system/precious',
      '.fresh.bunraku-new': 'system/precious',
    })) {
      fs.symlinkSync(bench.at(target), bench.at(`home/${name}`));
      fs.lchownSync(bench.at(`home/${name}`), 4321, 4321);
    }
    const system = () => Object.entries(bench.tree()).filter(([name]) => name.startsWith('system'));
    const before = system();
    const log = await bench.apply(
      `file { ['@/home/folder/precious', '@/home/folder/new', '@/home/file', '@/home/fresh']: content => 'x', owner => 4321 }
       file { '@/home/followed': links => follow, owner => 4321, mode => '0666' }`,
      6,
    );
    expect(system()).toEqual(before);
    expect(log).toContain('Will not follow @/home/folder');
    expect(['home/file', 'home/fresh'].map(bench.read)).toEqual(['x', 'x']);
  });
});

describe('exec', () => {
  test('a time-out ends the whole process group', async () => {
    const bench = workbench();
    const command = `(trap "" TERM; exec sleep 600) & echo $! > @/pid; wait`;
    expect(await bench.apply(`exec { '${command}': provider => shell, timeout => 2 }`, 4)).toContain('timeout');
    const isGone = () => {
      try {
        return / Z /.test(fs.readFileSync(`/proc/${bench.read('pid').trim()}/stat`, 'utf8'));
      } catch {
        return bench.has('pid');
      }
    };
    await vi.waitUntil(isGone, { timeout: 30_000 });
  });

  test('guards, surroundings and accepted statuses', async () => {
    const bench = workbench({ there: '' });
    await bench.apply(
      `Exec { path => '/usr/bin:/bin', cwd => '@/' }
       exec { 'touch no': creates => '@/there' }
       exec { 'touch neither': onlyif => ['true', 'false'] }
       exec { 'echo $A > ran; exit 3': unless => 'false', environment => 'A=b c', umask => '077', returns => [3] }
       exec { 'array': command => ['touch', 'a; b'] }`,
      2,
    );
    expect(Object.keys(bench.tree())).toEqual(['.', 'a; b', 'ran', 'there']);
    expect([bench.read('ran'), fs.statSync(bench.at('ran')).mode & 0o777]).toEqual(['b c\n', 0o600]);
  });
});

test('of several contents the last is written, and none leaves the content alone', async () => {
  const bench = workbench({ first: 'one', other: 'other', free: 'free' });
  await bench.apply(`file { ['@/first', '@/other']: content => ['one', 'two'] } file { '@/free': content => [] }`, 2);
  expect(['first', 'other', 'free'].map(bench.read)).toEqual(['two', 'two', 'free']);
});
