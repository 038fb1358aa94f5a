import { Binary } from '@bunraku/values';
import { expect, test } from 'vitest';
import { describeNeeding } from '../../../test/support/needs.ts';
import { studyErb } from '../src/ruby/erb-source.ts';
import { legacy, rubySite } from './support/ruby-site.ts';

const templates = (files: Record<string, string | Buffer>) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [`modules/kit/templates/${name}`, text]));

test('a template is sent only what its code names', () => {
  const text = "a@b.c <%# @no %><%%= @nor %><%= @port %><% @facts['os'].each { scope['x::y'] } %>";
  expect(studyErb(undefined, text)).toMatchObject({
    variables: ['port', 'facts'],
    factKeys: ['os'],
    scopeReads: ['x::y'],
  });
  expect(studyErb(undefined, "<%= @facts['os'] %><%= @facts.keys %>").factKeys).toBeUndefined();
});

describeNeeding(['ruby'], 'ERB', () => {
  test('variables are found however the template reaches them', () => {
    const site = rubySite(
      templates({
        'reflect.erb': '<%= instance_variable_get("@#{%w[po rt].join}") %>',
        'hash.erb': "<%= scope.to_hash.values_at('port', 'kernel') %> <%= scope.to_hash.key?('gone') %>",
        'facts.erb':
          "<%= @facts['os']['family'] %> <%= @facts['no'].inspect %> <%= scope['facts'].size > 2 %> <%= @mtu_eth0_100 %>",
        'nested.erb': "<%= ERB.new('<' + '%= @' + 'port %' + '>').result(binding) %>",
      }),
    );
    const each = "['reflect', 'hash', 'facts', 'nested'].map |$name| { template(\"kit/${name}.erb\") }";
    expect(site.value(each, '$port = 80 $gone = undef')).toEqual([
      '80',
      '[80, "Linux"] false',
      'Debian nil true 1400',
      '80',
    ]);
  });

  test("one scope's variables do not leak into another's to_hash", () => {
    const site = rubySite(templates({ 'x.erb': "<%= scope.to_hash['kernel'].inspect %>" }));
    const inner = (value: string) => `with(${value}) |$kernel| { template('kit/x.erb') }`;
    expect(site.value(`[template('kit/x.erb'), ${inner('1')}, ${inner('undef')}, template('kit/x.erb')]`)).toEqual([
      '"Linux"',
      '1',
      'nil',
      '"Linux"',
    ]);
  });

  test('CRLF and accents come out as they went in, and a byte-order mark is dropped', () => {
    const site = rubySite(
      templates({ 'a b.erb': '\ufeffé<%= 1 %>\r\n<% if true -%>\r\nü\r\n<% end -%>\r\n', 'empty.erb': '' }),
    );
    expect(site.value("template('kit/a b.erb', 'kit/empty.erb')")).toBe('é1\r\nü\r\n');
  });

  test('literals are UTF-8, as variables are', () => {
    const site = rubySite(
      templates({ 'x.erb': "<%= @city == 'Köln' %> <%= 'é'.size %> <%= @city.gsub(/[ö]/, '·') %>" }),
    );
    expect(site.value("template('kit/x.erb')", "$city = 'Köln'")).toBe('true 1 K·ln');
  });

  test('bytes that are not UTF-8 stay bytes, and UTF-16 is refused by name', () => {
    const site = rubySite({
      ...legacy('key', '[255, 254].pack("C*")'),
      ...templates({
        'old.erb': Buffer.from('caf\xe9 <%= 1 %>', 'latin1'),
        'wide.erb': Buffer.from('\ufeff<%= 1 %>', 'utf16le'),
      }),
    });
    const hex = (expression: string) => `with(${expression}) |$it| { inline_template('<%= @it.unpack1("H*") %>') }`;
    expect(site.value(`[${hex("template('kit/old.erb')")}, ${hex('"é=${key()}"')}, key().length, md5(key())]`)).toEqual(
      ['636166e92031', 'c3a93dfffe', 2, 'f3b25701fe362ec84616a93a45ce9998'],
    );
    const { resources } = site.compile('file { "/key": content => "a${key()}" }');
    expect(resources.at(-1)!.parameters.get('content')).toEqual(new Binary(Buffer.of(97, 255, 254)));
    expect(site.failure('notify { key(): }').code).toBe('bad-title');
    expect(site.failure("template('kit/wide.erb')").code).toBe('not-utf8');
  });

  test.each([
    ['a variable set before it', "<% scope.setvar('late', 1) %>", '1'],
    ['a variable set under a computed name', "<% scope.setvar('la' + 'te', 2) %>", '2'],
    ['a variable that a function sets', "<% scope.call_function('set_late', []) %>", '3'],
    ['a variable set in the top scope', "<% scope.find_global_scope.setvar('late', 4) %>", '4'],
  ])('a nested template sees %s', (_, before, expected) => {
    const site = rubySite({
      ...legacy('set_late', "setvar('late', 3)"),
      ...templates({
        'outer.erb': `${before}<%= scope.function_template(['kit/inner.erb']) %> <%= scope.to_hash['late'] %>`,
        'inner.erb': '<%= @late %>',
      }),
    });
    const render = () => site.value("[template('kit/outer.erb'), $late]");
    expect([render(), render()]).toEqual(Array(2).fill([`${expected} ${expected}`, Number(expected)]));
  });

  test('a nested template is rendered each time, as last edited, and need not exist unless it is', () => {
    const nested = (name: string) => `scope.call_function('template', ['kit/${name}.erb'])`;
    const site = rubySite(
      templates({
        'outer.erb': `<%= @never ? ${nested('missing')} : ${nested('inner')} %>`,
        'inner.erb': '<%= $count = $count.to_i + 1 %>',
      }),
    );
    expect(site.value("Integer[1, 5].map |$i| { template('kit/outer.erb') }.join")).toBe('12345');
    site.write(templates({ 'inner.erb': "<%= 'edited' %>" }));
    expect(site.value("template('kit/outer.erb')")).toBe('edited');
  });

  test('setting a variable twice fails, and can be rescued', () => {
    const twice =
      "<% scope.setvar('a', 1) %><%= (scope.setvar('a', 2) rescue 'no') %><%= (scope.setvar('b', 2) rescue 'no') %>";
    expect(rubySite(templates({ 't.erb': twice })).value("[template('kit/t.erb'), $a]", '$b = 1')).toEqual(['nono', 1]);
  });

  test('nested templates share what they put in the scope', () => {
    const site = rubySite(
      templates({
        'outer.erb':
          "<% scope.setvar('shared', {}) %><% @list.each { |n| scope['shared'][:item] = n %><%= scope.function_template(['kit/inner.erb']) %><% } %>",
        'inner.erb': "<%= scope.lookupvar('shared')[:item] %><%= @shared.size %>;",
      }),
    );
    expect(site.value("template('kit/outer.erb', 'kit/inner.erb')", '$list = [7, 8]')).toBe('71;81;81;');
  });

  test("a method from one template sees the caller's variables in another", () => {
    const site = rubySite(
      templates({
        'helpers.erb': '<% def address(suffix:) "#{@host}#{suffix}" end %>',
        'main.erb': "<%= address(suffix: ':80') %>",
      }),
    );
    expect(site.value("template('kit/helpers.erb', 'kit/main.erb')", "$host = 'web'")).toBe('web:80');
  });

  test('the libraries that Puppet has loaded need no require', () => {
    const code =
      "[{ 'a' => 1 }.to_json, 'a b'.shellescape, [1].to_set.size, Digest::MD5.hexdigest('')[0, 4], Time.parse('2020-01-02').day, [1].to_yaml]";
    expect(rubySite(templates({ 'x.erb': `<%= ${code}.join('|') %>` })).value("template('kit/x.erb')")).toBe(
      '{"a":1}|a\\ b|1|d41d|2|---\n- 1\n',
    );
  });

  test('an unknown variable is a warning or an error, as `strict` says', () => {
    const expression = 'inline_template(\'<%= scope["nope"].inspect %>\')';
    const lenient = rubySite();
    expect(lenient.value(expression)).toBe('nil');
    expect(lenient.logs).toMatchObject([{ level: 'warning', message: "Undefined variable 'nope'" }]);
    expect(rubySite({}, { strict: 'error' }).failure(expression).message).toBe("Undefined variable 'nope'");
  });

  test('more inline templates than Ruby keeps do not confuse its cache', () => {
    const site = rubySite();
    const sum = 'Integer[1, 4100].map |$n| { Integer(inline_template("<%= ${n} %>")) }.reduce |$a, $b| { $a + $b }';
    expect([site.value(sum), site.value("inline_template('<%= 2 %>')"), site.value(sum)]).toEqual([
      8407050,
      '2',
      8407050,
    ]);
  });
});
