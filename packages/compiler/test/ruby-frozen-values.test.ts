import { expect, onTestFinished, test, vi } from 'vitest';
import { describeNeeding } from '../../../test/support/needs.ts';
import { Crossing } from '../src/ruby/crossing.ts';
import { Frozen, FrozenValues } from '../src/ruby/frozen-values.ts';
import { legacy, modern, rubySite } from './support/ruby-site.ts';

const erb = (code: string) => `inline_template('<%= ${code} %>')`;

const FILES = {
  ...modern('same', 'def same(it) it end'),
  ...modern('take', "def take(options) options['big'][options.delete('n')][0] end"),
  ...modern('grow', "def grow(options) options['one'] << 7; options['big'][1].size end"),
  ...legacy('old_same', 'args[0]'),
  ...legacy('old_shift', 'args[0].shift; args[0].size'),
};
const BIG = '$big = Hash(Integer[1, 2000].map |$n| { [$n, [$n, "text ${n}"]] })';
const often = (expression: string) => `$_often = Integer[1, 60].map |$n| { ${expression} }`;
const FROZEN = `${BIG} ${often(erb('@big[@n][0]'))}`;

function spyOn(owner, method: string) {
  const spy = vi.spyOn(owner, method);
  onTestFinished(() => spy.mockRestore());
  return spy;
}

describeNeeding(['ruby'], 'a large value that Ruby is given again and again', () => {
  test.each([
    ['a template that changes something else', erb('[].push(@big[@n][0]).first')],
    ['a template that writes YAML', erb('@big[@n].to_yaml[/\\d+/]')],
    ['a template that hands it on', erb('scope.call_function("dig", [@big, @n, 0])')],
    ['a function that changes the hash around it', 'take({ big => $big, n => $n })'],
    ['a function that returns it', 'same($big)[$n][0]'],
    ['a legacy function', 'old_same($big, $n)[$n][0]'],
  ])('is frozen once for %s', (_, expression) => {
    const [encoded, thawed] = [spyOn(Crossing.prototype, 'encode'), spyOn(FrozenValues.prototype, 'thaw')];
    const results = rubySite(FILES).value('$_often.map |$it| { Integer($it) }', `${BIG} ${often(expression)}`);
    expect(results).toEqual(Array.from({ length: 60 }, (_, index) => index + 1));
    const frozen = encoded.mock.calls.flat().filter((value) => value instanceof Frozen);
    expect(frozen.length).toBeGreaterThan(25);
    expect([new Set(frozen).size, thawed.mock.calls.length]).toEqual([1, 0]);
  });

  test.each([
    ['is changed', `$_ = ${erb('@big[1] << 7')}`, '$big[1]', [1, 'text 1', 7]],
    ['has a text changed', `$_ = ${erb('@big[1][1].upcase!')}`, '$big[1]', [1, 'TEXT 1']],
    [
      'is changed by code that rescues all',
      `$_ = ${erb('begin; @big[1].clear; rescue Exception; end')}`,
      '$big[1]',
      [],
    ],
    ['is changed after +', `$_ = ${erb('(+@big[2][1]) << "!"')}`, '$big[2]', [2, 'text 2!']],
    ['is changed within another', `$all = [$big] $_ = ${erb('@all[0][1].pop')}`, '[$all[0][1], $big[1]]', [[1], [1]]],
    ['is asked whether it is frozen', '', erb('@big[1].frozen?'), 'false'],
    ['is cloned', '', erb('@big[1].clone.push(2).size'), '3'],
    ['is changed by a legacy function', '', '[old_shift($big), old_shift($big), $big.size]', [1999, 1999, 2000]],
    [
      'is beside what changes',
      `$all = [[1], $big, [2]] $_ = ${erb('@all[2] << 3')}`,
      '[$all[2], $all[1].size]',
      [[2, 3], 2000],
    ],
    ['has a part changed that is given beside it', '', 'grow({ big => $big, one => $big[1] })', 3],
    [
      'is changed by code that logs what it rescues',
      `$_ = ${erb('begin; @big[1].pop; rescue Exception; scope.call_function("notice", ["rescued"]); end')}`,
      '$big[1]',
      [1],
    ],
    ['is written as YAML beside a part', '$one = $big[1]', erb('[@one, @big[1]].to_yaml.count("*")'), '1'],
  ])('behaves as any other when it %s', (_, code, expression, expected) => {
    const site = rubySite(FILES);
    const fetched = spyOn(FrozenValues.prototype, 'numbered');
    const before = `notice(before) ${FROZEN} ${code} notice(after)`;
    expect([1, 2].map(() => site.value(expression, before))).toEqual([expected, expected]);
    expect(site.logs.map(({ message }) => message)).toEqual(['before', 'after', 'before', 'after']);
    expect(fetched).toHaveBeenCalled();
  });

  test('is changed in every environment by code that rescues the refusal', () => {
    const site = rubySite();
    site.write({ README: '' }, 'staging');
    const code = `${FROZEN} $_ = ${erb('begin; @big[1].clear; rescue Exception; end')}`;
    expect(['production', 'staging'].map((name) => site.value('$big[1]', code, name))).toEqual([[], []]);
  });

  test('is no concern of a type that rescues a refusal of its own as it loads', () => {
    const type = 'Puppet::Type.newtype(:gadget) { newparam(:name); begin; [].freeze << 1; rescue FrozenError; end }';
    const site = rubySite({ 'modules/kit/lib/puppet/type/gadget.rb': type });
    expect(site.compile(`${FROZEN} gadget { 'a': }`).resources.at(-1)!.type).toBe('Gadget');
  });

  test('may be a text', () => {
    const fetched = spyOn(FrozenValues.prototype, 'numbered');
    const code = `$text = sprintf('%400000s', 'x') ${often(erb('@text.size + @n'))} $_ = ${erb('@text.strip!')}`;
    expect(rubySite().value('[$_often[59], $text]', code)).toEqual(['400060', 'x']);
    expect(fetched).toHaveBeenCalledOnce();
  });
});
