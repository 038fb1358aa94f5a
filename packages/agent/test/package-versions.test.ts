import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { describeNeeding } from '../../../test/support/needs.ts';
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

test.each([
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
