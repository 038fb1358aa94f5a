import { describe, expect, test } from 'vitest';
import { compile, failure, valueOf } from './support/check.ts';

const messageOf = (code, options) => compile(code, options).parameters('Notify[n]').message;

describe('classes', () => {
  test('are evaluated once, where they are first included', () =>
    expect(compile("class a { notify { 'in': } } notify { 'x': } include a, '::A' notify { 'y': }").references).toEqual(
      ['Notify[x]', 'Class[A]', 'Notify[in]', 'Notify[y]'],
    ));

  test('cannot be declared after they were included', () =>
    expect(failure("class a { } include a\nclass { 'a': }")).toMatchObject({
      code: 'duplicate-resource',
      place: { line: 2 },
      related: [{ label: 'first included', place: { line: 1 } }],
    }));

  test('take a parameter from the declaration, then Hiera, then the default', () => {
    const files = { 'hiera.yaml': 'version: 5', 'data/common.yaml': 'a::x: data\na::y: data' };
    const code =
      "class a($x = d, $y = d, $z = d) { notify { 'n': message => [$x, $y, $z] } } class { 'a': x => given }";
    expect(messageOf(code, { files })).toEqual(['given', 'data', 'd']);
  });

  test('report every wrong parameter at once', () => {
    const { message, hint } = failure("class a(Integer $port, $user) { } class { 'a': port => '1', usr => 1 }");
    expect(message).toMatch(/no parameter named 'usr'.*'port' expects an Integer.*a value for parameter 'user'/s);
    expect(hint).toContain('user');
  });

  test("see the node's and the top scope's variables, but not their includer's", () => {
    const code = `$top = 1 class a { $own = 3 include b } class b { notify { 'n': message => [$top, $mid, $own, $a::own] } }
      node default { $mid = 2 include a }`;
    expect(messageOf(code)).toEqual([1, 2, null, 3]);
  });

  test("may override their parent's resources", () => {
    const code = `class p { file { '/f': mode => '0600', owner => a, tag => x } }
      class c inherits p { File['/f'] { mode => undef, owner => b, tag +> y } } include c`;
    expect(compile(code).parameters('File[/f]')).toEqual({ owner: 'b', tag: ['x', 'y'] });
  });

  test("may not override another class's", () =>
    expect(failure("class p { file { '/f': } } class c { File['/f'] { mode => '1' } } include p, c").code).toBe(
      'bad-override',
    ));

  test('cannot inherit in a circle', () =>
    expect(failure('class a inherits b { } class b inherits a { } include a').code).toBe('inheritance-cycle'));

  test('are contained by their stage, and by what contains them', () => {
    const { edges } = compile("stage { 'pre': } class a { contain b } class b { } class { 'a': stage => pre }");
    expect(edges.filter(({ target }) => target === 'Class[B]').map(({ source }) => source)).toEqual([
      'Stage[pre]',
      'Class[A]',
    ]);
  });

  test('are required by what calls require', () =>
    expect(compile('class a { } class b { require a } include b').parameters('Class[B]')).toEqual({
      require: ['Class[A]'],
    }));
});

describe('defined types', () => {
  test('run after the code that declares them, a generation at a time', () => {
    const code = `define outer { inner { $title: } } define inner { notify { $title: } } outer { [a, b]: } notify { 'last': }`;
    expect(compile(code).references).toEqual([
      'Outer[a]',
      'Outer[b]',
      'Notify[last]',
      'Inner[a]',
      'Inner[b]',
      'Notify[a]',
      'Notify[b]',
    ]);
  });

  test('have a name apart from their title', () =>
    expect(
      messageOf("define d($x = \"${name}!\") { notify { 'n': message => [$title, $x] } } d { 't': name => m }"),
    ).toEqual(['t', 'm!']));

  test('that declare themselves without end are stopped', () =>
    expect(failure('define d { d { "${title}x": } } d { a: }').code).toBe('limit-exceeded'));

  test('cannot take the name of a built-in type', () =>
    expect(failure("define file { } file { '/a': }").code).toBe('duplicate-definition'));
});

describe('nodes', () => {
  const code = `node default { notify { 'n': message => other } }
    node /^web(\\d+)/ { notify { 'n': message => $1 } }
    node 'web1.example.com' { notify { 'n': message => exact } }`;

  test.each([
    ['web1.example.com', 'exact'],
    ['web22.example.com', '22'],
    ['db.example.com', 'other'],
  ])('%s gets %s', (node, expected) => expect(messageOf(code, { node })).toBe(expected));

  test('one that nothing matches is refused', () => expect(failure("node 'a' { }").code).toBe('unknown-node'));
});

describe('the classifier', () => {
  const classification = (classes, more = {}) => ({ classes, parameters: valueOf({ kernel: 'Chosen' }), ...more });

  test('a parameter may have a qualified name', () => {
    const given = classification([], { parameters: valueOf({ 'ntp::server': 'time' }) });
    expect(compile('notify { $ntp::server: }', { classification: given }).references).toContain('Notify[time]');
  });

  test('has its classes evaluated in its order, with parameters or without', () => {
    const code = `class a { $v = first } class b($p) { notify { 'n': message => [$a::v, $p, $kernel] } } class c { notify { 'c': } }`;
    const classes = [
      { name: 'a' },
      { name: 'b', parameters: valueOf({ p: 1 }) },
      { name: 'c', parameters: valueOf({}) },
    ];
    const { references, parameters } = compile(code, { classification: classification(classes) });
    expect(references).toEqual(['Class[A]', 'Class[B]', 'Class[C]', 'Notify[n]', 'Notify[c]']);
    expect(parameters('Notify[n]').message).toEqual(['first', 1, 'Chosen']);
  });

  test('names an environment that does not exist', () =>
    expect(failure('', { classification: classification([], { environment: 'stagign' }) }).message).toContain(
      'stagign',
    ));
});
