# Prints what Puppet makes of each expression in a JSON file: its value as rich JSON, or "error".
require 'json'
require 'puppet'

expressions = JSON.parse(File.read(ARGV.shift, encoding: 'UTF-8'))
Puppet.initialize_settings(ARGV)
require 'puppet_pal'

facts = { 'kernel' => 'Linux', 'os' => { 'family' => 'Debian' }, 'networking' => { 'fqdn' => 'node.example.com' } }
results = Puppet::Pal.in_tmp_environment('production', modulepath: [], facts: facts) do |pal|
  pal.with_catalog_compiler do |compiler|
    Puppet::Util::Log.close_all
    expressions.map do |expression|
      value = compiler.evaluate_string(expression)
      JSON.generate(Puppet::Pops::Serialization::ToDataConverter.convert(value, rich_data: true, local_reference: false))
    rescue StandardError, LoadError, SystemStackError
      'error'
    end
  end
end
puts JSON.generate(results)
