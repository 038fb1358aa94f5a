import { RubyProcess } from '@bunraku/ruby';
import { expect, onTestFinished, test, vi } from 'vitest';
import { describeNeeding } from '../../../test/support/needs.ts';
import { KnownResults } from '../src/ruby/known-results.ts';
import { legacy, modern, rubySite } from './support/ruby-site.ts';

const TEMPLATE = "template('kit/t.erb')";
const template = (text: string) => ({ 'modules/kit/templates/t.erb': text });

/** How many of six more evaluations run code in Ruby, once the first few have. */
function runsInRuby(files, expression: string) {
  const site = rubySite(files);
  const evaluate = (times: number) => site.value(`Integer[1, ${times}].map |$i| { ${expression} }`, '$list = [2, 1]');
  evaluate(3);
  const call = vi.spyOn(RubyProcess.prototype, 'call');
  onTestFinished(() => call.mockRestore());
  evaluate(6);
  return call.mock.calls.filter(([operation]) => operation !== 'begin_compile').length;
}

describeNeeding(['ruby'], 'results of pure Ruby', () => {
  test.each([
    [template('<% @list.sort.each do |n| %><%= "#{n}!" %><% end %>'), TEMPLATE],
    [legacy('twice', 'case args[0] when Array then args[0] * 2 else raise Puppet::ParseError end'), 'twice($list)'],
    [modern('kit::sum', 'def sum(list) add(list) end\ndef add(list) list.inject(:+) end'), 'kit::sum($list)'],
  ])('are used again: %j', (files, expression) => {
    expect(runsInRuby(files, expression)).toBe(0);
  });

  test.each([
    'rand(10)',
    'Time.now',
    '@list.sample',
    '[@list].map(&:shuffle)',
    '@list.send("sam" + "ple")',
    'File.size(__FILE__)',
    'ENV["HOME"]',
    '`echo`',
    '$count = $count.to_i + 1',
    'Thread.current[:count]',
    '@list.object_id',
    '/#{@list}/o',
    'def helper; end',
    'begin; raise "x"; rescue; rand; end',
    'scope["unset"]',
    'scope.call_function("upcase", ["a"])',
    'scope.function_notice(["a"])',
    '@list.push(1)',
  ])('are not assumed of %s', (code) => {
    expect(runsInRuby(template(`<%= ${code} %>`), TEMPLATE)).toBe(6);
  });

  test.each([
    ['an instance variable', 'def count() @count = @count.to_i + 1 end'],
    ['a constant', 'COUNTS = []\ndef count() COUNTS.push(1).size end'],
    ['a captured local', 'counts = []\ndefine_method(:count) { counts.push(1).size }'],
    ['a helper', 'def count() format end\ndef format() $count = $count.to_i + 1 end'],
  ])('a function that keeps state in %s runs each time', (_, body) => {
    const site = rubySite(modern('count', body));
    expect(site.value('Integer[1, 5].map |$i| { count() }')).toEqual([1, 2, 3, 4, 5]);
  });

  test('input that differs only in type or order is told apart', () => {
    const site = rubySite(legacy('show', 'args[0].inspect'));
    const inputs = "[1, 1, 1, 1.0, '1', { a => 1, b => 2 }, { b => 2, a => 1 }]";
    expect(site.value(`${inputs}.map |$input| { show($input) }.map |$text| { $text.regsubst(' ', '', 'G') }`)).toEqual([
      '1',
      '1',
      '1',
      '1.0',
      '"1"',
      '{"a"=>1,"b"=>2}',
      '{"b"=>2,"a"=>1}',
    ]);
  });

  test('an edited template is run again', () => {
    const site = rubySite(template('<%= 1 %>'));
    const thrice = `[${TEMPLATE}, ${TEMPLATE}, ${TEMPLATE}].join`;
    expect(site.value(thrice)).toBe('111');
    site.write(template('<%= 22 %>'));
    expect(site.value(thrice)).toBe('222222');
  });

  test('equal results are not one object, which YAML would show', () => {
    const site = rubySite({ ...legacy('wrap', 'args'), ...legacy('yaml', 'args[0].to_yaml') });
    expect(site.value('yaml([wrap(1), wrap(1), wrap(1), wrap(1)])')).toBe(`---\n${'- - 1\n'.repeat(4)}`);
  });
});

test('results that are not asked for again make way for new ones', () => {
  const known = new KnownResults();
  const text = 'x'.repeat(10_000);
  for (let index = 0; index < 1000; index++) {
    known.set(`key ${index}`, text);
    known.get('key 0');
  }
  expect(['key 0', 'key 1', 'key 999'].map((key) => known.get(key))).toEqual([text, undefined, text]);
});
