import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { describeNeeding } from '../../../test/support/needs.ts';
import { nameMatcher } from '../src/index.ts';

test.each([
  ['*.log', '.hidden.log', true],
  ['*.log', 'a.log.1', false],
  ['?', '💀', true],
  ['[a-c]x', 'bx', true],
  ['[!a-c]x', 'bx', false],
  ['a\\*', 'a*', true],
  ['a\\*', 'ab', false],
  ['{a,b}(', '{a,b}(', true],
  [`${'*a'.repeat(200)}*b`, 'a'.repeat(255), false],
])('the pattern %.20s against %.20s', (pattern, name, expected) => {
  expect(nameMatcher([pattern], { dot: true })(name)).toBe(expected);
});

describeNeeding(['ruby'], 'beside Ruby', () => {
  test('a name matches when File.fnmatch says so', () => {
    const text = (characters: string[]) =>
      fc.array(fc.constantFrom(...characters), { maxLength: 5 }).map((list) => list.join(''));
    const pattern = text([...'ac.***?[]!-\\(|💀', '[a-c]', '[!a]', '[c-a]', '[\\]-]']);
    const inputs = fc.sample(fc.tuple(pattern, text([...'aabc.-]\\(💀']), fc.boolean()), { seed: 5, numRuns: 30_000 });
    const program = `puts JSON.generate(JSON.parse(STDIN.read).map { |pattern, name, dot|
      File.fnmatch?(pattern, name, dot ? File::FNM_DOTMATCH : 0) })`;
    const expected = JSON.parse(
      execFileSync('ruby', ['-Eutf-8', '-rjson', '-e', program], { input: JSON.stringify(inputs), encoding: 'utf8' }),
    );
    expect(expected.filter(Boolean).length).toBeGreaterThan(1000);
    const differing = inputs.filter(([glob, name, dot], at) => nameMatcher([glob], { dot })(name) !== expected[at]);
    expect(differing.slice(0, 5)).toEqual([]);
  });
});
