// Every refusal here must come from a process with a capped heap that is killed if it takes too long.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { CLI, PROJECT, run, stateFlags } from '../support/cli.ts';
import { describeNeeding } from '../support/needs.ts';
import { scratch, type Files } from '../support/scratch.ts';

async function refusal(files: Files, { heapMiB = 768, flags = [] as string[] } = {}) {
  const cwd = scratch({ 'manifests/site.pp': '', 'facts.json': '{}', ...files });
  const [node, cli] = CLI;
  const command = [node, `--max-old-space-size=${heapMiB}`, cli, 'compile', 'n', '--facts', 'facts.json'];
  const options = { cwd, timeout: 110_000, killSignal: 'SIGKILL' as const };
  const { status, stdout, stderr } = await run([...command, ...stateFlags(cwd), ...flags], options);
  expect({ status, stdout }).toEqual({ status: 1, stdout: '' });
  expect(stderr).not.toMatch(/^\s+at .*js:\d|a fault in bunraku/m);
  return stderr;
}

const code = (text: string) => ({ 'manifests/site.pp': text });
const data = (text: string, format = 'yaml') => ({
  ...code("notice(lookup('a'))"),
  'hiera.yaml': `{version: 5, hierarchy: [{name: Common, path: common, data_hash: ${format}_data}]}`,
  'data/common': text,
});

/** Fourteen keys, each of which names the one before it nine times. */
const pyramid = (line: (level: number) => string, top: string) =>
  data(['a0: &a0 [x]', ...Array.from({ length: 13 }, (_, level) => line(level + 1)), `a: ${top}`].join('\n'));
const nine = (text: string) => `[${Array(9).fill(text).join(', ')}]`;
const doubled = (step: string, start = '[1]') => `$a = Integer[1, 64].reduce(${start}) |$m, $i| { ${step} }`;

/** The limit as docs/reference/limits.md gives it, and what goes past it. */
const CASES: [string, string, () => Files, Parameters<typeof refusal>[1]?][] = [
  ['a file', '64 MiB', () => code(' '.repeat(2 ** 26 + 1))],
  ['an endless file of facts', '64 MiB', () => ({}), { flags: ['--facts', '/dev/zero'] }],
  ['an endless file in a catalog', '256 MiB', () => code("notice(file('/dev/zero'))")],
  ['words and symbols', '2,000,000', () => code(`$a = [${'1,'.repeat(30e6)}]`)],
  ['brackets', '128', () => code('['.repeat(1e5))],
  ['a chain of operators', '1000', () => code(`$a = 1${' + 1'.repeat(1e4)}`)],
  ['a function that calls itself', '400', () => code('function f() { f() } f()')],
  [
    'a template that calls itself',
    '400',
    () => ({ ...code("epp('m/t')"), 'modules/m/templates/t.epp': "<%= epp('m/t') %>" }),
  ],
  ['a defined type that declares itself', '1,000', () => code('define d { d { "${title}x": } } d { a: }')],
  ['resources', '500,000', () => code('Integer[1, 1000000].each |$i| { notify { "n${i}": } }')],
  ['a string that doubles', '134,217,728', () => code(doubled('"${m}${m}"', 'x'))],
  ['an array that doubles', '10,000,000', () => code(doubled('$m + $m'))],
  ['an array that holds itself twice, flattened', '10,000,000', () => code(`${doubled('[$m, $m]')} $a.flatten`)],
  ['the same, as a parameter', '10,000,000', () => code(`${doubled('[$m, $m]')} notify { a: message => $a }`)],
  ['the same, as text', '134,217,728', () => code(`${doubled('[$m, $m]', "sprintf('%999s', x)")} notice("\${a}")`)],
  ['a format', '1000000', () => code("sprintf('%2000000000d', 1)")],
  ['YAML lines and commas', '2,000,000', () => data(`a: [${'[],'.repeat(20e6)}]`)],
  ['YAML nesting', '500', () => data(`a: ${'['.repeat(1e5)}`)],
  ['YAML aliases', '5000000', () => pyramid((level) => `a${level}: &a${level} ${nine(`*a${level - 1}`)}`, '*a13')],
  ['JSON nesting', '1000', () => data(`{"a": ${'['.repeat(1e5)}`, 'json')],
  ['JSON collections', '4,000,000', () => data(`{"a": [${'{},'.repeat(20e6)}1]}`, 'json'), { heapMiB: 1536 }],
  [
    'lookups that multiply',
    '500,000',
    () => pyramid((level) => `a${level}: ${nine(`"%{alias('a${level - 1}')}"`)}`, `"%{alias('a13')}"`),
  ],
  [
    'lookups inside lookups',
    '100',
    () => data(Array.from({ length: 200 }, (_, n) => `a${n || ''}: "%{lookup('a${n + 1}')}"`).join('\n')),
  ],
];

test.each(CASES)('%s: refused past %s', async (_subject, limit, files, options) => {
  expect(await refusal(files(), options)).toMatch(new RegExp(`(of|than|to|\\() ?${limit}\\b(?![\\d,])`));
  const page = fs.readFileSync(path.join(PROJECT, 'docs/reference/limits.md'), 'utf8').replaceAll(',', '');
  expect(page).toMatch(new RegExp(`\\| ${limit.replaceAll(',', '')}\\b`));
});

test('a value nested deeper than the stack is refused', async () => {
  const deep = '$a = Integer[1, 100000].reduce([1]) |$m, $i| { [$m] } notice($a)';
  expect(await refusal(code(deep))).toMatch(/site.pp:1:\d+: A value is too large or too deeply nested/);
});

test('a compile gives up before the heap is full', async () => {
  const hoard = code('$a = Integer[1, 100000000000].map |$i| { [{ a => $i }] }');
  expect(await refusal(hoard, { heapMiB: 384 })).toMatch(/site.pp:1:\d+: The compile has nearly used up its \d+ MiB/);
});

const IMPATIENT = { flags: ['--compile_timeout', '1'] };

test.each([
  ['an endless loop', 'Integer[1, 100000000000].each |$i| {}'],
  ['a pattern that backtracks', `notice('${'a'.repeat(60)}!' =~ /^(a+)+$/)`],
])('%s ends at compile_timeout', async (_subject, text) => {
  expect(await refusal(code(text), IMPATIENT)).toContain('took longer than its limit of 1 second');
});

describeNeeding(['ruby'], 'Ruby', () => {
  test('an endless template ends at compile_timeout', async () => {
    expect(await refusal(code("inline_template('<% loop {} %>')"), IMPATIENT)).toMatch(
      /time limit|longer than its limit/,
    );
  });
});
