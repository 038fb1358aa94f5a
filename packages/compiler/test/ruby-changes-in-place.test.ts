import { expect, test } from 'vitest';
import { describeNeeding } from '../../../test/support/needs.ts';
import { legacy, modern, rubySite } from './support/ruby-site.ts';

const erb = (code: string) => `$_ = inline_template('<% ${code} %>')`;

const FILES = {
  'hiera.yaml': 'version: 5',
  'data/common.yaml': 'list: [2, 1]\napp::list: [2, 1]',
  ...modern('sort_it', 'def sort_it(list) list.sort! end'),
  ...legacy('old_sort', 'args[0].sort!'),
  ...legacy('grow', "lookupvar('table')['new'] = 2"),
};

describeNeeding(['ruby'], 'a change in place', () => {
  // prettier-ignore
  const CASES: [string, string, string, string][] = [
    ['copies of the variable', `$a = [2, 1] $b = $a $c = { x => $a } $d = $a + [] ${erb('@a.sort!')}`, '[$b, $c, $d]', '[[1,2],{"x":[1,2]},[2,1]]'],
    ['what it was taken from', `$h = { x => [1], y => [1] } $l = $h['x'] ${erb('@l << 2')}`, '$h', '{"x":[1,2],"y":[1]}'],
    ['a member, unless that is replaced', `$h = { x => [1], y => [1] } $l = $h['x'] $m = $h['y'] ${erb('@h["x"] << 2; @h["y"] += [3]')}`, '[$l, $m]', '[[1,2],[1]]'],
    ['the members that a merge shares', `$a = { k => [1] } $b = $a + { z => 1 } ${erb('@b["k"] << 2; @b["n"] = 1')}`, '$a', '{"k":[1,2]}'],
    ['what a lambda goes through', `$a = [[2, 1]] $a.each |$i| { ${erb('@i.sort!')} }`, '$a', '[[1,2]]'],
    ['a string, but not its interpolation', `$a = "s\${1 + 1}" $b = $a $c = "\${a}" ${erb('@a << "!"')}`, '[$b, $c]', '["s2!","s2"]'],
    ["a function's argument", "$a = { k => [2, 1] } sort_it($a['k'])", '$a', '{"k":[1,2]}'],
    ["no legacy function's argument", '$a = [2, 1] $r = old_sort($a)', '$a', '[2,1]'],
    ['a variable that a function looks up', "$table = { old => 1 } $r = grow()", '$table', '{"old":1,"new":2}'],
    ['the caller of a function in the language', `function f($p) { ${erb('@p << 1')} } $a = [0] f($a)`, '$a', '[0,1]'],
    ['another class', `class app ($list) { include sub } class sub { $m = $app::list ${erb('@m.sort!')} } include app`, '$app::list', '[1,2]'],
    ['nothing that a class was given', `$a = [2, 1] class app ($list) { ${erb('@list.sort!')} } class { app: list => $a }`, '[$a, $app::list]', '[[2,1],[1,2]]'],
    ['no other lookup', `$a = lookup(list) $b = lookup(list) ${erb('@a.sort!')}`, '[$a, $b, lookup(list)]', '[[1,2],[2,1],[2,1]]'],
    ['no other empty literal', `$a = {} $b = {} ${erb('@a["x"] = 1')}`, '[$a, $b]', '[{"x":1},{}]'],
  ];

  test.each(CASES)('reaches %s, in each compile', (_, code, expression, expected) => {
    const site = rubySite(FILES);
    expect([1, 2].map(() => JSON.stringify(site.value(expression, code)))).toEqual([expected, expected]);
  });

  test("reaches the class's resource, and no resource declared before or later compile", () => {
    const site = rubySite(FILES);
    const code = `class app ($list) { notify { early: message => $list } ${erb('@list.sort!')} } include app`;
    expect([site.parameter(code, 'App', 'list'), site.parameter(code, 'early', 'message')]).toEqual([
      [1, 2],
      [2, 1],
    ]);
    expect(site.value("lookup('app::list')")).toEqual([2, 1]);
  });

  test('of a large value that Ruby keeps is seen once by each later template', () => {
    const code = `$big = Integer[1, 300].map |$n| { $n } [1, 2, 3, 4].each |$n| { ${erb('@big << @big.size')} }`;
    expect(rubySite().value('$big[299, 9]', code)).toEqual([300, 300, 301, 302, 303]);
  });

  test.each(['@facts["x"] = 1', '@os["x"] = 1', '@facts["os"].clear'])('of the facts is refused: %s', (code) => {
    expect(rubySite().failure(erb(code)).message).toMatch(/facts are frozen/);
  });
});
