import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { describeNeeding } from '../../../test/support/needs.ts';
import {
  compareAlpineVersions,
  compareGemVersions,
  comparePythonVersions,
} from '../src/providers/package/other-versions.ts';
import { compareDebianVersions, compareRpmVersions, satisfies } from '../src/providers/package/versions.ts';

function versionPairs(marks: string[]) {
  const part = fc.array(fc.constantFrom('0', '1', '2', '10', '01', 'a', 'B', 'rc', '.', '.', ...marks), {
    maxLength: 4,
  });
  const version = fc
    .tuple(fc.constantFrom('0', '0', '0', '1'), part, part)
    .map(([epoch, upstream, release]) => `${epoch}:1${upstream.join('')}-1${release.join('')}`);
  return fc.sample(fc.tuple(version, version), { numRuns: 200, seed: 7 });
}

test('Debian versions are ordered as dpkg orders them', () => {
  const pairs = versionPairs(['~', '+']);
  const script = `while read a b; do
    if dpkg --compare-versions $a lt $b; then echo -1; elif dpkg --compare-versions $a eq $b; then echo 0; else echo 1; fi
  done`;
  const input = pairs.map((pair) => `${pair.join(' ')}\n`).join('');
  const expected = execFileSync('sh', ['-c', script], { input, encoding: 'utf8' }).trim().split('\n');
  expect(pairs.map(([a, b]) => String(compareDebianVersions(a, b)))).toEqual(expected);
});

describeNeeding(['rpm'], 'rpm versions', () => {
  test('are ordered as rpm orders them', () => {
    const pairs = versionPairs(['~', '^', '_']);
    const macros = pairs.map(([a, b]) => `%{lua:print(rpm.vercmp("${a}", "${b}"))}`).join(' ');
    const expected = execFileSync('rpm', ['--eval', macros], { encoding: 'utf8' }).trim().split(' ');
    expect(pairs.map(([a, b]) => String(compareRpmVersions(a, b)))).toEqual(expected);
  });
});

/** What a program that prints one comparison for each line of its input says of random pairs. */
function judged(parts: string[][], [program, ...args]: string[]) {
  const version = fc.tuple(...parts.map((choices) => fc.constantFrom(...choices))).map((chosen) => chosen.join(''));
  const pairs = fc.sample(fc.tuple(version, version), { numRuns: 500, seed: 7 });
  const input = pairs.map((pair) => `${pair.join(' ')}\n`).join('');
  return { pairs, expected: execFileSync(program, args, { input, encoding: 'utf8' }).trim().split('\n').map(Number) };
}

describeNeeding(['ruby'], 'gem versions', () => {
  test('are ordered as RubyGems orders them', () => {
    const script = 'puts $_.split.map { |text| Gem::Version.new(text) }.reduce(:<=>)';
    const parts = [
      ['1', '1.0', '1.0.0', '1.10', '1.2'],
      ['', '', '.a', '.0b', '.rc1', '-1'],
      ['', '.0', '.2'],
    ];
    const { pairs, expected } = judged(parts, ['ruby', '-ne', script]);
    expect(pairs.map(([a, b]) => compareGemVersions(a, b))).toEqual(expected);
  });
});

describeNeeding(['pip'], 'Python versions', () => {
  test('are ordered as pip orders them', () => {
    const script = `import sys; from pip._vendor.packaging.version import Version
for a, b in (map(Version, line.split()) for line in sys.stdin): print((a > b) - (a < b))`;
    const parts = [
      ['1', '1.0', '1.0', '1.10', '1!0'],
      ['', '', 'a', 'b2', 'rc1', '.pre1'],
      ['', '', '.post0', '-2'],
      ['', '.dev', '.dev3'],
      ['', '+a', '+1.b'],
    ];
    const { pairs, expected } = judged(parts, ['/usr/bin/python3', '-c', script]);
    expect(pairs.map(([a, b]) => comparePythonVersions(a, b))).toEqual(expected);
  });
});

test('Alpine versions are in the order of apk-package(5)', () => {
  const ordered = '1.05 1.2_alpha 1.2_rc1 1.2_rc2 1.2 1.2-r0 1.2-r10 1.2_git5 1.2_p1 1.2a 1.2b 1.2.0 1.10'.split(' ');
  expect(ordered.toReversed().sort(compareAlpineVersions)).toEqual(ordered);
});

test.each([
  ['2.10', '~> 2.1', compareGemVersions, true],
  ['2.2.0', '~> 2.1.0', compareGemVersions, false],
  ['1.5', '>= 1, != 1.5', compareGemVersions, false],
  ['1.0.0', '= 1', compareGemVersions, true],
  ['1.5-1', '>=1.5 <2', compareDebianVersions, true],
  ['2.0~rc1', '<2.0', compareDebianVersions, true],
  ['2.0', '<2.0', compareDebianVersions, false],
  ['1.5-1', '1.5', compareDebianVersions, false],
  ['1:1.5-1', '1.*', compareDebianVersions, true],
  ['10.5-1', '1.*', compareDebianVersions, false],
  ['3:1.5-1.el9', '1.5', compareRpmVersions, true],
  ['1.5-1.el9', '1.5-2.el9', compareRpmVersions, false],
])('%s against %s', (version, wanted, order, expected) => {
  expect(satisfies(version, wanted, order)).toBe(expected);
});
