# frozen_string_literal: true

# Resolves modules' facts. The arguments are the `lib` folders that hold them.
require 'bunraku/channel'
require 'puppet_shim/standard_library'
require 'puppet_shim/puppet'
require 'puppet_shim/module_files'

module Facter
  # What Node may ask. Each method is one operation.
  module Operations
    module_function

    def start(core, external, environment)
      Facter.start(core, external, environment)
      RUBY_VERSION
    end

    def load_file(file)
      require file
      nil
    end

    def names
      Facter.custom_names
    end

    def resolve(name)
      Facter.fact(name).custom_value
    end
  end
end

PuppetShim.compiling = false
PuppetShim::ModuleFiles.folders = ARGV.shift(ARGV.size)
Bunraku::Channel.serve { |operation, *arguments| Facter::Operations.public_send(operation, *arguments) }
