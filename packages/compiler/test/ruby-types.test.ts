import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { describeNeeding } from '../../../test/support/needs.ts';
import { scratch } from '../../../test/support/scratch.ts';
import { rubySite } from './support/ruby-site.ts';

const type = (name: string, body: string, head = '') => ({
  [`modules/kit/lib/puppet/type/${name}.rb`]: `${head}\nPuppet::Type.newtype(:${name}) do\n${body}\nend\n`,
});

describeNeeding(['ruby'], 'resource types', () => {
  test('`provider` is an attribute once any module has a provider', () => {
    const files = type('topic', 'newparam(:name)');
    const code = "topic { 'a': provider => 'cli' }";
    expect(rubySite(files).failure(code).message).toMatch(/provider/);
    const site = rubySite({ ...files, 'modules/other/lib/puppet/provider/topic/cli.rb': 'raise "never loaded"' });
    expect(site.parameter(code, 'a', 'provider')).toBe('cli');
  });

  test('a type may declare its own provider, and call it as it loads', () => {
    const site = rubySite(
      type(
        'entry',
        `newparam(:name)
         base = Class.new(Puppet::Provider) { def self.label() "#{resource_type.name}_file" end }
         newparam(provide(:plain, parent: base) { commands missing: 'missing' }.label)`,
      ),
    );
    expect(site.parameter("entry { 'a': provider => plain, entry_file => '/a' }", 'a', 'entry_file')).toBe('/a');
  });

  test('a title pattern may convert what it captures', () => {
    const patterns = 'def self.title_patterns() [[/\\A(\\w+)\\z/, [[:key, ->(text) { text.downcase }]]]] end';
    const site = rubySite(type('entry', `${patterns}\nnewparam(:key, namevar: true)`));
    expect(site.failure("entry { 'ABC': } entry { 'abc': }").message).toMatch(/Entry\[abc\] is already declared/);
    expect(site.failure("entry { 'not a word': }").message).toMatch(/title/i);
  });

  test('a Resource API type has its attributes and title patterns', () => {
    const site = rubySite({
      'modules/kit/lib/puppet/type/grant.rb': `require 'puppet/resource_api'
        Puppet::ResourceApi.register_type(name: 'grant', desc: 'A grant',
          title_patterns: [{ pattern: /\\A(?<user>\\w+)@(?<table>\\w+)\\z/, desc: 'both' }],
          attributes: { user: { type: 'String', behaviour: :namevar }, table: { type: 'String', behaviour: :namevar },
                        level: { type: 'Integer' } })`,
    });
    expect(site.parameter("grant { ['a@x', 'a@y']: level => 2 }", 'a@y', 'level')).toBe(2);
    expect(site.failure("grant { 'a@x': } grant { 'b@x': user => 'a', table => 'x' }").message).toMatch(/a@x/);
    expect(site.failure("grant { 'a@x': levle => 2 }").message).toMatch(/levle/);
  });

  test("a fault in a type is placed in the type's file", () => {
    const { place } = rubySite(type('broken', 'newparam(:name)\nnil.upcase')).failure("broken { 'a': }");
    expect(place).toMatchObject({ file: expect.stringMatching(/broken\.rb$/), line: 4 });
  });

  test('a data type written in Ruby is refused by name', () => {
    const site = rubySite({ 'modules/kit/lib/puppet/datatypes/kit/point.rb': '' });
    expect(site.failure('$t = Kit::Point').message).toMatch(/not supported.*point\.rb/);
  });
});

describeNeeding(['ruby'], 'schemas on disk', () => {
  const helper = (names: string) => ({ 'modules/kit/lib/puppet_x/kit.rb': `KIT_PROPERTIES = %i[${names}]` });

  function cachedSite() {
    const cacheDirectory = scratch();
    const body = 'newparam(:name)\nKIT_PROPERTIES.each { |name| newproperty(name) }';
    const site = rubySite({ ...type('topic', body, "require 'puppet_x/kit'"), ...helper('depth') }, { cacheDirectory });
    site.compile("topic { 'a': depth => 1 }");
    site.restart();
    return { site, folder: path.join(cacheDirectory, 'ruby-types') };
  }

  test('spare a new process from starting Ruby', () => {
    const { site } = cachedSite();
    vi.stubEnv('PATH', scratch()).stubEnv('BUNRAKU_RUBY', '');
    onTestFinished(() => void vi.unstubAllEnvs());
    expect(site.parameter("topic { 'a': depth => 1 }", 'a', 'depth')).toBe(1);
  });

  test('are not used once a helper of the type has changed', () => {
    const { site } = cachedSite();
    site.write(helper('width'));
    expect(site.parameter("topic { 'a': width => 1 }", 'a', 'width')).toBe(1);
  });

  test('are made again when damaged', () => {
    const { site, folder } = cachedSite();
    for (const name of fs.readdirSync(folder)) fs.truncateSync(path.join(folder, name), 9);
    expect(site.parameter("topic { 'a': depth => 1 }", 'a', 'depth')).toBe(1);
  });
});
