import { describe, expect, test } from 'vitest';
import { compile, evaluate, failure } from './support/check.ts';

const holding = (text: string) => ({ 'modules/kit/templates/t.epp': text });
const render = (text: string, args = '{}', before = '') =>
  evaluate(`epp('kit/t', ${args})`, { files: holding(text), before });

describe('text', () => {
  test.each([
    ['a <%= 1 + 1 %> b', 'a 2 b'],
    ['a\n \t<%- $x = 1 -%> \nb', 'a\nb'],
    ['<%= 1 -%>\r\n2\r\n', '12\r\n'],
    ['a<%# one\ntwo %>b', 'ab'],
    ['<%% a %%>', '<% a %>'],
    ["<%= 'a%>b' %>", 'a%>b'],
    ['<%= [undef, 1.0, { a => /x/ }] %><%= undef %>', '[, 1.0, {a => /x/}]'],
    ['<% [1, 2, 3].each |$n| { if $n == 2 { next() } %><%= $n %>,<% } %>', '1,3,'],
    ['<% case 1 { 1: { %>one<% } default: { %>other<% } } %>', 'one'],
    ['', ''],
  ])('%j', (text, expected) => expect(render(text)).toBe(expected));

  test('is Sensitive if a Sensitive value was rendered', () =>
    expect(render('a<%= Sensitive(1) %>')).toEqual({ __ptype: 'Sensitive', __pvalue: 'a1' }));
});

describe('parameters', () => {
  test('take defaults, which may use earlier ones, also in place of undef', () =>
    expect(render('<%- | $a, $b = $a, $c = 3 | -%>\n<%= [$a, $b, $c] %>', '{ a => 1, c => undef }')).toBe('[1, 1, 3]'));

  test('need no list', () => expect(render('<%= $a %>', '{ a => 1 }')).toBe('1'));

  test.each([
    ['{}', /expects a value for parameter 'port'/],
    ["{ port => 'a' }", /'port' expects an Integer value, got String/],
    ['{ port => 1, prot => 2 }', /no parameter named 'prot'/],
  ])('refuse %s', (args, message) =>
    expect(failure(`epp('kit/t.epp', ${args})`, { files: holding('<% | Integer $port | %>') }).message).toMatch(
      message,
    ),
  );
});

describe('variables', () => {
  const inClass = (call: string) =>
    compile(`$top = t node default { $node = n include a } class a { $own = o notify { 'a': message => ${call} } }`, {
      files: holding('<%= [$top, $node, $own, $a::own].join(",") %>'),
    }).parameters('Notify[a]').message;

  test("a file sees the top scope and the node, and not its caller's", () =>
    expect(inClass("epp('kit/t.epp')")).toBe('t,n,,o'));

  test("inline text sees its caller's, under its arguments", () =>
    expect(inClass("inline_epp('<%= $own %><%= $top %>', { top => x })")).toBe('ox'));

  test('stay in the template that sets them', () =>
    expect(evaluate('$x', { before: "inline_epp('<% $x = 1 %>')" })).toBe(null));
});

describe('errors', () => {
  test.each([
    ['a\n<%= fail(x) %>', 2],
    ['a\n\n<%= 1 + %>', 3],
    ['a\n<% $x = 1', 2],
    ['a\n<% | $late | %>', 2],
  ])('%j names its line in the file', (text, line) =>
    expect(failure("epp('kit/t.epp')", { files: holding(text) }).place).toMatchObject({
      file: expect.stringMatching(/t\.epp$/),
      line,
    }),
  );

  test('inline text has the name that Puppet gives it', () =>
    expect(failure('inline_epp("a\\n<%= nope() %>")').place).toMatchObject({ file: 'inlined-epp-text', line: 2 }));

  test('a missing file is named', () => expect(failure("epp('kit/none')").message).toContain("'kit/none.epp'"));
});
