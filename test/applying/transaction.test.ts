import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { describeNeeding } from '../support/needs.ts';
import { isolatedMachine } from '../support/machine.ts';
import { workbench } from './workbench.ts';

const IN_SYNC = '--resource_dependency_requirement=in_sync';
const PATIENCE = { timeout: 60_000 };

describe('the noop gate', () => {
  const manifest = `
    file { 'dependency': path => '@/dependency', content => 'x', noop => true }
    notify { 'dependent': require => File['dependency'] }`;

  test('is open by default', async () => {
    expect(await workbench().apply(manifest, 2)).toContain("Notify[dependent]/message: defined 'message'");
  });

  test('holds back what depends on a resource that noop left out of sync', async () => {
    const bench = workbench();
    const log = await bench.apply(manifest, 0, IN_SYNC);
    expect(log).toContain('Notify[dependent]: Dependency File[dependency] in sync: false');
    expect(log).toContain('Warning: /Stage[main]/Main/Notify[dependent]: Skipping because of out of sync dependencies');
    expect(bench.report().resource_statuses['Notify[dependent]']).toMatchObject({ skipped: true, changed: false });
    bench.write({ dependency: 'x' });
    await bench.apply(manifest, 2, IN_SYNC);
  });

  test('reaches any distance, through classes, and nothing else', async () => {
    const bench = workbench();
    await bench.apply(
      `class first { file { '@/held': content => 'x', noop => true } file { '@/sibling': content => 'x' } }
       class empty {}
       class last { file { '@/near': content => 'x' } }
       include first, empty, last
       Class[first] -> Class[empty] -> Class[last] -> file { '@/far': content => 'x' }`,
      2,
      IN_SYNC,
    );
    expect(Object.keys(bench.tree())).toEqual(['.', 'sibling']);
  });

  test('still previews a dependent that is itself noop', async () => {
    const log = await workbench().apply(manifest, 0, IN_SYNC, '--noop');
    expect(log).toMatch(/Notify\[dependent\]\/message: .*\(noop\)/);
    expect(log).not.toContain('Skipping');
  });
});

describe('the purge guard', () => {
  test('keeps a purged directory that holds a managed file', async () => {
    const bench = workbench({ 'd/sub/managed': 'x', 'd/stray': 'x' });
    const log = await bench.apply(
      `file { '@/d': recurse => true, purge => true, force => true } file { '@/d/sub/managed': ensure => file }`,
      2,
    );
    expect(log).toContain('Not purging @/d/sub, because File[@/d/sub/managed] still depends on it');
    expect([bench.read('d/sub/managed'), bench.has('d/stray')]).toEqual(['x', false]);
  });

  test('says nothing of a directory that the source has too', async () => {
    const bench = workbench({ 'stock/sub/a': 'a', 'd/sub/a': 'a' });
    const log = await bench.apply(
      `file { '@/d': source => '@/stock', recurse => true, purge => true, force => true }
       file { '@/d/sub/own': content => 'own' }`,
      2,
    );
    expect(log).not.toContain('Not purging');
  });

  test('does not count an edge to the purging resource', async () => {
    const bench = workbench({ 'd/stray': 'x' });
    await bench.apply(`file { '@/d': recurse => true, purge => true } -> notify { 'after': }`, 2);
    expect(bench.has('d/stray')).toBe(false);
  });

  describeNeeding(['isolation'], 'with real accounts', () => {
    test('keeps a user who owns a managed file, until the file goes too', async () => {
      const machine = isolatedMachine();
      await machine.sh('useradd -u 64001 needed; useradd -u 64002 stray');
      const manifest = (ensure: string) => `
        resources { 'user': purge => true, unless_system_user => 64000, unless_uid => 65534, before => Notify['after'] }
        notify { 'after': }
        file { '@ROOT@/owned': ensure => ${ensure}, owner => needed }`;
      const users = () => machine.sh('grep -Eo "^(needed|stray):" /etc/passwd || true');
      expect(await machine.apply(manifest('file'), 2)).toMatch(
        /Warning: .*User\[needed\]: Not purging, because File\[@ROOT@\/owned\] still depends on it/,
      );
      expect(await users()).toBe('needed:\n');
      await machine.apply(manifest('absent'), 2);
      expect(await users()).toBe('');
    });
  });
});

describe('refusals', () => {
  test('a cycle names the line of each edge and changes nothing', async () => {
    const bench = workbench();
    const log = await bench.apply(
      `file { '@/free': content => 'x' }
       notify { 'a': require => Notify['b'] }
       notify { 'b': require => Notify['a'] }`,
      1,
    );
    expect(log).toContain('site.pp:2');
    expect(log).toContain('site.pp:3');
    expect(bench.has('free')).toBe(false);
  });

  test("a first run goes on with the schedules in Puppet's state.yaml", async () => {
    const bench = workbench();
    const now = new Date().toISOString().replace('T', ' ').replace('Z', '000000 +00:00');
    const state = `---\nNotify[recent]:\n  :checked: ${now}\nNotify[old]:\n  :checked: 2020-01-01 00:00:00.000000000 Z\n`;
    fs.mkdirSync(path.join(bench.root, 'var/state'), { recursive: true });
    fs.writeFileSync(path.join(bench.root, 'var/state/state.yaml'), state);
    const log = await bench.apply('notify { [recent, old]: schedule => daily }', 2);
    expect(log.match(/Notify\[\w+/g)).toEqual(['Notify[old']);
  });

  test('an unknown schedule is refused before any change', async () => {
    const bench = workbench();
    const log = await bench.apply(`file { '@/a': content => 'x' }\nnotify { 'n': schedule => nightly }`, 1);
    expect(log).toMatch(/site\.pp:2: Could not find schedule nightly/);
    expect(bench.has('a')).toBe(false);
  });

  test.each([
    [`file { ['@/a', '@/./a', '@//a']: ensure => file }`, 'is already declared'],
    [`file { '@/a': ensure => file, audit => colour }`, "there is no attribute 'colour'"],
    [`file { '@/a': ensure => file, noop => yes }`, 'noop'],
    [`file { '@/a': ensure => file, ignore => /x/ }`, 'ignore'],
    [`file { '@/a': target => '' }`, 'target'],
  ])('%s is refused before any change', async (manifest, reason) => {
    const bench = workbench();
    expect(await bench.apply(`file { '@/first': ensure => file } ${manifest}`, 1)).toContain(reason);
    expect(Object.keys(bench.tree())).toEqual(['.']);
  });

  test('tidy spares a managed file however its path is spelt', async () => {
    const bench = workbench({ 'd/managed': 'kept', 'd/stray': 'x' });
    await bench.apply(`file { '@/d//managed': mode => '0644' } tidy { '@/d': recurse => true }`, 2);
    expect(Object.keys(bench.tree())).toEqual(['.', 'd', 'd/managed']);
  });

  test('a refresh command that fails is a failure', async () => {
    const bench = workbench();
    await bench.apply(
      `notify { 'n': } ~> exec { '/bin/true': refreshonly => true, refresh => '/bin/false' } -> file { '@/a': ensure => file }`,
      6,
    );
    expect(bench.has('a')).toBe(false);
    expect(bench.summary().resources).toMatchObject({ failed_to_restart: 1, skipped: 1 });
  });

  test('a directory that stays for want of force is not called removed', async () => {
    const bench = workbench({ 'd/inner': 'x' });
    const log = await bench.apply(`file { '@/d': ensure => absent }`, 2);
    expect(log).toContain("File[@/d]/ensure: Not removing directory; use 'force' to override");
    expect(log).not.toContain('removed');
  });

  test('a broken catalog is named, and a saved one is applied', async () => {
    const bench = workbench({ 'broken.json': '{"name": "n", "resources": [{"type": "File"}]}' });
    expect(await bench.command(1, 'apply', '--catalog', bench.at('broken.json'))).toContain('Not a valid catalog');
    const resources = [{ type: 'File', title: bench.at('a'), parameters: { content: 'saved' } }];
    bench.write({ 'good.json': JSON.stringify({ name: 'n', resources }) });
    await bench.command(0, 'apply', '--catalog', bench.at('good.json'));
    expect(bench.read('a')).toBe('saved');
  });
});

describe('one run at a time', () => {
  const waiting = `
    exec { 'wait': command => 'touch @/started; for i in $(seq 1200); do [ -e @/go ] && break; [ -d @/ ] || break; sleep 0.1; done; touch @/done',
           provider => shell }
    file { '@/later': content => 'x' }`;

  async function started() {
    const bench = workbench();
    const run = bench.start('apply', bench.manifestFile(waiting));
    await vi.waitUntil(() => bench.has('started'), PATIENCE);
    return { bench, ...run };
  }

  test('a second run is refused, and a dead one keeps no lock', async () => {
    const { bench, child, ended } = await started();
    expect(await bench.apply(`notify { 'n': }`, 1)).toContain(`already in progress: process ${child.pid}`);
    await bench.rollBack(1);
    child.kill('SIGKILL');
    await ended;
    await bench.apply(`notify { 'n': }`, 2);
    bench.write({ go: '' });
    await vi.waitUntil(() => bench.has('done'), PATIENCE);
  });

  test.each(['SIGINT', 'SIGTERM'] as const)(
    '%s finishes the current resource and writes the report',
    async (signal) => {
      const { bench, child, ended } = await started();
      let log = '';
      child.stdout.on('data', (text) => (log += text));
      child.kill(signal);
      await vi.waitUntil(() => log.includes(`Caught ${signal}`), PATIENCE);
      bench.write({ go: '' });
      expect((await ended)[0]).toBe(1);
      expect([bench.has('done'), bench.has('later')]).toEqual([true, false]);
      const { transaction_completed, resource_statuses } = bench.report();
      expect([transaction_completed, resource_statuses['Exec[wait]'].changed]).toEqual([false, true]);
    },
  );
});

describe('reports', () => {
  test('count each state, and the last-run files are written', async () => {
    const bench = workbench({ a: 'old' });
    const log = await bench.apply(
      `class web { file { '@/a': content => 'new' } ~> exec { '/bin/true': refreshonly => true } }
       include web
       exec { '/bin/false': } -> notify { 'skipped': }
       notify { 'preview': noop => true, schedule => daily }`,
      6,
      '--summarize',
      '--graph',
      '--evaltrace',
      '--verbose',
    );
    const report = bench.report();
    expect(report).toMatchObject({ report_format: 12, status: 'failed', noop_pending: true });
    expect(report.resource_statuses[`File[${bench.at('a')}]`]).toMatchObject({
      line: 1,
      containment_path: ['Stage[main]', 'Web', `File[${bench.at('a')}]`],
      events: [{ property: 'content', status: 'success', name: 'content_changed' }],
    });
    const { resources, events, time } = bench.summary();
    expect(resources).toMatchObject({ changed: 2, failed: 1, out_of_sync: 4, restarted: 1, skipped: 1, scheduled: 0 });
    expect(events).toEqual({ total: 4, success: 2, failure: 1, noop: 1 });
    expect(Object.keys(time)).toEqual(expect.arrayContaining(['file', 'exec', 'config_retrieval', 'total']));
    expect(log).toMatch(/Resources:\n(.*\n)* +Restarted: 1/);
    expect(log).toContain('Exec[/bin/true]: Evaluated in');
    const state = (name: string) => fs.readFileSync(path.join(bench.root, 'var/state', name), 'utf8');
    expect(state('classes.txt')).toContain('web\n');
    expect(state('resources.txt')).toContain('exec[/bin/false]\n');
    expect(state('graphs/relationships.dot')).toContain('"Exec[/bin/false]" -> "Notify[skipped]"');
  });

  test('audit what was found, after the changes are logged', async () => {
    const bench = workbench({ a: 'old' });
    const manifest = `file { '@/a': content => 'new', audit => mode }`;
    expect(await bench.apply(manifest, 2)).toMatch(/\/content: .*\n.*\/mode: audit change: newly-recorded value 0644/);
    fs.chmodSync(bench.at('a'), 0o600);
    expect(await bench.apply(manifest, 0)).toMatch(/previously recorded value .0644. has been changed to .0600./);
  });

  test('are not written under --no-report', async () => {
    const bench = workbench();
    await bench.apply(`notify { 'n': }`, 2, '--no-report');
    expect(() => bench.report()).toThrow('Cannot read');
    expect(bench.summary().changes.total).toBe(1);
  });
});

describe('Deferred values', () => {
  const copy = `
    file { '@/first': content => 'new' }
    file { '@/second': content => Deferred('file', ['@/first']) }`;

  test('are resolved before the run, or at their turn', async () => {
    const early = workbench({ first: 'old' });
    const late = workbench({ first: 'old' });
    await early.apply(copy, 2);
    await late.apply(copy, 2, '--no-preprocess_deferred');
    expect([early.read('second'), late.read('second')]).toEqual(['old', 'new']);
  });

  test('are validated once resolved', async () => {
    const manifest = `
      file { '@/early': ensure => file }
      file { '@/a': ensure => file, mode => Deferred('upcase', ['zz']) }
      file { '@/late': ensure => file }`;
    const bench = workbench();
    expect(await bench.apply(manifest, 1)).toContain('mode');
    expect(Object.keys(bench.tree())).toEqual(['.']);
    expect(await bench.apply(manifest, 1, '--no-preprocess_deferred')).toContain('mode');
    expect(Object.keys(bench.tree())).toEqual(['.', 'early']);
    expect(bench.summary().resources).toMatchObject({ changed: 1, failed: 1 });
  });

  test('may not be undef, which would leave the attribute unmanaged', async () => {
    const bench = workbench();
    const log = await bench.apply(`file { '@/a': ensure => file, content => Deferred('get', [{}, 'key']) }`, 1);
    expect(log).toContain("Could not resolve 'content' of File[@/a]: the result is undef");
    expect(bench.has('a')).toBe(false);
  });

  test.each(['--preprocess_deferred', '--no-preprocess_deferred'])(
    'hide what touched a secret (%s)',
    async (timing) => {
      const bench = workbench({ a: 'old' });
      const log = await bench.apply(
        `$plain = Deferred('upcase', [Deferred('unwrap', [Sensitive('hunter2')])])
       file { '@/a': content => $plain }
       notify { 'n': message => $plain }
       exec { 'e': command => Deferred('sprintf', ['/bin/ls /no/%s', $plain]) }`,
        6,
        '--show_diff',
        '--debug',
        timing,
      );
      expect(bench.read('a')).toBe('HUNTER2');
      expect(log + JSON.stringify(bench.report())).not.toMatch(/hunter2/i);
    },
  );
});
