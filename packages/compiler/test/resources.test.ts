import { describe, expect, test } from 'vitest';
import { compile, failure } from './support/check.ts';

describe('declarations', () => {
  test('carry their place', () =>
    expect(compile("\nfile { '/a': }").resource('File[/a]')).toMatchObject({
      file: expect.stringMatching(/manifests\/site\.pp$/),
      line: 2,
    }));

  test('share a default body, and take attributes from a hash', () => {
    const { parameters } = compile(
      "file { default: mode => '1', owner => o; '/a': mode => undef; '/b': * => { owner => p } }",
    );
    expect([parameters('File[/a]'), parameters('File[/b]')]).toEqual([{ owner: 'o' }, { mode: '1', owner: 'p' }]);
  });

  test('get the defaults of the scope that led to them', () => {
    const code =
      "File { mode => '1', owner => top } class a { File { owner => a } include b } class b { file { '/f': } } include a";
    expect(compile(code).parameters('File[/f]')).toEqual({ mode: '1', owner: 'a' });
  });

  test('are tagged by their type, title and containers', () => {
    const { tags } = compile("class a::b { notify { 'N': tag => 'x::y' } tag late } include a::b").resource(
      'Notify[N]',
    );
    expect(tags.toSorted()).toEqual(['a', 'a::b', 'b', 'class', 'late', 'n', 'notify', 'x', 'x::y', 'y']);
  });

  test('list their Sensitive parameters', () =>
    expect(compile("file { '/a': content => Sensitive('s') }").resource('File[/a]').sensitiveParameters).toEqual([
      'content',
    ]));

  test('send a reference inside a Sensitive as a type, and may require a Sensitive text', () =>
    expect(
      compile("notify { a: ; b: message => Sensitive(Notify[a]), require => Sensitive('Notify[a]') }").parameters(
        'Notify[b]',
      ),
    ).toEqual({ message: { __ptype: 'Pcore::ResourceType', type_name: 'Notify', title: 'a' }, require: 'Notify[a]' }));

  test('name their own line too when a hash repeats an attribute', () =>
    expect(failure("file { '/a':\n mode => '1',\n * => { mode => '2' } }")).toMatchObject({
      place: { line: 3 },
      related: [{ place: { line: 1 } }],
    }));

  test('can be made from data', () =>
    expect(
      compile("create_resources('file', { '/a' => { mode => '1' } }, { mode => '2', owner => o })").parameters(
        'File[/a]',
      ),
    ).toEqual({ mode: '1', owner: 'o' }));

  test('may share a command, or a package name under different providers', () =>
    expect(
      compile('exec { [a, b]: command => c } package { p: ; g: name => p, provider => gem }').references,
    ).toHaveLength(4));

  test.each([
    ["file { '/a': } file { '/a': }", 'duplicate-resource'],
    ["file { '/a/': } file { 'other': path => '/a' }", 'duplicate-resource'],
    ["file { '/a': mode => '1', * => { mode => '2' } }", 'duplicate-attribute'],
    ['notify { $nope: }', 'bad-title'],
    ["notify { 'a': tag => 'x y' }", 'invalid-tag'],
    ["notify { 'a': stage => main }", 'bad-stage'],
    ["notify { 'a': message => [1].reverse_each }", 'bad-parameter'],
    ["notify { 'a': message => [File] }", 'bad-parameter'],
    ["notify { 'a': message => { k => Resource } }", 'bad-parameter'],
    ["notify { 'a': message => Array[Data] }", 'bad-parameter'],
    ["notify { 'a': message => Integer('9223372036854775808') }", 'bad-parameter'],
    ["notify { 'a': require => Class['main'] }", 'unknown-resource'],
    ["class b { } include b notify { 'a': require => Class[B] }", 'bad-class-name'],
    ["notify { 'a': ; 'b': require => Sensitive([Notify['a']]) }", 'bad-reference'],
  ])('%s fails as %s', (code, kind) => expect(failure(code).code).toBe(kind));

  test('a misspelt attribute is pointed at', () =>
    expect(failure("file { '/a':\n  contnet => x }")).toMatchObject({
      place: { line: 2, column: 3 },
      hint: expect.stringContaining('content'),
    }));
});

describe('relationships', () => {
  test('arrows become before and notify', () => {
    const { parameters } = compile('notify { a: } -> notify { b: } <~ notify { c: }');
    expect([parameters('Notify[a]'), parameters('Notify[c]')]).toEqual([
      { before: ['Notify[b]'] },
      { notify: ['Notify[b]'] },
    ]);
  });

  test('a chain holds through a collector that finds nothing', () =>
    expect(compile('notify { a: } -> File <| |> -> notify { b: }').parameters('Notify[a]').before).toEqual([
      'Notify[b]',
    ]));

  test('a reference may use an alias or the namevar', () =>
    expect(
      compile("file { f: path => '/f', alias => g } notify { n: require => [File['/f'], File[g]] }").parameters(
        'Notify[n]',
      ),
    ).toEqual({ require: ['File[/f]', 'File[g]'] }));

  test.each(['notify { nn: require => Notify[n] }', 'notify { nn: } -> Notify[n]'])(
    '%s names the missing end',
    (code) => expect(failure(code).message).toContain("Could not find resource 'Notify[n]'"),
  );
});

describe('collectors', () => {
  const users = `notify { n: }
    @user { a: groups => [x, y], tag => t; b: groups => x; c: uid => 10, require => [Notify[n]] }`;

  test.each([
    ['', 'abc'],
    ['groups == y', 'a'],
    ['groups != x', 'ac'],
    ["title == 'B' or tag == t", 'ab'],
    ['groups == x and tag == t', 'a'],
    ['uid == 10', 'c'],
    ['groups == undef', 'c'],
    ['require == Notify[n]', 'c'],
  ])('<| %s |> realizes %s', (query, titles) =>
    expect(compile(`User <| ${query} |> ${users}`).references.slice(1)).toEqual(
      [...titles].map((title) => `User[${title}]`),
    ),
  );

  test('override from anywhere, also what defined types declare later', () => {
    const code = "File <| |> { mode => '2', tag +> y } define d { file { '/f': mode => '1', tag => x } } d { a: }";
    expect(compile(code).parameters('File[/f]')).toEqual({ mode: '2', tag: ['x', 'y'] });
  });

  test('leave a virtual defined type unevaluated unless they match it', () =>
    expect(compile('define d { notify { $title: } } @d { [a, b]: } realize D[b]').references).toEqual([
      'D[b]',
      'Notify[b]',
    ]));

  test('realize fails for what never comes', () => expect(failure('realize User[a]').code).toBe('unknown-resource'));
});

describe('exports', () => {
  const exporter = "@@host { 'own': ip => '10.0.0.1' }";
  const stored = (node) => ({ exporter: node, resource: compile("@@host { 'far': ip => '10.0.0.2' }").exports[0] });

  test('go to the store and not into the catalog', () => {
    const { references, exports } = compile(exporter);
    expect([references, exports.map(({ title }) => title)]).toEqual([[], ['own']]);
  });

  test('are left alone by a plain collector, with a warning that names both lines', () => {
    const { references, logs } = compile(`${exporter}\nHost <| |>`);
    expect(references).toEqual([]);
    expect(logs).toMatchObject([{ diagnostic: { place: { line: 2 }, related: [{ place: { line: 1 } }] } }]);
  });

  test.each([
    ['Host <<| |>>', {}],
    ['realize Host[own]', {}],
    ['Host <| |>', { realizeOwnExports: true }],
  ])('are applied at home after %s', (code, settings) =>
    expect(compile(`${exporter} ${code}`, { settings }).references).toEqual(['Host[own]']),
  );

  test('of other nodes are collected once, with overrides', () => {
    const exports = { find: () => [stored('a.example.com')] };
    const { parameters, collected } = compile('Host <<| |>> { comment => c } Host <<| |>>', { exports });
    expect(parameters('Host[far]')).toEqual({ ip: '10.0.0.2', comment: 'c' });
    expect(collected).toEqual([{ exporter: 'a.example.com', type: 'Host', title: 'far' }]);
  });

  test('that clash name both exporters', () => {
    const exports = { find: () => [stored('a.example.com'), stored('b.example.com')] };
    expect(failure('Host <<| |>>', { exports }).message).toContain('both a.example.com and b.example.com');
  });
});
