import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { COMMANDS } from '../../apps/cli/src/shell/command-table.ts';
import { bunraku, CLI, PROJECT, run, stateFlags } from '../support/cli.ts';
import { scratch } from '../support/scratch.ts';

const inShell = (script: string, options = {}) => run(['bash', '-c', script, 'bash', ...CLI], options);
const printed = async (...args: string[]) =>
  (await bunraku(['config', 'print', ...stateFlags(scratch()), ...args])).stdout;

test('--version is that of the package', async () => {
  const { version } = JSON.parse(fs.readFileSync(path.join(PROJECT, 'package.json'), 'utf8'));
  expect(await bunraku(['--version'])).toEqual({ status: 0, stdout: `${version}\n`, stderr: '' });
});

test.each([...COMMANDS.keys()])('%s has help whose examples use only flags that it takes', async (name) => {
  const { status, stdout } = await bunraku([name, '--help']);
  expect(status).toBe(0);
  const examples = stdout.split('Examples:')[1].split('\n\n')[0];
  expect(examples).toContain(`bunraku ${name}`);
  const own = examples
    .match(new RegExp(`bunraku ${name}\\b(?:'[^']*'|"[^"]*"|[^|>\\n])*`, 'g'))!
    .map((line) => line.replace('bunraku', '"$@"'));
  // Flags are checked before help is printed, and nothing is run.
  const checked = await inShell(own.map((line) => `${line} --help >/dev/null`).join(' && '));
  expect(checked).toMatchObject({ status: 0, stderr: '' });
});

describe('flags', () => {
  test.each([
    [['--noop', 'noop'], 'true'],
    [['--no-report', 'report'], 'false'],
    [['--noop=false', 'noop'], 'false'],
    [['--strict=error', 'strict'], 'error'],
    [['--strict-variables', 'strict_variables'], 'true'],
    [['--color', 'false', 'color'], 'false'],
    [['--masterport', '1', 'serverport'], '1'],
    [['--runinterval', '2h', 'splaylimit'], '7200'],
    [['--database', 'postgres://me:p@ss@db/x', 'database'], 'postgres://me:[redacted]@db/x'],
  ])('%j', async (args, value) => expect(await printed(...args)).toBe(`${value}\n`));

  test.each([
    [['compiel'], "Unknown command 'compiel'\n  Did you mean 'compile'?"],
    [['parser', 'validate'], "Unknown command 'parser'\n  Use 'bunraku validate'."],
    [['config', 'print', '--nopo'], 'Unknown flag --nopo\n  Did you mean --noop?'],
    [['config', 'print', '--no-vardir'], 'Unknown flag --no-vardir'],
    [['config', 'print', '--vardir', '--noop'], '--vardir needs a value'],
    [['config', 'print', '--render-as', 'xml'], 'must be one of text, json'],
    [['config', 'print', '--noop=maybe'], 'noop must be true or false'],
    [['config', 'set'], "Unknown action 'set'"],
    [['enc'], "Missing argument NODE\n  See 'bunraku enc --help'."],
    [['enc', 'a', 'b'], "Unexpected argument 'b'"],
  ])('%j is refused', async (args, words) => {
    expect(await bunraku(args)).toEqual({ status: 1, stdout: '', stderr: expect.stringContaining(words) });
  });
});

describe('output', () => {
  const onTerminal = (flags: string, env: object) =>
    inShell(`script -qec "$* config print noop --confdir . ${flags}" /dev/null`, {
      cwd: scratch({ 'puppet.conf': 'unheard_of = 1' }),
      env: { PATH: process.env.PATH, TERM: 'xterm', ...env },
    });

  test('is coloured only on a terminal, and never with NO_COLOR', async () => {
    expect((await onTerminal('', {})).stdout).toContain('\x1b[33mWarning: ');
    for (const plain of [
      onTerminal('', { NO_COLOR: '1' }),
      onTerminal('--color=false', {}),
      onTerminal('2>&1 | cat', {}),
    ]) {
      expect((await plain).stdout).toMatch(/^Warning: [^\x1b]*$/);
    }
  });

  test('that nobody reads is no error, but output that is lost is one', async () => {
    expect(await inShell('exec > >(true); wait $!; "$@" config print')).toMatchObject({ status: 0, stderr: '' });
    expect(await inShell('"$@" config print > /dev/full')).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/^Error: ENOSPC.*\n$/),
    });
  });

  test('goes to a file with logdest', async () => {
    const root = scratch({ 'conf/puppet.conf': 'unheard_of = 1\nlogdest = run.log' });
    expect((await bunraku(['config', 'print', ...stateFlags(root)])).stderr).toBe('');
    expect(fs.readFileSync(path.join(root, 'var/log/run.log'), 'utf8')).toMatch(/Z Warning: .*unheard_of/);
  });
});

test('Bash completes commands, actions, flags and their values', async () => {
  const lines = [
    'comp',
    'node de',
    'compile a --pub',
    'compile a --render-as s',
    'apply --strict e',
    'apply --no-preproc',
  ];
  const tries = lines.map(
    (line) => `COMP_WORDS=(bunraku ${line}); COMP_CWORD=${line.split(' ').length}; _bunraku; echo "\${COMPREPLY[*]}"`,
  );
  const { stdout } = await inShell(['source <("$@" completion bash)', ...tries].join('\n'));
  expect(stdout).toBe(
    'compile completion\ndeactivate\n--publish --publicdir\nsummary\nerror\n--no-preprocess_deferred\n',
  );
});
