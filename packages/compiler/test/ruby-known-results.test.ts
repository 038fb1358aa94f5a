import { RubyProcess } from '@bunraku/ruby';
import { expect, onTestFinished, test, vi } from 'vitest';
import { describeNeeding } from '../../../test/support/needs.ts';
import { RecentMap } from '../src/ruby/recent-map.ts';
import { legacy, modern, rubySite } from './support/ruby-site.ts';

const TEMPLATE = "template('kit/t.erb')";
const template = (text: string) => ({ 'modules/kit/templates/t.erb': text });

function spyOnRuby() {
  const call = vi.spyOn(RubyProcess.prototype, 'call');
  onTestFinished(() => call.mockRestore());
  return call;
}

/** How many of six more evaluations run code in Ruby, once the first has. */
function runsInRuby(files, expression: string) {
  const site = rubySite(files);
  const evaluate = (times: number) => site.value(`Integer[1, ${times}].map |$i| { ${expression} }`, '$list = [2, 1]');
  evaluate(1);
  const call = spyOnRuby();
  evaluate(6);
  return call.mock.calls.filter(([operation]) => operation !== 'describe_function').length;
}

describeNeeding(['ruby'], 'results of pure Ruby', () => {
  test.each([
    [template('<% @list.sort.each do |n| %><%= "#{n}!" %><% end %>'), TEMPLATE],
    [template('<%= scope["unset"] %><%= scope.call_function("upcase", ["a"]) %>'), TEMPLATE],
    [
      legacy('twice', 'case args[0] when Array then args[0] * 2 else raise Puppet::ParseError.new("no") end'),
      'twice($list)',
    ],
    [
      modern('kit::sum', 'def sum(list) add(list) end\ndef add(list) list.map(&:abs).inject(:+) end'),
      'kit::sum($list)',
    ],
  ])('are used again: %j', (files, expression) => {
    expect(runsInRuby(files, expression)).toBe(0);
  });

  test.each([
    'rand(10)',
    'Time.now',
    '@list.sample',
    '[@list].map(&:shuffle)',
    '[@list].map(&("sam" + "ple").to_sym)',
    '[@list, 1].inject(:sample)',
    '@list.send("sam" + "ple")',
    '[@list, 1].hash',
    'File.size(__FILE__)',
    '`echo`',
    '$count = $count.to_i + 1',
    'Thread.current[:count]',
    '@list.object_id',
    '/#{@list}/o',
    'def helper; end',
    'begin; raise "x"; rescue; rand; end',
    'scope.function_template(["kit/random.erb"])',
  ])('are not assumed of %s', (code) => {
    const files = { ...template(`<%= ${code} %>`), 'modules/kit/templates/random.erb': '<%= rand %>' };
    expect(runsInRuby(files, TEMPLATE)).toBe(6);
  });

  test('are not assumed on a Ruby that has not been tested', () => {
    const future = `${rubySite({ 'future.rb': 'RUBY_VERSION = "#{RUBY_VERSION[0, 3]}9.0"' }).root}/production/future.rb`;
    vi.stubEnv('RUBYOPT', `-r${future}`);
    onTestFinished(() => void vi.unstubAllEnvs());
    expect(runsInRuby(template('<%= 1 %>'), TEMPLATE)).toBe(6);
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

  test.each([
    ['adds a method', 'class String; def loud; $n = $n.to_i + 1; end; end', '"a".loud'],
    ['replaces a method', 'class String; def upcase; $n = $n.to_i + 1; end; end', '"a".upcase'],
    ['prepends a module', 'String.prepend(Module.new { def upcase; $n = $n.to_i + 1; end })', '"a".upcase'],
    ["replaces a library's method", 'def JSON.generate(*); $n = $n.to_i + 1; end', 'JSON.generate([])'],
    ['sets a variable of the environment', 'ENV["KIT"] = "1"', 'ENV["KIT"] ? @n : 0'],
  ])('do not survive a helper that %s, and come back after it', (_, helper, code) => {
    const site = rubySite({
      ...template(`<%= ${code} rescue 'none' %>`),
      ...legacy('patch', "require 'puppet_x/patch'"),
      'modules/kit/lib/puppet_x/patch.rb': helper,
    });
    const thrice = `[1, 2, 1].map |$n| { ${TEMPLATE} }`;
    const before = site.value(thrice);
    expect(site.value(thrice, '$x = patch()')).toEqual(helper.startsWith('ENV') ? ['1', '2', '1'] : ['1', '2', '3']);
    expect(site.value(thrice)).toEqual(before);
  });

  test('their effects happen each time and once, wherever the answers begin to differ', () => {
    const body = `call_function('notice', ['before'])
      call_function('create_resources', ['notify', { lookupvar('name_of_it') => {} }])
      lookupvar('last') + 1`;
    const site = rubySite(legacy('declare', body));
    const run = (name: string, last: string) => {
      site.logs.length = 0;
      const { resources } = site.compile(`$name_of_it = ${name} $last = ${last} notify { "is \${declare()}": }`);
      return [site.logs.length, ...resources.slice(-2).map(({ title }) => title)];
    };
    expect([run('a', '1'), run('a', '1'), run('a', '2'), run('b', '2'), run('a', '1')]).toEqual([
      [1, 'a', 'is 2'],
      [1, 'a', 'is 2'],
      [1, 'a', 'is 3'],
      [1, 'b', 'is 3'],
      [1, 'a', 'is 2'],
    ]);
    const clash = site.failure('notify { a: } $name_of_it = a $last = 1 declare()');
    expect(clash.message).toMatch(/Duplicate/);
    expect(JSON.stringify(clash.related)).toContain('declare.rb');
  });

  test('input that differs only in type or order is told apart', () => {
    const site = rubySite(modern('show', 'def show(it) it.respond_to?(:unwrap) ? it.unwrap : it.inspect end'));
    const inputs = "[1, 1, 1.0, '1', { a => 1, b => 2 }, { b => 2, a => 1 }, Sensitive(a), Sensitive(b)]";
    expect(site.value(`${inputs}.map |$input| { show($input) }.map |$text| { $text.regsubst(' ', '', 'G') }`)).toEqual([
      '1',
      '1',
      '1.0',
      '"1"',
      '{"a"=>1,"b"=>2}',
      '{"b"=>2,"a"=>1}',
      'a',
      'b',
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
    const site = rubySite({ ...legacy('wrap', 'args'), ...modern('yaml', 'def yaml(it) it.to_yaml end') });
    expect(site.value('yaml([wrap(1), wrap(1), wrap(1), wrap(1)])')).toBe(`---\n${'- - 1\n'.repeat(4)}`);
  });

  test('a large value crosses twice in a compile, however often it is read, and is told from another', () => {
    const site = rubySite(template('<%= @users[@n][0] %>'));
    const users = (factor: number) => `$users = Hash(Integer[1, 300].map |$n| { [$n, [$n * ${factor}]] })`;
    const sum = `Integer[1, 300].map |$n| { Integer(${TEMPLATE}) }.reduce |$a, $b| { $a + $b }`;
    const call = spyOnRuby();
    expect([1, 2].map((factor) => site.value(sum, users(factor)))).toEqual([45150, 90300]);
    const whole = call.mock.calls.filter(([, args]) => (args[2] as any)[0].size === 300);
    expect(whole).toHaveLength(2);
  });
});

test('what is not asked for again makes way for new items', () => {
  const recent = new RecentMap<number>(2 ** 20);
  for (let index = 0; index < 1000; index++) {
    recent.set(`key ${index}`, index, 10_000);
    recent.get('key 0');
  }
  expect(['key 0', 'key 1', 'key 999'].map((key) => recent.get(key))).toEqual([0, undefined, 999]);
});
