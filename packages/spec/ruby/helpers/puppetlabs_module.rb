# frozen_string_literal: true

# What puppetlabs_spec_helper's `module_spec_helper` adds.
require 'helpers/puppetlabs'

def param_value(catalog, type, title, name)
  catalog.resource(type, title)[name]
end

def verify_contents(catalog, title, lines)
  expect(param_value(catalog, 'file', title, :content).split("\n") & lines).to match_array(lines.uniq)
end

modulepath = ["#{PuppetlabsSpec::FIXTURE_DIR}/modules", *ENV['MODULEPATH']&.split(':')]
$LOAD_PATH.concat(modulepath.flat_map { |folder| Dir.glob("#{folder}/*/spec/lib") })
Puppet.features.add(:root)

RSpec.configure do |config|
  config.module_path = modulepath.join(':')
  config.strict_variables = ENV['STRICT_VARIABLES'] != 'no'
end
