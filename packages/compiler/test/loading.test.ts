import { describe, expect, test } from 'vitest';
import { compile, evaluate, failure } from './support/check.ts';

describe('names', () => {
  test('a class may be called main', () => {
    const files = { 'modules/main/manifests/init.pp': 'class main { notify { $title: } }' };
    expect(compile('include main', { files }).references).toEqual(['Class[Main]', 'Notify[main]']);
  });

  test("the site manifest's function hides a built-in one, and a file in functions/ does not", () => {
    const files = { 'functions/downcase.pp': 'function downcase($a) { file }' };
    const before = 'function upcase($a) { site }';
    expect(evaluate("[upcase('a'), downcase('A')]", { before, files })).toEqual(['site', 'a']);
  });

  test('a class is found in the file of an outer name, but may not be in two', () => {
    const init = { 'modules/kit/manifests/init.pp': 'class kit { include kit::part }\nclass kit::part { }' };
    expect(compile('include kit::part', { files: init }).references).toEqual(['Class[Kit::Part]']);
    const files = { ...init, 'modules/kit/manifests/part.pp': 'class kit::part { }' };
    expect(failure('include kit::part', { files })).toMatchObject({
      code: 'duplicate-definition',
      related: [{ place: { file: expect.stringMatching(/init\.pp$/), line: 2 } }, { label: 'include() called' }],
    });
  });

  test("only a defined type's name may begin with ::", () => {
    expect(compile('define d {} ::d { a: }').references).toEqual(['D[a]']);
    for (const code of ['::notify { a: }', "create_resources('::notify', { a => {} })"]) {
      expect(failure(code).message).toBe("Unknown resource type: '::notify'");
    }
  });

  test.each(['type File = String', 'type Integer = String'])('%s is refused', (code) =>
    expect(failure(code).code).toBe('duplicate-definition'),
  );
});

describe('declared types', () => {
  const files = { 'modules/kit/types/port.pp': 'type Kit::Port = Variant[Integer, Gone::Port[1]]' };

  test("an alias's other alternatives work beside an unknown one, with a warning", () => {
    const { logs, parameters } = compile("define d (Kit::Port $p) { } d { 'a': p => 1 }", { files });
    expect(parameters('D[a]')).toEqual({ p: 1 });
    expect(logs.map(({ diagnostic }) => diagnostic.code)).toEqual(['unknown-type']);
  });

  test('a value that none of them takes is told the unknown one', () =>
    expect(failure("assert_type(Kit::Port, 'http')", { files }).message).toContain("unresolved type 'Gone::Port'"));

  test("a lambda's result type may use a variable, and a function's may not", () => {
    const before = '$n = 3 function f() >> Integer[1, $n] { 2 }';
    expect(evaluate('with(1) |$x| >> Integer[1, $n] { 2 }', { before })).toBe(2);
    expect(failure(`${before} f()`).code).toBe('not-a-type');
  });

  test('an alias is made of literals', () =>
    expect(failure('type A = Integer[1 + 1] notice(2 =~ A)').code).toBe('not-a-type'));

  test("a parameter's type may use a variable in a module, and not in the site manifest", () => {
    const definition = 'class kit (Integer[$least] $p = 2) { }';
    const files = { 'modules/kit/manifests/init.pp': definition };
    expect(compile('$least = 1 include kit', { files }).parameters('Class[Kit]')).toEqual({ p: 2 });
    expect(failure(`$least = 1 ${definition}`).code).toBe('not-a-type');
  });
});

describe('what a node starts with', () => {
  test('a null among the facts is an empty string', () =>
    expect(evaluate('[$a, $facts[b]]', { facts: { a: null, b: { c: [null, 1] } } })).toEqual(['', { c: ['', 1] }]));

  test('$trusted, $server_facts and $settings describe the compile', () =>
    expect(
      evaluate('[$trusted[hostname], $trusted[domain], $server_facts[environment], $settings::environment]'),
    ).toEqual(['node', 'example.com', 'production', 'production']));

  test.each(['[1].each |$facts| { }', "define d ($trusted = 1) { } d { 'a': }", 'function f($facts) { } f(1)'])(
    '%s hides a reserved variable',
    (code) => expect(failure(code).code).toBe('reserved-variable'),
  );

  test("a lambda's variables answer to the name of its class while it runs", () => {
    const before = 'class a { $inside = [1].map |$i| { $a::i } $after = $a::i } include a';
    expect(evaluate('[$a::inside, $a::after]', { before })).toEqual([[1], null]);
  });
});

describe('strictness', () => {
  const outcome = (code: string, settings) => {
    try {
      return compile(code, { settings }).logs.length > 0 ? 'warning' : 'silent';
    } catch (error) {
      return error.diagnostic.severity;
    }
  };

  test.each(['$a = $unset', "$a = '1' + 1", '$a = { k => 1, k => 2 }'])('%s follows strict', (code) =>
    expect(['off', 'warning', 'error'].map((strict) => outcome(code, { strict }))).toEqual([
      'silent',
      'warning',
      'error',
    ]),
  );

  test('strict_variables makes an error of unknown variables alone', () => {
    const settings = { strict: 'off', strictVariables: true };
    expect(['$a = $unset', "$a = '1' + 1", "$a = getvar('unset')"].map((code) => outcome(code, settings))).toEqual([
      'error',
      'silent',
      'silent',
    ]);
  });
});

describe('environment.conf', () => {
  test('chooses the manifest and the module path, on which the first module of a name wins', () => {
    const files = {
      'environment.conf': '# A comment\nmodulepath = site:modules:$basemodulepath\nmanifest = entry.pp',
      'entry.pp': 'include kit',
      'site/kit/manifests/init.pp': "class kit { notify { 'site': } }",
      'modules/kit/manifests/init.pp': "class kit { notify { 'modules': } }",
    };
    expect(compile("fail('not the manifest')", { files }).references).toEqual(['Class[Kit]', 'Notify[site]']);
  });

  test('the first line of a name wins, other sections do not count, and a path may be a pattern', () => {
    const files = {
      'environment.conf': 'modulepath = s[a-z]te\n[other]\nmanifest = nowhere\n[main]\nmodulepath = other',
      'site/base/manifests/init.pp': 'class base { notify { site: } }',
    };
    const { references, logs } = compile('include base', { files });
    expect(references).toContain('Notify[site]');
    expect(JSON.stringify(logs)).toContain("'[other] manifest' has no effect");
  });

  test('a line that is no setting is pointed at', () =>
    expect(failure('', { files: { 'environment.conf': '\nmodulepath' } }).place.line).toBe(2));
});
