# Prints whether Puppet accepts each resource of a JSON file.
require 'json'
require 'puppet'

Puppet.initialize_settings(%w[--confdir puppet --vardir puppet --codedir puppet --log_level crit])
environment = Puppet::Node::Environment.create(:production, [])
Puppet.push_context(current_environment: environment, environments: Puppet::Environments::Static.new(environment))
Dir['modules/*/lib'].each { |folder| $LOAD_PATH.unshift(File.expand_path(folder)) }

verdicts = JSON.parse(File.read(ARGV[0])).map do |resource|
  type = Puppet::Type.type(resource['type'].to_sym) or abort("There is no type #{resource['type']}")
  type.new(title: resource['title'], **resource['parameters'].transform_keys(&:to_sym))
  true
rescue StandardError
  false
end
puts JSON.generate(verdicts)
