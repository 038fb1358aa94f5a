/** The parts of Hiera and the functions that must give Ruby's exact results, on generated input. */
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { FileCache, glob } from '@bunraku/host';
import { diskHost } from '@bunraku/host/disk';
import { DiagnosticError, Hash, inspect, toJson } from '@bunraku/values';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { describeNeeding } from '../../../test/support/needs.ts';
import { scratch } from '../../../test/support/scratch.ts';
import { capitalized } from '../src/functions/letter-case.ts';
import { seededRandom } from '../src/functions/mersenne-twister.ts';
import { DeepMerge } from '../src/hiera/deep-merge.ts';

/** The inputs for which `ours` and a Ruby expression over `it` disagree. */
function disagreements(inputs, ours, expression, libraries: string[] = []) {
  const program = `puts JSON.generate(JSON.parse(STDIN.read).map { |it| (${expression}) rescue 'error' })`;
  const flags = ['json', ...libraries].map((name) => `-r${name}`);
  const expected = JSON.parse(
    execFileSync('ruby', [...flags, '-e', program], { input: toJson(inputs), encoding: 'utf8' }),
  );
  const attempt = (input) => {
    try {
      return ours(input);
    } catch (error) {
      if (error instanceof DiagnosticError) return 'error';
      throw error;
    }
  };
  const results = inputs.map((input, at) => ({ input: inspect(input), ours: attempt(input), ruby: expected[at] }));
  expect(results.filter(({ ruby }) => ruby !== 'error').length).toBeGreaterThan(inputs.length / 2);
  return results.filter((result) => result.ours !== result.ruby).slice(0, 5);
}

describeNeeding(['ruby'], 'beside Ruby', () => {
  test('the generator behind fqdn_rand draws the same numbers', () => {
    const bounds = fc.sample(fc.oneof(fc.bigInt(1n, 100n), fc.bigInt(1n, 2n ** 33n), fc.bigInt(1n, 2n ** 63n)), {
      seed: 1,
      numRuns: 1000,
    });
    const inputs = bounds.map((bound, at) => [createHash('md5').update(String(at)).digest('hex'), String(bound)]);
    const ours = ([seed, bound]) => String(seededRandom(Buffer.from(seed, 'hex'), BigInt(bound)));
    expect(disagreements(inputs, ours, 'Random.new(it[0].hex).rand(it[1].to_i).to_s')).toEqual([]);
  });

  test('every letter is capitalized alike', () => {
    const letters = Array.from({ length: 0x2c00 }, (_, point) => `${String.fromCodePoint(point)}ΣA`);
    // These got their capitals in Unicode 16, which not every Ruby or Node knows.
    const settled = letters.filter((text) => !/^[ƛɤᲉᲊ]/.test(text));
    expect(disagreements(settled, capitalized, 'it.capitalize')).toEqual([]);
  });

  test('globs find the same files in the same order', () => {
    const names = [
      'a',
      'a.y',
      'b.z',
      'm/z.z',
      'z/a.y',
      'B.y',
      '.h.y',
      'm/a.y',
      'm/n/a.y',
      'm.y',
      'm-x/b.y',
      '.d/a.y',
      'z/m/c.y',
      'é f.y',
      '[x].y',
    ];
    const root = scratch(Object.fromEntries(names.map((name) => [name, ''])));
    const segment = fc.constantFrom(
      '*',
      '**',
      '*.y',
      'm',
      '{z,m}',
      '{m*,{a,B}.y}',
      '*.{z,y}',
      '{m/n,z}',
      '{c,b,a}.y',
      '?.y',
      '[a-m]*',
      '[!a]*',
      '.?*.y',
      '\\[x\\].y',
      'a.y',
    );
    const patterns = fc.sample(fc.array(segment, { minLength: 1, maxLength: 3 }), { seed: 2, numRuns: 2000 });
    const inputs = patterns
      .filter((parts) => parts.filter((part) => part === '**').length < 2)
      .map((parts) => [root, ...parts].join('/'));
    const ours = (pattern) => glob(new FileCache(diskHost), pattern).join(' ');
    expect(disagreements(inputs, ours, 'Dir.glob(it).join(" ")')).toEqual([]);
  });
});

describeNeeding(['puppet'], "beside Puppet's merge library", () => {
  test('deep merges give the same values', () => {
    const word = fc.constantFrom('a', 'b', 'c', '--a', '--b', '--');
    const { value, hash } = fc.letrec((tie) => ({
      hash: fc
        .array(fc.tuple(fc.constantFrom('x', 'y', 'z'), tie('value')), { maxLength: 3 })
        .map((entries) => new Hash(entries)),
      value: fc.oneof(
        { maxDepth: 3 },
        fc.oneof(word, fc.constantFrom(null, false, 1)),
        fc.array(word, { maxLength: 4 }),
        fc.array(tie('hash'), { maxLength: 2 }),
        tie('hash'),
        tie('hash'),
      ),
    }));
    const side = fc.oneof(hash, hash, value);
    const inputs = fc.sample(fc.tuple(side, side, fc.constantFrom(null, '--'), fc.boolean(), fc.boolean()), {
      seed: 4,
      numRuns: 6000,
    });
    const ours = ([high, low, prefix, sortArrays, mergeHashArrays]) =>
      toJson(new DeepMerge({ knockoutPrefix: prefix ?? undefined, sortArrays, mergeHashArrays }).merge(high, low));
    const options = 'knockout_prefix: it[2], sort_merged_arrays: it[3], merge_hash_arrays: it[4]';
    expect(
      disagreements(inputs, ours, `DeepMerge.deep_merge!(it[0], it[1], ${options}).to_json`, ['deep_merge/core']),
    ).toEqual([]);
  });
});
