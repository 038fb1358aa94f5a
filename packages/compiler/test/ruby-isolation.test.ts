import fs from 'node:fs';
import { Deferred } from '@bunraku/values';
import { expect, test } from 'vitest';
import { describeNeeding } from '../../../test/support/needs.ts';
import { legacy, modern, rubySite } from './support/ruby-site.ts';

const helper = (text: string) => ({ 'modules/kit/lib/puppet_x/kit.rb': text });
const keeper = (body: string) => modern('keep', `def keep(it)\n${body}\nend`);
const inTemplate = (code: string) => ({
  'modules/kit/functions/keep.pp': `function kit::keep($it) { inline_template('<%= ${code} %>') }`,
});

describeNeeding(['ruby'], 'one compile cannot see another', () => {
  // Each keeps the first value that it is given.
  test.each([
    ['an instance variable', keeper('@it ||= it')],
    [
      "a class's instance variable",
      modern('keep', 'def self.kept(it) @it ||= it end\ndef keep(it) self.class.kept(it) end'),
    ],
    ['a class variable', keeper('self.class.class_eval("@@it ||= []").push(it).first')],
    ['a constant', modern('keep', 'KEPT = []\ndef keep(it) KEPT.push(it).first end')],
    ['a global', keeper('$it ||= it')],
    ["a thread's variable", keeper('Thread.current[:it] ||= it')],
    ['the environment', keeper('ENV["KIT"] ||= it')],
    ['a pattern that is built once', keeper('/#{it}/o.source')],
    [
      "the file's local",
      {
        'modules/kit/lib/puppet/parser/functions/keep.rb':
          'kept = []\nPuppet::Parser::Functions.newfunction(:keep, type: :rvalue) { |args| kept.push(*args).first }',
      },
    ],
    ["a legacy function's instance variable", legacy('keep', '@it ||= args[0]')],
    [
      'a helper',
      {
        ...keeper("require 'puppet_x/kit'\nKit.keep(it)"),
        ...helper('module Kit; def self.keep(it) @it ||= it end; end'),
      },
    ],
    ["a template's global", inTemplate('$it ||= @it')],
    ["a template's constant", inTemplate('defined?(KEPT) ? KEPT : Object.const_set(:KEPT, @it)')],
  ])('%s lasts for one compile', (_, files) => {
    const site = rubySite(files);
    const name = Object.keys(files)[0]!.endsWith('.pp') ? 'kit::keep' : 'keep';
    const twice = (first: string) => site.value(`[${name}(${first}), ${name}(later)]`);
    expect(['a', 'b', 'c', 'a'].map(twice)).toEqual(['a', 'b', 'c', 'a'].map((it) => [it, it]));
  });

  test('what the shim hands out is not shared either', () => {
    const site = rubySite(keeper('[Puppet.version << it, closure_scope.environment.to_s]'));
    expect(['a', 'b'].map((it) => site.value(`keep(${it})[0][-2, 2]`))).toEqual(['0a', '0b']);
  });

  test("a template's methods last for one compile", () => {
    const site = rubySite();
    const define = "inline_template('<% def answer() 42 end %><%= answer %>')";
    const use = "inline_template('<%= answer rescue 0 %>')";
    expect([define, use, `[${define}, ${use}]`, use].map((code) => site.value(code))).toEqual([
      '42',
      '0',
      ['42', '42'],
      '0',
    ]);
  });

  test('code that needs a fork may be reached from the midst of code that does not', () => {
    const site = rubySite({
      ...keeper('$it ||= it'),
      ...legacy('outer', "notice('once')\n[call_function('keep', args), lookupvar('kernel')]"),
    });
    expect(['a', 'b'].map((it) => site.value(`outer(${it})`))).toEqual([
      ['a', 'Linux'],
      ['b', 'Linux'],
    ]);
    expect(site.logs).toHaveLength(2);
  });

  test('a helper that is replaced while it is in use is new in the next compile', () => {
    const replace = 'File.write($LOADED_FEATURES.grep(/puppet_x.kit/).first, "VERSION = 2")';
    const site = rubySite({ ...keeper(`require 'puppet_x/kit'\n${replace}\nVERSION`), ...helper('VERSION = 1') });
    expect([site.value('keep(a)'), site.value('keep(a)')]).toEqual([1, 2]);
  });

  test('a value that Ruby refuses fails only its own compile', () => {
    const site = rubySite({ 'modules/kit/templates/a.erb': '<%= @it.source %>' });
    expect(site.failure("$it = Regexp('(?<=a+)b') template('kit/a.erb')").code).toBe('ruby-error');
    expect(site.value("template('kit/a.erb')", '$it = /a/')).toBe('a');
  });

  test("Facter has the node's facts for a Deferred function, and not in the compile that follows", () => {
    const site = rubySite(keeper('Facter.value(it)'));
    expect(site.resolve(new Deferred('keep', ['mtu_eth0.100']))).toBe(1400);
    expect(site.failure("keep('mtu_eth0.100')").message).toContain('while compiling');
  });

  test("a module's library is found under a name like one of Ruby's", () => {
    const site = rubySite({ ...keeper("require 'digest/kit'\n1"), 'modules/kit/lib/digest/kit.rb': '' });
    expect(site.value('keep(a)')).toBe(1);
  });

  test("a legacy function's instance variables are those of its scope", () => {
    const site = rubySite(legacy('count', '@count = @count.to_i + 1'));
    const code = 'class a { $n = [count(), count()] } class b { $n = count() } include a, b';
    expect(site.value('[$a::n, $b::n]', code)).toEqual([[1, 2], 1]);
  });

  test("a fork's temporary files go, and Ruby's libraries that it loaded stay", () => {
    const site = rubySite(keeper("[require('zlib'), ($file = Tempfile.new).path]"));
    const [wasNew, file] = site.value('keep(a)');
    expect([wasNew, site.value('keep(a)[0]'), fs.existsSync(file)]).toEqual([true, false, false]);
  });
});
