import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { describeNeeding } from '../../../test/support/needs.ts';
import {
  Binary,
  bytesAsBinary,
  DiagnosticError,
  Float,
  Hash,
  inspect,
  parseJson,
  Source,
  toJson,
} from '../src/index.ts';
import { parseYaml, readYamlDocument, toYaml } from '../src/yaml/index.ts';

const read = (text, options?) => parseYaml(new Source('data.yaml', text), options);

function fault(text) {
  try {
    read(text);
  } catch (error) {
    if (error instanceof DiagnosticError) return error.diagnostic;
    throw error;
  }
  throw new Error('The text was accepted');
}

describe('reading', () => {
  test.each([
    ['', 'nil'],
    ['# nothing\n', 'nil'],
    ['---\n', 'nil'],
    ['[yes, Off, ~, y, "no", !!str 1]', '[true, false, nil, "y", "no", "1"]'],
    ['[0644, 0x1F, 1_000, 1.10, 1e3, 12:30, 0899]', '[420, 31, 1000, 1.1, "1e3", 45000, "0899"]'],
    ['9223372036854775807', '9223372036854775807'],
    [':key: :value', '{"key"=>"value"}'],
    ['list: [\n  a,\n]\n', '{"list"=>["a"]}'],
    ['a: &a {x: 1, y: 1}\nb: {x: 2, <<: *a, y: 3}', '{"a"=>{"x"=>1, "y"=>1}, "b"=>{"x"=>1, "y"=>3}}'],
    ['a: &a x\nb:\n  *a: 1\nc: {*a: 2}', '{"a"=>"x", "b"=>{"x"=>1}, "c"=>{"x"=>2}}'],
    ['__proto__: 1\n2: a\n1: b', '{"__proto__"=>1, 2=>"a", 1=>"b"}'],
    ['a: |\r\n  one\r\n  two\r\n', '{"a"=>"one\\ntwo\\n"}'],
    ['a: 1\n---\n[broken', '{"a"=>1}'],
    ['a: |\n  no line end', '{"a"=>"no line end"}'],
    ["a: 'x'# comment\nb: [y]# comment", '{"a"=>"x", "b"=>["y"]}'],
  ])('%j', (text, expected) => expect(inspect(read(text))).toBe(expected));

  test.each(['a: [::1]', 'a: &b::c 1'])('%j is refused, as Ruby refuses it', (text) =>
    expect(fault(text).code).toBe('bad-yaml'),
  );

  test('bytes that are not text stay bytes', () => {
    expect(bytesAsBinary(read('!!binary /w=='))).toEqual(new Binary(Buffer.from([255])));
  });

  test('an error has a place, and no text that could be a secret', () => {
    const { place, hint } = fault('password: hunter2\nhost: %{facts.fqdn}\n');
    expect(place).toEqual({ file: 'data.yaml', line: 2, column: 7 });
    expect(hint).toContain('quotes');
  });

  test('dates and Ruby objects are refused unless asked for', () => {
    const text = '--- !ruby/object:Puppet::Node::Facts\nwhen: 2030-01-31\n';
    expect(fault(text).message).toContain('Ruby object');
    expect(fault('when: 2030-01-31').message).toContain('date');
    expect(inspect(read(text, { rubyObjects: true }))).toBe('{"when"=>"2030-01-31"}');
  });

  test('aliases and nesting are bounded', () => {
    const doubling = Array.from({ length: 40 }, (_, n) => `k${n + 1}: &k${n + 1} [*k${n}, *k${n}]`);
    expect(fault(['k0: &k0 x', ...doubling].join('\n')).message).toContain('limit');
    expect(fault('&a [*a]').message).toContain('*a');
    expect(fault('['.repeat(10_000)).message).toContain('nesting');
  });

  test('top-level keys know their place and their surprises, through aliases too', () => {
    const { keys } = readYamlDocument(new Source(undefined, 'a: &m 0644\nb:\n- *m\n- ::1\nc: 007\n'));
    const summary = [...keys].map(([key, { offset, surprises }]) => [key, offset, surprises.map(({ kind }) => kind)]);
    expect(summary).toEqual([
      ['a', 0, ['octal']],
      ['b', 11, ['octal', 'symbol']],
      ['c', 25, []],
    ]);
  });
});

const PIECES = [
  ...'aby n01 78.,:-_#?"\'\\%@!*&|>[]{}~=+/<\n\t\réx😀\u00a0\u2028',
  'yes',
  'null',
  '<<',
  '---',
  '0x',
  'e+3',
  '2020-01-02',
  ': ',
  '\n\n',
  'a fairly long run of words ',
];
const text = fc.oneof(
  ...[2, 5, 30].map((maxLength) => fc.string({ unit: fc.constantFrom(...PIECES), maxLength, size: 'max' })),
);
const float = fc.double({ noNaN: true, noDefaultInfinity: true }).map((value) => new Float(value));
const { value: anyValue } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    text,
    text,
    fc.oneof(fc.integer(), fc.boolean(), fc.constant(null), float),
    fc.array(tie('value'), { maxLength: 3 }),
    fc.array(fc.tuple(text, tie('value')), { maxLength: 3 }).map((entries) => new Hash(entries)),
  ),
}));

const ruby = (program, input) =>
  execFileSync(
    'ruby',
    ['-Ku', '-ryaml', '-rjson', '-e', `puts JSON.generate(JSON.parse(STDIN.read).map { |it| ${program} })`],
    {
      input,
      encoding: 'utf8',
      maxBuffer: 2 ** 28,
    },
  );

describeNeeding(['ruby'], 'beside Ruby', () => {
  const values = fc.sample(anyValue, { seed: 3, numRuns: 4000 });

  test('toYaml writes the same bytes', () => {
    const expected = JSON.parse(ruby('it.to_yaml', toJson(values)));
    const differing = values
      .map((value, at) => [toYaml(value), expected[at]])
      .filter(([ours, theirs]) => ours !== theirs);
    expect(differing.slice(0, 5)).toEqual([]);
  });

  test.each([
    [{ indentation: 4 }, 'indentation: 4'],
    [{ lineWidth: 30 }, 'line_width: 30'],
    [{ lineWidth: -1 }, 'line_width: -1'],
  ])('toYaml with %j writes the same bytes', (layout, options) => {
    const some = values.slice(0, 1000);
    const expected = JSON.parse(ruby(`it.to_yaml(${options})`, toJson(some)));
    const differing = some
      .map((value, at) => [toYaml(value, layout), expected[at]])
      .filter(([ours, theirs]) => ours !== theirs);
    expect(differing.slice(0, 5)).toEqual([]);
  });

  test('plain scalars mean the same', () => {
    const unit = fc.constantFrom(...'0001789.,_-+:eExb', '.inf', 'NaN', 'on', 'No', '59');
    const scalars = fc.sample(fc.string({ unit, minLength: 1, maxLength: 6 }), { seed: 5, numRuns: 8000 });
    const program =
      'begin; v = YAML.safe_load("k: #{it}", permitted_classes: [Symbol])["k"]; (v.is_a?(Symbol) ? v.to_s : v).inspect; rescue Exception; "error"; end';
    const expected = parseJson(new Source(undefined, ruby(program, JSON.stringify(scalars))));
    const ours = (scalar) => {
      try {
        return inspect(read(`k: ${scalar}`).get('k'));
      } catch (error) {
        if (error instanceof DiagnosticError) return 'error';
        throw error;
      }
    };
    const differing = scalars.map((scalar, at) => [scalar, ours(scalar), expected[at]]).filter(([, a, b]) => a !== b);
    expect(differing.slice(0, 10)).toEqual([]);
  });
});
