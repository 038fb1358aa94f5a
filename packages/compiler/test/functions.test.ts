/** The functions that need files, data or a catalog around them. The others are in expected/. */
import { describe, expect, test } from 'vitest';
import { compile, evaluate, failure } from './support/check.ts';

describe("a module's files", () => {
  const files = { 'modules/kit/files/a': 'é\r\n', 'modules/kit/templates/t.epp': '' };
  const endingIn = (path: string) => expect.stringMatching(`/modules/${path}$`);

  test.each([
    ["file('kit/none', 'kit/a')", 'é\r\n'],
    ["binary_file('kit/a')", { __ptype: 'Binary', __pvalue: 'w6kNCg==' }],
    ["[find_file('kit/none'), find_file(['kit/none', 'kit/a'])]", [null, endingIn('kit/files/a')]],
    ["find_template('kit/none', 'kit/t.epp')", endingIn('kit/templates/t.epp')],
    ["module_directory('none', 'kit')", endingIn('kit')],
  ])('%s', (expression, expected) => expect(evaluate(expression, { files })).toEqual(expected));

  test.each(["file('kit/none')", "binary_file('kit/none')"])('%s names what is missing', (code) =>
    expect(failure(code, { files }).message).toContain('none'),
  );
});

describe('generate', () => {
  test('gives the output, with no shell in between', () =>
    expect(evaluate("generate('/bin/echo', 'a  b', '$HOME')")).toBe('a  b $HOME\n'));

  test.each(["generate('echo')", "generate('/bin/false')"])('%s fails', (code) =>
    expect(failure(code).message).toMatch(/echo|false/),
  );
});

test.each([
  ["'12 ab'.scanf('%d %s')", [12, 'ab']],
  ["'0x1f 017'.scanf('%i %i')", [31, 15]],
  ["'abc12'.scanf('%[a-c]%*1d%d')", ['abc', 2]],
  ["'a]b'.scanf('%[]a]')", ['a]']],
  ["'1 x'.scanf('%d %d')", [1]],
  ["'12345'.scanf('%2d%2d') |$found| { $found[1] }", 34],
])('%s', (expression, expected) => expect(evaluate(expression)).toEqual(expected));

describe('the catalog so far', () => {
  test('defined tells classes that exist from those that are declared', () => {
    const before = 'class a { } define d { } @notify { v: } $set = undef';
    const asked = "[a, Class[a], D, Notify[v], Notify[w], '$set', '$unset']";
    expect(evaluate(`${asked}.map |$it| { defined($it) }`, { before })).toEqual([
      true,
      false,
      true,
      true,
      false,
      true,
      false,
    ]);
  });

  test('tagged needs every tag, in any case', () =>
    expect(evaluate("[tagged('X'), tagged(x, z), tagged(x, w)]", { before: "tag(x, 'y::z')" })).toEqual([
      true,
      true,
      false,
    ]));

  test('create_resources gives undef', () => expect(evaluate('create_resources(notify, { a => {} })')).toBe(null));
});

test('annotate keeps an annotation for its value', () => {
  const before = `
    type Note = Object[{ parent => Annotation, attributes => { text => String } }]
    type Thing = Object[{ attributes => { size => Integer } }]
    $thing = Thing(1)
    annotate(Note, $thing, { text => 'kept' })`;
  expect(evaluate('[annotate(Note, $thing).text, annotate(Note, Thing(2))]', { before })).toEqual(['kept', null]);
});

describe('data', () => {
  const levels = (...entries: string[]) =>
    `version: 5\nhierarchy:\n${entries.map((entry, at) => `  - { name: level${at}, ${entry} }\n`).join('')}`;

  test('each built-in backend reads its format', () => {
    const files = {
      'hiera.yaml': levels(
        'data_hash: yaml_data, path: a.yaml',
        'data_hash: json_data, path: a.json',
        'data_hash: hocon_data, path: a.conf',
        'lookup_key: eyaml_lookup_key, path: a.eyaml',
      ),
      'data/a.yaml': 'key: { yaml: on }',
      'data/a.json': '{"key": {"json": [1, null]}}',
      'data/a.conf': 'key.hocon { a = b c } // A comment',
      'data/a.eyaml': 'key: { eyaml: "%{facts.kernel}" }',
    };
    expect(evaluate("lookup('key', Hash, 'deep')", { files })).toEqual({
      yaml: true,
      json: [1, null],
      hocon: { a: 'b c' },
      eyaml: 'Linux',
    });
  });

  test('hiera_include takes classes from every level', () => {
    const files = {
      'hiera.yaml': levels('paths: [a.yaml, b.yaml]'),
      'data/a.yaml': 'classes: b',
      'data/b.yaml': 'classes: [a, b]',
    };
    expect(compile("class a { } class b { } hiera_include('classes')", { files }).references).toEqual([
      'Class[B]',
      'Class[A]',
    ]);
  });
});
