# frozen_string_literal: true

# Resolves modules' facts. The arguments are the `lib` folders that hold them.
require 'bunraku/channel'

# Facter comes first, or the standard library's autoloads would bring in the compiler's stand-in for it.
%w[api fact resolution execution].each { |name| require_relative name }
require 'puppet_shim/standard_library'
require 'puppet_shim/module_files'
require 'puppet_shim/puppet'
require_relative 'puppet_defaults'

module Facter
  # What Node may ask. Each method is one operation.
  module Operations
    module_function

    def start(core, external, environment, fatal)
      Facter.start(core, external, environment, fatal)
      nil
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

PuppetShim::ModuleFiles.folders = ARGV.shift(ARGV.size)
Bunraku::Channel.serve { |operation, *arguments| Facter::Operations.public_send(operation, *arguments) }
