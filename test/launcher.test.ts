import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { CLI, PROJECT, run, stateFlags } from './support/cli.ts';
import { scratch } from './support/scratch.ts';

const loadedBy = async (...words: string[]) => {
  const program = `
    const { loaded, runPrecompiled } = require(${JSON.stringify(CLI[1])});
    runPrecompiled(process.argv[2]);
    const states = () => Array.from(loaded, ([name, { script }]) => [name, script.cachedDataRejected === false]);
    process.on('exit', () => console.log(JSON.stringify(Object.fromEntries(states()))));`;
  const { stdout } = await run([process.execPath, `${scratch({ 'check.cjs': program })}/check.cjs`, ...words]);
  return JSON.parse(stdout.trimEnd().split('\n').at(-1)!) as unknown;
};

const readingYaml = () => ['--hiera_config', `${scratch({ 'hiera.yaml': 'version: 5' })}/hiera.yaml`];
const LOOKUP = `notice(lookup(a, { default_value => 1 }))`;

test.each(['agent', 'apply', 'compile', 'deploy', 'facts', 'server'])(
  'V8 accepts the bytecode of %s',
  async (command) => {
    expect(await loadedBy(command, '--help')).toEqual({
      [command]: true,
      ...(command === 'deploy' && { kysely: true }),
    });
  },
);

test('a library is loaded only by a run that needs it', async () => {
  const applying = (...words: string[]) => loadedBy('apply', '-e', ...words, ...stateFlags(scratch()));
  expect(await applying('notify { plain: }')).toEqual({ apply: true });
  expect(await applying(LOOKUP, ...readingYaml())).toEqual({ apply: true, 'js-yaml': true });
});

test("V8 knows the flags that a run is tuned by, and takes a library's bytecode after they have been set", async () => {
  const watch = `
    const vm = require('node:vm');
    vm.Script = class extends vm.Script {
      constructor(code, options) {
        super(code, options);
        if (options?.cachedData) console.log('rejected:', this.cachedDataRejected);
      }
    };`;
  const root = scratch({ 'watch.cjs': watch });
  const words = ['apply', '-e', LOOKUP, ...readingYaml(), ...stateFlags(root)];
  const { stdout, stderr } = await run([process.execPath, '--require', `${root}/watch.cjs`, CLI[1], ...words]);
  expect([stdout.match(/rejected: .*/g), stderr]).toEqual([['rejected: false', 'rejected: false'], '']);
});

test.each([
  [10, '1'],
  [150, '2'],
])('after %i changes the young generation grows by a factor of %s', async (count, factor) => {
  const watch = `
    const v8 = require('node:v8');
    const { setFlagsFromString } = v8;
    let last;
    v8.setFlagsFromString = (flags) => setFlagsFromString((last = flags));
    process.on('exit', () => console.log(last));`;
  const root = scratch({ 'watch.cjs': watch });
  const words = ['apply', '-e', `Integer[1, ${count}].each |$n| { notify { "n$n": } }`, ...stateFlags(root)];
  const { stdout } = await run([process.execPath, '--require', `${root}/watch.cjs`, CLI[1], ...words]);
  expect(stdout).toContain(`--semi-space-growth-factor=${factor}`);
});

test('a rehearsal gets as far as applying, though it may start no program', async () => {
  const root = scratch();
  for (const part of ['dist', 'scripts/rehearse.cjs']) {
    fs.cpSync(path.join(PROJECT, part), `${root}/${part}`, { recursive: true });
  }
  const words = ['apply', '-e', 'notify { reached: }', ...stateFlags(root)];
  const { stdout } = await run([process.execPath, `${root}/scripts/rehearse.cjs`, ...words], { env: {} });
  expect(stdout).toContain('Notice: reached');
});

test('a Node that has no bytecode still applies a manifest', async () => {
  const root = scratch();
  fs.cpSync(path.join(PROJECT, 'dist'), `${root}/dist`, {
    recursive: true,
    filter: (file) => !/precompiled/.test(file),
  });
  const manifest = `file { '${root}/made': content => 'here' }`;
  const result = await run([process.execPath, `${root}/dist/cli.js`, 'apply', '-e', manifest, ...stateFlags(root)]);
  expect(result).toMatchObject({ status: 0, stderr: '' });
  expect(fs.readFileSync(`${root}/made`, 'utf8')).toBe('here');
});

test('SIGUSR1 opens no debugger, however early it comes', async () => {
  // Node runs this before the launcher, and it waits until the signal has been acted on.
  const early = `process.kill(process.pid, 'SIGUSR1'); Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 200);`;
  const root = scratch({ 'early.cjs': early });
  const env = { ...process.env, NODE_OPTIONS: `--require ${root}/early.cjs` };
  const { status, stderr } = await run([CLI[1], 'apply', '-e', '', ...stateFlags(root)], { env });
  expect([status, stderr]).toEqual([0, expect.stringMatching(/^(Starting inspector on .* failed.*\n)+$/)]);
});

test('nor does it in a command that was started as a script of node', async () => {
  const manifest = `exec { '/bin/kill -USR1 $PPID; sleep 0.2': }`;
  expect(await run([...CLI, 'apply', '-e', manifest, ...stateFlags(scratch())])).toMatchObject({
    status: 0,
    stderr: '',
  });
});
