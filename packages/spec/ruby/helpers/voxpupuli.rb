# frozen_string_literal: true

# What specs expect of the voxpupuli-test gem.
require 'helpers/puppetlabs_module'
require 'helpers/voxpupuli_facts'

RSpec.configure { |config| config.after(:suite) { RSpec::Puppet::Coverage.report! } }
