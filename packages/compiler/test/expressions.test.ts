import { describe, expect, test } from 'vitest';
import { compile, evaluate, failure } from './support/check.ts';

describe('operators', () => {
  test.each([
    ['1 + 2 * 3 % 4', 3],
    ['[-7 / 2, -7 % 3, 1 << 40]', [-4, 2, 2 ** 40]],
    ['"${9007199254740993 + 2}"', '9007199254740995'],
    ['"${2 * 1.5} ${1e14 * 10}"', '3.0 1.0e+15'],
    ["'0x10' + '010'", 24],
    [
      '[[1] + 2, [1] + [[2]], [1] << [2]]',
      [
        [1, 2],
        [1, [2]],
        [1, [2]],
      ],
    ],
    ['{ a => 1, b => 2 } + { a => 3 } - b', { a: 3 }],
    ["['a' == 'A', 1 == 1.0, '1' == 1, undef == '', { a => 1 } == { 'A' => 1 }]", [true, true, false, false, false]],
    ["['a' < 'B', '10' < '9', Integer < Numeric]", [true, true, true]],
    [
      "['A' in 'cat', 'a' in { 'A' => 1 }, /^b/ in ['a', 'b'], Integer in ['a'], 'a' in undef]",
      [true, true, true, false, false],
    ],
    ["['héllo'[1, 3], 'abc'[9], [1, 2, 3][-5, 3], [1][4]]", ['éll', '', [1], null]],
    ['{ a => 1, b => undef, c => false }[a, b, c]', [1, false]],
    ["[*[1, [2]], *undef, *'s', *{ a => 1 }]", [1, [2], 's', ['a', 1]]],
    ["false and fail('not reached')", false],
  ])('%s', (expression, expected) => expect(evaluate(expression)).toEqual(expected));

  test.each([
    ['9223372036854775807 + 1', /64|overflow|range/i],
    ['1 / 0', /0|zero/],
    ["'1' < 2", /Comparison of String < Integer/],
    ['undef =~ /a/', /must result in a String/],
    ['{}[a][b]', /not applicable/],
  ])('%s is refused', (expression, message) => expect(failure(`$x = ${expression}`).message).toMatch(message));
});

describe('choices', () => {
  const before = `function kind($value) {
    case $value {
      default: { 'other' }
      'a', *['b']: { 'letter' }
      [Integer, default]: { 'pair' }
      { k => String }: { 'hash' }
      /^(z+)/: { $1 }
    }
  }`;

  test('a case takes the first option that matches, and its default last', () =>
    expect(evaluate("['A', b, [1, x], { k => v, j => 1 }, zzy, 1].map |$v| { kind($v) }", { before })).toEqual([
      'letter',
      'letter',
      'pair',
      'hash',
      'zz',
      'other',
    ]));

  test('a selector must match', () => expect(failure('$x = 1 ? { 2 => 3 }').code).toBe('unmatched-selector'));

  test('only undef and false are false', () =>
    expect(evaluate("['', 0, [], undef, false].map |$v| { if $v { y } else { n } }.join")).toBe('yyynn'));

  test('captures end with their conditional, and survive a miss', () =>
    expect(evaluate("[if 'ab' =~ /(a)/ { 'x' =~ /(q)/ or $1 == 'a' }, $1]")).toEqual([true, null]));
});

describe('variables', () => {
  test('arrays and hashes are taken apart', () =>
    expect(evaluate('[$a, $b, $c]', { before: '[$a, [$b]] = [1, [2]] [$c] = { c => 3, d => 4 }' })).toEqual([1, 2, 3]));

  test('a variable is assigned once in a scope', () =>
    expect(failure('$port = 80\n$port = 443')).toMatchObject({ code: 'reassigned-variable', place: { line: 2 } }));

  test("a lambda's variables end with it", () =>
    expect(evaluate("[$x, defined('$y')]", { before: '$x = 0 [1, 2].each |$i| { $x = $i $y = $i }' })).toEqual([
      0,
      false,
    ]));

  test('an unknown variable is undef, with one warning', () => {
    const { logs, parameters } = compile("notify { 'n': message => [$nope, $nope] }");
    expect(parameters('Notify[n]').message).toEqual([null, null]);
    expect(logs.map(({ message }) => message)).toEqual(["Unknown variable: 'nope'"]);
  });

  test('under strict_variables it is an error that suggests a name', () =>
    expect(failure('$port = 1 $x = $prot', { settings: { strictVariables: true } }).hint).toContain('port'));

  test('so is a setting that Puppet does not have', () =>
    expect(failure('$x = $settings::nope', { settings: { strictVariables: true } }).code).toBe('unknown-variable'));

  test('facts, $trusted and $settings are there from the start', () =>
    expect(evaluate('[$kernel, $::os[family], $facts[kernel], $trusted[domain], $settings::environment]')).toEqual([
      'Linux',
      'Debian',
      'Linux',
      'example.com',
      'production',
    ]));
});

describe('functions and lambdas', () => {
  test('defaults see earlier parameters, and the last may take the rest', () =>
    expect(evaluate("[f(1), 2.f('x', 3, 4)]", { before: 'function f($a, $b = "${a}!", *$r) { [$b, $r] }' })).toEqual([
      ['1!', []],
      ['x', [3, 4]],
    ]));

  test('a function sees the top scope and nothing of its caller', () => {
    const code = `$v = top function f() { $v } class k { $v = local notify { 'n': message => f() } } include k`;
    expect(compile(code).parameters('Notify[n]').message).toBe('top');
  });

  test('what return gives is not held to the declared type', () =>
    expect(evaluate('f()', { before: 'function f() >> String { return(undef) }' })).toBe(null));

  test('next, break and return leave what they should', () =>
    expect(
      evaluate('[[1, 2, 3].map |$x| { if $x == 1 { next(9) } if $x == 3 { break() } $x }, f()]', {
        before: 'function f() { [1, 2].each |$x| { return($x) } 0 }',
      }),
    ).toEqual([[9, 2], 1]));

  test.each([
    ["function f(Integer $a) { } f('1')", 'bad-argument'],
    ["function f() >> Integer { 'x' } f()", 'bad-return-value'],
    ['function f() { f() } f()', 'limit-exceeded'],
    ['[1].each |$a = 1, $b| { }', 'bad-parameter'],
    ['return()', 'misplaced-jump'],
  ])('%s fails as %s', (code, kind) => expect(failure(code).code).toBe(kind));

  test('a misspelt function gets a suggestion', () => expect(failure("$x = upcas('a')").hint).toContain('upcase'));
});

describe('Deferred', () => {
  const files = { 'modules/vault/functions/read.pp': "function vault::read($key) >> String { fail('too early') }" };
  const declare = (type, value) => `class db(${type} $x) { } class { 'db': x => ${value} }`;

  test('stays unevaluated at any depth', () =>
    expect(evaluate("Deferred('a', [{ k => Sensitive(Deferred('b')) }])")).toEqual({
      __ptype: 'Deferred',
      name: 'a',
      arguments: [{ k: { __ptype: 'Sensitive', __pvalue: { __ptype: 'Deferred', name: 'b' } } }],
    }));

  test("passes a typed parameter that its function's result fits", () =>
    expect(compile(declare('String[1]', "Deferred('vault::read', [k])"), { files }).references).toEqual(['Class[Db]']));

  test('is refused where that result cannot fit', () =>
    expect(failure(declare('Integer', "Deferred('vault::read', [k])"), { files }).message).toContain('returns String'));

  test('is refused when a parameter defers a function that does not exist', () =>
    expect(failure(declare('', "Deferred('vault::raed')"), { files }).message).toContain(
      "unknown function 'vault::raed'",
    ));
});
