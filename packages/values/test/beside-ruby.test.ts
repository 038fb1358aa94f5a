/** Where results must be Ruby's to the letter, seeded random inputs go to both. */
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { describeNeeding } from '../../../test/support/needs.ts';
import { Float, formatFloat, Hash, inspect, integer, Regexp, sprintf, Timestamp } from '../src/index.ts';
import { translateSimplePattern } from '../src/patterns/simple-pattern.ts';
import { disagreements, FAILED } from './support/ruby.ts';

const sample = (count, ...parts) => fc.sample(fc.tuple(...parts), { seed: 7, numRuns: count });
const oneOf = (...choices) => fc.constantFrom(...choices);
const joined = (...parts) => fc.tuple(...parts).map((pieces) => pieces.join(''));
const several = (part, maxLength) => fc.array(part, { maxLength }).map((pieces) => pieces.join(''));

const integers = fc.oneof(fc.integer({ min: -300, max: 300 }), fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n).map(integer));
const floats = fc
  .oneof(
    fc.double({ noNaN: true, noDefaultInfinity: true }),
    fc.integer({ min: -99_999, max: 99_999 }).map((thousandths) => thousandths / 1000),
    fc
      .tuple(fc.integer({ min: 1, max: 9999 }), fc.integer({ min: -22, max: 22 }))
      .map(([digits, power]) => Number(`${digits}e${power}`)),
  )
  .map((value) => new Float(value));

const directive = (letters) =>
  joined(
    oneOf('%'),
    several(oneOf(...'-+ #0'), 2),
    oneOf('', '', '3', '12'),
    oneOf('', '', '.0', '.1', '.2', '.9', '.20'),
    oneOf(...letters),
  );

describeNeeding(['ruby'], 'beside Ruby', () => {
  test('floats print the same', () => {
    expect(disagreements('|x| x.to_s', ({ value }) => formatFloat(value), sample(3000, floats))).toEqual([]);
  });

  test('sprintf gives the same text, and fails for the same input', () => {
    const others = oneOf(
      '',
      'abc',
      'é😀x',
      '12',
      '0x1f',
      '1.5',
      ' 7 ',
      null,
      true,
      [1, 'a', null],
      new Hash([['a', 1]]),
    );
    const cases = [
      ...sample(4000, directive('dixXobBu'), fc.oneof(integers, oneOf(new Float(-2.7), new Float(1e20)))),
      ...sample(6000, directive('feEgGaA'), fc.oneof(floats, floats, integers)),
      ...sample(1500, directive('spdf'), fc.oneof(others, floats)),
      ...[
        '%2$s %1$s',
        '%*d',
        '%-*d|',
        '%.*f',
        '%s %1$s',
        '%',
        '%%',
        '%y',
        '%s %s %s',
        '%c%c',
        '%5%',
        '%1$*2$d',
        '%5-d',
      ].map((format) => [format, 65, 3]),
    ];
    expect(disagreements('|*all| format(*all)', (format, ...args) => sprintf(format, args), cases)).toEqual([]);
  });

  test('strings are inspected the same', () => {
    const cases = sample(500, several(oneOf(...'a"\\#{$@\n\t\x00\x1b\x7f\x85é😀\u200b'), 6));
    expect(disagreements('|text| text.inspect', inspect, cases)).toEqual([]);
  });

  test('strftime gives the same text', () => {
    const plain = joined(
      oneOf('%'),
      oneOf('', '', '-', '^', '_', '0', '#', '10', '3'),
      oneOf(...'YCymdejHkIlMSuwGgVUWBbhAapPLNsZ%cDFrRTvxXQ'),
    );
    const cases = sample(
      4000,
      fc.oneof(plain, plain, oneOf('%z', '%:z', '%::z')),
      fc.integer(),
      oneOf(null, '+05:30', '-08:00'),
    );
    const block =
      '|format, seconds, zone| time = Time.at(seconds, 12_345, :usec).utc; (zone ? time.localtime(zone) : time).strftime(format)';
    const ours = (format, seconds, zone) =>
      new Timestamp(BigInt(seconds) * 10n ** 9n + 12_345_000n).format(format, zone ?? undefined);
    expect(disagreements(block, ours, cases)).toEqual([]);
  });

  const scan = '|source, text| text.to_enum(:scan, Regexp.new(source)).map { $~.to_a }';
  const matches = (source, text) =>
    Regexp.of(source)
      .matchAll(text)
      .map((match) => Array.from(match, (group) => group ?? null));

  test('simple patterns match the same', () => {
    const atom = oneOf(
      ...'aAb.-/ }]',
      '\\.',
      '\\-',
      '\\d',
      '\\w',
      '\\s',
      '\\S',
      '\\h',
      '\\n',
      '[a-c]',
      '[^a\\s]',
      '[\\w-]',
      '[[:alpha:]_]',
      '[[:punct:]]',
      'é',
    );
    const piece = fc.oneof(
      joined(atom, oneOf('', '', '*', '+', '?', '+?', '{2}', '{1,2}')),
      oneOf('^', '$', '\\A', '\\z', '\\Z', '\\b'),
    );
    const run = several(piece, 3);
    const group = joined(oneOf('(', '(?:', '(?i:', '(?m:', '(?=', '(?!'), run, oneOf('', '|b'), oneOf(')'));
    const pattern = joined(oneOf('', '', '(?i)', '(?m)'), run, fc.oneof(oneOf(''), group), run);
    const cases = sample(4000, pattern, several(oneOf(...'aaAbB1_ .-/\n\r$é'), 6));
    expect(cases.filter(([source]) => translateSimplePattern(source)).length).toBeGreaterThan(3000);
    expect(disagreements(scan, matches, cases)).toEqual([]);
  });

  test('groups in repetitions, empty rounds and back-references give the same', () => {
    const times = oneOf('', '', '*', '+', '?', '*?', '{2}', '{0,2}');
    const letter = joined(oneOf(...'aab.', '[ab]'), times);
    const inner = joined(oneOf('(', '(', '(?:'), several(letter, 2), oneOf('', '', '|b', '|'), oneOf(')'), times);
    const part = fc.oneof(letter, inner);
    const outer = joined(oneOf('(', '(?:', '(?:', '(?>'), part, oneOf('', '|'), part, oneOf(')'), times);
    const pattern = joined(oneOf('', '\\A'), fc.oneof(inner, outer), oneOf('', '', 'c', '\\1', '\\z'));
    // A count around or inside another repetition that can match nothing is a listed difference.
    const cases = sample(4000, pattern, several(oneOf(...'aabc'), 5)).filter(
      ([source]) => !/\)[*+?{].*\)\{|\)\{.*\)[*+?{]|\(\?>.*\)\{/.test(source),
    );
    const differences = disagreements(scan, matches, cases);
    // Either may refuse a rare one, but neither gives another answer.
    expect(differences.filter((difference) => !difference.includes(FAILED))).toEqual([]);
    expect(differences.length).toBeLessThan(20);
  });

  test('letter case is folded the same, one letter against two included', () => {
    const atom = oneOf('s', 'ss', 'ß', 'ẞ', 'ﬁ', 'fi', 'k', 'É', 'σ', 'i', '[ß]', '[a-z]', '[^s]', '(s)', '.', 's+');
    const cases = sample(
      3000,
      joined(oneOf('(?i)', '(?i)\\A'), atom, oneOf('', 'é', '\\z')),
      several(oneOf(...'sSßẞﬁfIéÉΣςı'), 4),
    );
    expect(disagreements(scan, matches, cases)).toEqual([]);
  });

  test('named classes hold the same characters', () => {
    const names = 'alnum alpha ascii blank cntrl digit graph lower print punct space upper word xdigit'.split(' ');
    const sources = names.flatMap((name) => [
      `[[:${name}:]]`,
      `[[:^${name}:]]`,
      `[^[:${name}:]]`,
      `\\p{${name}}`,
      `\\P{${name}}`,
    ]);
    const text = 'aZ0_ \t\n\v$+-\x7f\x85\xa0\xad²ªéßǅ\u0301٣Ⅷ\u2003\u2028\u200b‿€。中Ａ😀\ue000';
    const cases = [...sources, '\\d', '\\s', '\\w', '\\h', '[\\D]', '[\\S]', '[\\W]'].map((source) => [source, text]);
    expect(disagreements(scan, matches, cases)).toEqual([]);
  });

  test('a repetition with groups takes a long text', () => {
    expect([...Regexp.of('(?:(a)|b)*').match(`a${'b'.repeat(100_000)}`)].map(({ length }) => length)).toEqual([
      100_001, 1,
    ]);
  });

  test('patterns that need the full converter match the same', () => {
    const patterns = [
      '(?<x>a)(b)\\k<x>',
      '(a)\\1',
      'a++b',
      '(?>a|ab)c',
      'a{,2}',
      '[a-z&&[^b]]+',
      '\\p{Upper}',
      '(?x) a # c\n b',
      '\\R',
      '[]a]',
      '(',
      '*a',
      '[b-a]',
      '(?i)É',
      '(?<p>a)\\g<p>',
      'a\\Kb',
      '\\y',
      '(?<x>a)?(?<x>b)\\k<x>?',
      '(?<p>\\((?:(?<q>a)|\\g<p>)*\\))|(?:(?<r>a)|b)+',
      '(?:(a)|b)+(?<=(b|c))',
      'a(?i)(?:(B)|c)*|y',
    ];
    const cases = patterns.flatMap((source) => ['aba', 'aabc', 'É é', ']\r\ny'].map((text) => [source, text]));
    expect(disagreements(scan, matches, cases)).toEqual([]);
  });
});
