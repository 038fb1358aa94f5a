// The two small languages that the stand-in reads for itself.
import { Float, Hash, parseType, type Value } from '@bunraku/values';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { describeNeeding } from '../../../test/support/needs.ts';
import { RubyProcess } from '../src/index.ts';

function rubyWith(setUp: string) {
  const ruby = new RubyProcess({ script: '../test/support/echo.rb', neededBy: 'the test' });
  onTestFinished(() => ruby.close());
  const run = (code: string, ...args: Value[]) => ruby.call('eval', [code, ...args]);
  run(`%w[standard_library puppet].each { |part| require "puppet_shim/#{part}" }; ${setUp}; nil`);
  return run;
}

const { type } = fc.letrec<{ type: string }>((inner) => ({
  type: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(
      'Any',
      'Undef',
      'Boolean',
      'Data',
      'Scalar',
      'Numeric',
      'Float[0.5]',
      'Integer[-1, 1]',
      'Integer[default, 0]',
      'String',
      'String[1]',
      'String[0, 1]',
      `Enum[a, 'b c']`,
      `Enum["A", true]`,
      'Pattern[/^a/, /\\]\\z/]',
      'Collection[1]',
    ),
    fc.tuple(fc.constantFrom('Array', 'Optional', 'NotUndef'), inner('type')).map(([name, item]) => `${name}[${item}]`),
    fc
      .tuple(fc.constantFrom('Hash', 'Variant', 'Tuple'), inner('type'), inner('type'))
      .map(([name, a, b]) => `${name}[${a},\n ${b}]`),
    fc.tuple(fc.constantFrom('Array', 'Tuple'), inner('type')).map(([name, item]) => `${name}[${item}, 1, 2]`),
    fc.tuple(inner('type'), inner('type')).map(([a, b]) => `Struct[{ a => ${a}, Optional['b c'] => ${b}, }]`),
  ),
}));

const { value } = fc.letrec<{ value: Value }>((inner) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    fc.constantFrom<Value>(null, true, -2, 0, 1, new Float(0.25), new Float(1), '', 'a', 'b c', 'x]'),
    fc.array(inner('value'), { maxLength: 3 }),
    fc
      .array(fc.tuple(fc.constantFrom<Value>('a', 'b c', 1), inner('value')), { maxLength: 2 })
      .map((pairs) => new Hash(pairs)),
  ),
}));

describeNeeding(['ruby'], 'small languages', () => {
  test("the Resource API's data types accept what the compiler's do", () => {
    const run = rubyWith('');
    fc.assert(
      fc.property(type, fc.array(value, { minLength: 12 }), (text, values) => {
        const verdicts = run(
          'arguments[2].map(&Puppet::ResourceApi::DataType.parse(arguments[1]).method(:instance?))',
          text,
          values,
        );
        expect(verdicts).toEqual(values.map((each) => parseType(text).isInstance(each)));
      }),
      { seed: 7, numRuns: 300 },
    );
    expect(() => run(`Puppet::ResourceApi::DataType.parse('Array[String')`)).toThrow('at character 13');
  });

  test('an augeas change gives Augeas its path and its value whole', () => {
    const run = rubyWith(
      `require 'bundled/augeas_language'; Tree = Struct.new(:seen) { def set(*given); self.seen = given; end }`,
    );
    const text = fc.string({ unit: fc.constantFrom('a', ' ', '"', "'", '[', ']', '/', '=', 'é') });
    const step = fc.oneof(
      fc.constantFrom('a', '*', '#comment', 'a\\ b', 'a[last() + 1]', 'a[b[. = 1] and c]'),
      text.map((words) => `a[. = "${words.replaceAll('"', '')}"]`),
    );
    fc.assert(
      fc.property(fc.array(step, { minLength: 1 }), text, fc.constantFrom('"', "'"), (steps, words, quote) => {
        const line = `set ${steps.join('/')}  ${quote}${words.replaceAll(quote, `\\${quote}`)}${quote}`;
        const seen = run(
          `Tree.new.tap { |tree| PuppetShim::AugeasLanguage.new(tree, '/files/x').change(arguments[1]) }.seen`,
          line,
        );
        expect(seen).toEqual([`/files/x/${steps.join('/')}`, words]);
      }),
      { seed: 7, numRuns: 300 },
    );
  });
});
