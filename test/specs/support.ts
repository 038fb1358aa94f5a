import fs from 'node:fs';
import path from 'node:path';
import { bunraku, stateFlags } from '../support/cli.ts';
import { scratch, type Files } from '../support/scratch.ts';

const factsOf = (name: string, family: string, major: string) =>
  JSON.stringify({ kernel: 'Linux', os: { name, family, hardware: 'x86_64', release: { full: `${major}.1`, major } } });

/** A module with one of each thing that can have a spec. */
export const SHOP: Files = {
  'metadata.json': JSON.stringify({
    name: 'example-shop',
    operatingsystem_support: [
      { operatingsystem: 'Debian', operatingsystemrelease: ['12'] },
      { operatingsystem: 'Rocky', operatingsystemrelease: ['9'] },
    ],
  }),
  'facts/debian-11.facts': factsOf('Debian', 'Debian', '11'),
  'facts/debian-12.facts': factsOf('Debian', 'Debian', '12'),
  'facts/rocky-9.facts': factsOf('Rocky', 'RedHat', '9'),
  'hiera.yaml': 'version: 5\nhierarchy: [{name: common, path: common.yaml}]',
  'data/common.yaml': 'shop::owner: keeper',
  'manifests/init.pp': `class shop (String $owner, Shop::Port $port = 80, Optional[Sensitive] $secret = undef) {
  package { 'shop': ensure => installed }
  -> file { '/etc/shop':
    owner   => $owner,
    content => template('shop/conf.erb'),
  }
  ~> service { 'shop': ensure => running }
  file { '/etc/shop/key': content => $secret }
  @@host { 'shop': ip => '192.0.2.1' }
}`,
  'manifests/shelf.pp': 'define shop::shelf (Array $items = []) { shelf { $title: items => $items } }',
  'templates/conf.erb': "port <%= @port %> on <%= @facts.dig('os', 'family') %>",
  'types/port.pp': 'type Shop::Port = Integer[1, 65535]',
  'functions/twice.pp': 'function shop::twice(Integer $n) { $n * 2 }',
  'lib/puppet/functions/shop/read.rb': `Puppet::Functions.create_function(:'shop::read') do
    dispatch(:read) { param 'String', :file; optional_block_param }
    def read(file)
      raise IOError, 'no name' if file.empty?
      block_given? ? yield(content(file)) : content(file)
    end
    def content(file); File.read(file); end
  end`,
  'lib/puppet/parser/functions/shop_till.rb':
    "Puppet::Parser::Functions.newfunction(:shop_till, type: :rvalue) { |_| lookupvar('till') }",
  'lib/puppet/type/shelf.rb': `Puppet::Type.newtype(:shelf) do
    newparam(:name) { validate { |name| raise ArgumentError, 'too long' if name.size > 8 } }
    newproperty(:items, array_matching: :all)
    autorequire(:package) { ['shop'] }
  end`,
  'lib/puppet/provider/shelf/wood.rb': `Puppet::Type.type(:shelf).provide(:wood) do
    commands stock: 'echo'
    def items; stock(resource[:name]).split; end
  end`,
  'lib/facter/shop_open.rb':
    "Facter.add(:shop_open) { confine kernel: 'Linux'; setcode { Facter::Core::Execution.execute('door') == 'open' } }",
  'spec/spec_helper.rb': "require 'voxpupuli/test/spec_helper'\nadd_custom_fact :till, 3",
};

export function project(files: Files) {
  const state = scratch();
  const root = scratch(files);
  const env = { ...process.env, FACTERDB_SKIP_DEFAULTDB: 'yes', FACTERDB_SEARCH_PATHS: path.join(root, 'facts') };
  const flags = [...stateFlags(state), '--module_cache', path.join(state, 'cache')];
  const command = (name: string, args: string[], more = {}) =>
    bunraku([name, ...flags, '--forge', 'none://', ...args], { cwd: root, env: { ...env, ...more } });
  async function report(...args: string[]) {
    const out = path.join(state, 'report.json');
    const result = await command('test', ['--format', 'json', '--out', out, ...args]);
    const examples = JSON.parse(fs.readFileSync(out, 'utf8')).examples;
    return { ...result, examples: examples.filter(({ id }) => id.startsWith('./')) };
  }
  return { root, env, flags, command, report };
}
