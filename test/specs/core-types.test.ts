import { expect, test } from 'vitest';
import { describeNeeding } from '../support/needs.ts';
import { project, SHOP } from './support.ts';

/** By a resource's start, the attributes that Puppet takes and those that it refuses. Each text has several, between bars. */
const VERDICTS = {
  'file { "/a":': [
    'backup => ".b" | recurse => true, recurselimit => 2 | content => [a, b] | content => Binary("YQ==") | ensure => "/x"',
    `backup => 5 | recurse => inf | recurse => remote | recurselimit => x | max_files => -2 | force => 1 | ignore => 1 |
     links => ignore | staging_location => rel | content => 5 | content => a, source => "/b" | content => a, ensure => "/b" |
     group => "" | mode => 644 | type => file | source => rel | source => "ftp://a/b" | source => "/b", checksum => none |
     content => a, checksum => mtime | checksum => md5, checksum_value => abc | provider => x | audit => x | path => "C:/a"`,
  ],
  'exec { "/bin/a":': [
    'command => ls, path => "/bin" | command => ls, provider => shell | timeout => [5] | onlyif => [["/bin/ls", a]]',
    `command => 5 | command => [ls] | cwd => rel | creates => rel | environment => a | umask => 22 | timeout => x |
     tries => 0 | try_sleep => -1 | unless => ["/bin/ls", ls] | refresh => ls | provider => x`,
  ],
  'package { a:': [
    'ensure => "1.0" | ensure => purged | mark => x, provider => gem | name => b, provider => gem } package { b:',
    `name => 5 | ensure => disabled | ensure => "1", provider => dpkg | ensure => purged, provider => gem | provider => x |
     provider => dnfmodule, enable_only => true, flavor => a | mark => hold, ensure => absent`,
  ],
  'service { a:': [
    'enable => mask | enable => x, provider => base',
    'ensure => present | enable => manual | enable => mask, provider => debian | provider => x | provider => windows, timeout => 0',
  ],
  'user { a:': [
    'groups => [a, b] | managehome => true | purge_ssh_keys => ["/a"]',
    'password => "a:b" | password_max_age => x | groups => "a,b" | groups => ["1"] | purge_ssh_keys => rel | role_membership => x',
  ],
  'group { a:': ['gid => "5"', 'gid => x | provider => x'],
  'tidy { "/a":': [
    'age => "1w" | matches => "*", recurse => 1',
    'age => 5 | size => "1x" | matches => "*" | type => x',
  ],
  'schedule { a:': [
    'range => "2 - 4", weekday => mon, repeat => 2',
    'range => "25 - 4" | period => x | repeat => 2, periodmatch => number | weekday => funday',
  ],
  'resources {': [
    'user: purge => true, unless_uid => [1, "2"]',
    'bogus: | user: unless_uid => x | notify: purge => true',
  ],
  'notify { a:': ['withpath => true', 'withpath => x'],
  'filebucket { a:': ['path => false', 'path => rel'],
};
const ON_WINDOWS = {
  'file {': ['"C:/a":', '"/a":'],
  'service { a:': ['enable => manual', 'enable => mask'],
};

const examplesFor = (family: string, verdicts) =>
  Object.entries(verdicts).flatMap(([start, lists]) =>
    lists.flatMap((list, isRefused) =>
      list.split('|').map(
        (attributes) => `context '${start} ${attributes.trim()} }' do
          let(:facts) { { os: { family: '${family}', name: '${family}', release: { major: '12' } } } }
          let(:pre_condition) { self.class.description }
          it { is_expected.to ${isRefused ? 'compile.and_raise_error(/ failed/)' : 'compile'} }
        end`,
      ),
    ),
  );

describeNeeding(['rspec'], 'the compile matcher', () => {
  test("refuses what Puppet's core types and their providers refuse", async () => {
    const examples = [...examplesFor('Debian', VERDICTS), ...examplesFor('windows', ON_WINDOWS)];
    const { report } = project({
      ...SHOP,
      'manifests/empty.pp': 'class shop::empty {}',
      'spec/classes/core_spec.rb': `require 'spec_helper'\ndescribe 'shop::empty' do\n${examples.join('\n')}\nend`,
    });
    const ran = (await report()).examples;
    expect(ran).toHaveLength(examples.length);
    expect(ran.filter((it) => it.exception).map((it) => [it.full_description, it.exception.message])).toEqual([]);
  }, 120_000);
});
