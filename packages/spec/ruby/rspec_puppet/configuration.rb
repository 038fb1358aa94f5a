# frozen_string_literal: true

# What specs expect of the rspec-puppet gem, under its names.
module RSpec
  module Puppet; end
end

%w[manifest compiler scopes catalog coverage matchers support groups].each { |part| require "rspec_puppet/#{part}" }

RSpec.configure do |config|
  {
    module_path: nil, basemodulepath: nil, vendormoduledir: nil, environmentpath: nil, manifest: nil, hiera_config: nil,
    default_facts: {}, default_node_params: {}, default_trusted_facts: {}, default_trusted_external_data: {},
    strict_variables: false, derive_node_facts_from_nodename: true, disable_module_hiera: false,
    fixture_hiera_configs: {}, use_fixture_spec_hiera: false, fallback_to_default_hiera: true
  }.each { |name, default| config.add_setting(name, default: default) }

  # These chose among the ways of older Puppets, or worked around Puppet's own start-up.
  %i[
    confdir config enable_pathname_stubbing facter_implementation manifest_dir ordering parser platform setup_fixtures
    stringify_facts template_dir trusted_node_data trusted_server_facts
  ].each { |name| config.add_setting(name) }

  {
    ClassExampleGroup: %i[class classes], DefineExampleGroup: %i[define defines], HostExampleGroup: %i[host hosts],
    FunctionExampleGroup: %i[puppet_function functions], TypeAliasExampleGroup: %i[type_alias type_aliases],
    TypeExampleGroup: %i[type types], ProviderExampleGroup: %i[provider providers]
  }.each do |name, (type, folder)|
    group = RSpec::Puppet.const_get(name)
    config.include group, type: type
    config.include group, file_path: ->(file, metadata) { metadata[:type].nil? && file.include?("spec/#{folder}") }
  end

  config.prepend_before { RSpec::Puppet::Stubs.forget }

  config.before do
    Puppet[:strict_variables] = puppet_setting(:strict_variables) if is_a?(RSpec::Puppet::Support)
  end

  config.after do
    RSpec::Puppet::Compiler.end_example
    @catalogue = nil
  end
end
