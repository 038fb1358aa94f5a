/** As many templates or calls as a hash has entries, each of which is given the whole hash and reads one entry. */
import { compileCost, lines, type Shape } from './shape.ts';

const FILES = {
  'hiera.yaml': 'version: 5',
  'modules/m/lib/puppet/functions/m/port.rb': `Puppet::Functions.create_function(:'m::port') do
    dispatch(:port) { param 'Hash[String, Hash]', :hosts; param 'String', :name }
    def port(hosts, name) hosts[name]['port'] end
  end`,
  'modules/m/lib/puppet/functions/m/port_in.rb': `Puppet::Functions.create_function(:'m::port_in') do
    def port_in(options) options['hosts'][options.delete('name')]['port'] end
  end`,
  'modules/m/lib/puppet/parser/functions/old_port.rb': `Puppet::Parser::Functions.newfunction(:old_port, type: :rvalue) do |args|
    args[0][args[1]]['port']
  end`,
  'modules/m/templates/variable.erb': "<%= @hosts[@title]['port'] %>",
  'modules/m/templates/scope.erb': "<%= scope['::hosts'][@title]['port'] %>",
  'modules/m/templates/computed.erb': "<%= scope[%w[ho sts].join][@title]['port'] %>",
  'modules/m/templates/yaml.erb': '<%= @hosts[@title].to_yaml[/\\d+/] %>',
  'modules/m/templates/call.erb': "<%= scope.call_function('dig', [@hosts, @title, 'port']) %>",
  'modules/m/templates/lookup.erb': "<%= scope.call_function('lookup', ['hosts'])[@title]['port'] %>",
  'modules/m/templates/local.erb': "<% ports = []; ports << @hosts[@title]['port'] %><%= ports.first %>",
  'modules/m/templates/own.erb': "<% @own.push(@hosts[@title]['port']) %><%= @own.last %>",
  'modules/m/templates/open.erb': "<% $last = @hosts[@title]['port'] %><%= $last %>",
  'modules/m/templates/variable.epp': "<%- | $name | -%><%= $hosts[$name]['port'] %>",
  'modules/m/templates/typed.epp': "<%- | Hash[String, Hash] $all, $name | -%><%= $all[$name]['port'] %>",
};

/** Each expression must give the port of the host that `$title` names. */
const reading = (name: string, expressions: readonly string[], smaller = 1000): Shape => ({
  name,
  smaller,
  cost: (size, runs) =>
    compileCost(runs, size, {
      ...FILES,
      'data/common.yaml': `hosts:\n${lines(size, (i) => `  h${i}: { port: ${i}, aliases: [www, mail] }`)}`,
      'manifests/site.pp': `$hosts = lookup('hosts')
        define host_entry() {
          $own = [$hosts[$title]['port']]
          if [${expressions.join(', ')}].all |$port| { "h\${port}" == $title } { notify { $title: } }
        }
        host_entry { $hosts.keys: }`,
    }),
});

const erb = (...names: string[]): string[] => names.map((name) => `template('m/${name}.erb')`);

export const TEMPLATE_SHAPES: Readonly<Record<string, Shape>> = {
  erb: reading('ERB that reads a big hash', erb('variable', 'scope', 'computed', 'yaml')),
  'erb-calls': reading('ERB that calls functions on it', erb('call', 'lookup')),
  'erb-changes': reading('ERB that also changes something', erb('local', 'own', 'open')),
  epp: reading(
    'EPP that reads it',
    ["epp('m/variable', name => $title)", "epp('m/typed', all => $hosts, name => $title)"],
    5000,
  ),
  arguments: reading('Ruby functions that are given it', [
    'm::port($hosts, $title)',
    'm::port_in(hosts => $hosts, name => $title)',
    'old_port($hosts, $title)',
  ]),
};
