import fs from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { commandOutput, runCommand } from '../../packages/agent/src/system/command.ts';
import { bunraku, stateFlags } from '../support/cli.ts';
import { isolatedMachine } from '../support/machine.ts';
import { describeNeeding } from '../support/needs.ts';
import { eventually } from '../support/server.ts';
import { workbench } from './workbench.ts';

const shell = (line: string, options = {}) => runCommand(['sh', '-c', line], options);

describe("a command's output", () => {
  test('arrives whole and in order, at any size, with several commands at once', () =>
    fc.assert(
      fc.asyncProperty(fc.array(fc.integer({ min: 0, max: 60_000 }), { maxLength: 3 }), async (counts) => {
        const outputs = await Promise.all(counts.map((count) => commandOutput(['seq', String(count)])));
        const expected = counts.map((count) => Array.from({ length: count }, (_, at) => `${at + 1}\n`).join(''));
        expect(outputs).toEqual(expected);
      }),
      { seed: 1, numRuns: 25 },
    ));

  test('goes through a real pipe, which /dev/stderr can name', async () => {
    const line = 'test -p /dev/stdout && echo a && echo b >/dev/stderr && echo c';
    expect(await shell(line)).toEqual({ status: 0, stdout: 'a\nc\n', stderr: 'b\n' });
    expect((await shell(line, { combine: true })).stdout).toBe('a\nb\nc\n');
  });

  test('is never taken for complete when it is not', async () => {
    await expect(shell('echo half; kill -KILL $$')).rejects.toThrow('ended by SIGKILL');
    await expect(runCommand(['head', '-c', '65M', '/dev/zero'])).rejects.toThrow('printed more than');
  });

  test('leaves no descriptor behind', async () => {
    const open = () => fs.readdirSync('/proc/self/fd').length;
    await shell('true');
    const before = open();
    for (let round = 0; round < 5; round++)
      await Promise.allSettled([runCommand(['/no/such/program'])]).then(() => shell('true'));
    expect(open()).toBeLessThanOrEqual(before);
  });
});

describe('an exec', () => {
  test('does not wait for its daemon, which can go on writing after the run and is not heard in later commands', async () => {
    const bench = workbench({
      daemon: `#!/bin/sh\ncd "$(dirname "$0")"\nwhile [ -e daemon ] && [ ! -e go ]; do echo chatter; sleep 0.02; done\nseq 50000 && touch alive\n`,
    });
    const log = await bench.apply(
      `exec { '/bin/sh @/daemon &': } -> exec { '/bin/sleep 0.1; echo second': logoutput => true }`,
      2,
    );
    expect(log).toContain('returns: second');
    expect(log).not.toContain('chatter');
    bench.write({ go: '' });
    await eventually(() => expect(bench.has('alive')).toBe(true));
  });

  test('fails when a signal ends it, whatever returns allows; such a guard has said no', async () => {
    const bench = workbench();
    const killed = `['/bin/sh', '-c', 'kill -TERM $$']`;
    expect(await bench.apply(`exec { 'a': command => ${killed}, returns => [0, 143] }`, 4)).toContain('SIGTERM');
    await bench.apply(`exec { '/bin/true': onlyif => [${killed}] }`, 0);
  });

  test('takes numbers as arguments, and a service takes its commands as arrays', async () => {
    const bench = workbench();
    const manifest = `
      exec { 'a': command => ['/usr/bin/install', '-m', 600, '/dev/null', '@/a'], onlyif => [['/usr/bin/test', 1, '-lt', 2]] }`;
    await bench.apply(manifest, 2);
    expect(fs.statSync(bench.at('a')).mode & 0o777).toBe(0o600);
    const service = `service { 's': ensure => running, provider => base, start => ['/bin/touch', '@/is up'], status => ['/usr/bin/test', '-e', '@/is up'] }`;
    await bench.apply(service, 2);
    await bench.apply(service, 0);
  });

  test.each([
    `[Sensitive('PASSWORD=hunter2'), 'A=b']`,
    `Sensitive(['PASSWORD=hunter2'])`,
    `Sensitive("PASSWORD=x\\nhunter2")`,
  ])('keeps the value of the environment %s out of the log and the report', async (environment) => {
    const bench = workbench();
    const log = await bench.apply(`exec { '/bin/echo "denied: $PASSWORD"; exit 1': environment => ${environment} }`, 4);
    expect(log).toContain('denied: ');
    expect(log + JSON.stringify(bench.report())).not.toContain('hunter2');
  });
});

describe('settings', () => {
  test('path is the PATH of commands', async () => {
    const bench = workbench({ 'bin/sample': '#!/bin/sh\necho "$PATH"\n' });
    const log = await bench.apply(
      `exec { 'sample': provider => shell, logoutput => true }`,
      2,
      '--path',
      `${bench.at('bin')}:/bin`,
    );
    expect(log).toContain('returns: @/bin:/bin:/usr/sbin:/sbin\n');
  });

  test('the hooks go round the run, and either can fail it', async () => {
    const bench = workbench();
    const apply = (pre: string, post: string) => {
      const hooks = [
        '--prerun_command',
        `echo pre >${bench.at('log')}; ${pre}`,
        '--postrun_command',
        `echo post >>${bench.at('log')}; ${post}`,
      ];
      return bunraku([
        'apply',
        bench.manifestFile(`exec { '/bin/echo run >>@/log': }`),
        ...hooks,
        ...stateFlags(bench.root),
      ]);
    };
    expect([(await apply('true', 'true')).status, bench.read('log')]).toEqual([0, 'pre\nrun\npost\n']);
    expect([(await apply('false', 'true')).status, bench.read('log')]).toEqual([1, 'pre\npost\n']);
    expect(await apply('true', 'false')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('postrun_command'),
    });
    expect(bench.report()).toMatchObject({
      status: 'failed',
      logs: expect.arrayContaining([expect.objectContaining({ level: 'err' })]),
    });
  });
});

test('ensure => true is refused, and the file stays', async () => {
  const bench = workbench({ a: 'keep' });
  await bench.apply(`file { '@/a': ensure => true }`, 1);
  expect(bench.read('a')).toBe('keep');
});

describeNeeding(['isolation', 'cron'], 'a read that fails', () => {
  test('a full temporary folder loses neither a crontab nor a password', async () => {
    const machine = isolatedMachine({}, { TMPDIR: 'full' });
    await machine.sh(`mkdir full; echo '0 1 * * * /bin/backup' | crontab -; useradd -M -p old u1
      mount -t tmpfs -o size=4k full full; head -c 4k /dev/zero >full/x`);
    const manifest = `cron { 'a': command => '/bin/true', environment => "A=1\\nB=2" } user { 'u1': password => 'new' }`;
    await machine.apply(manifest, 2);
    await machine.apply(manifest, 0);
    expect(await machine.sh('crontab -l')).toContain('/bin/backup\n# Puppet Name: a\nA=1\nB=2\n');
    await machine.bunraku('rollback');
    expect(await machine.sh('getent shadow u1')).toMatch(/^u1:old:/);
  });

  test.each([
    ['getent', 'exit 1', `user { 'remote': ensure => present }`],
    ['crontab', 'kill -KILL $$', `cron { 'a': command => '/bin/true' }`],
    [
      'rpm',
      '[ $1 = --eval ] && echo /none; echo "error: cannot open Packages database" >&2',
      `package { 'a': ensure => absent, provider => rpm, allow_virtual => false }`,
    ],
  ])('by %s fails the resource', async (tool, script, manifest) => {
    const machine = isolatedMachine({ [`bin/${tool}`]: `#!/bin/sh\n${script}\n` });
    expect(await machine.apply(manifest, 4)).toContain('Could not evaluate');
  });

  test('without /proc, commands are still read', async () => {
    const machine = isolatedMachine();
    // A Node that is linked to libraries beside it finds them through this one entry.
    await machine.sh(`mount -t tmpfs none /proc; mkdir /proc/self; ln -s '${process.execPath}' /proc/self/exe`);
    expect(await machine.apply(`exec { '/bin/echo heard': logoutput => true }`, 2)).toContain('returns: heard');
  });
});
