# frozen_string_literal: true

require 'puppet_shim/standard_library'
require 'puppet_shim/puppet'
require 'puppet_shim/module_files'
require 'puppet_shim/compile'
require 'puppet_shim/crossing'
require 'puppet_shim/code'
require 'puppet_shim/scope'
require 'puppet_shim/template'
require 'puppet_shim/functions'
require 'puppet_shim/legacy_functions'

module PuppetShim
  # What a compiler may ask. Each method is one operation.
  module Operations
    module_function

    def render(handle, *template)
      Compile.call(handle) { |scope| Template.render(scope, *template) }
    end

    def describe_function(handle, code)
      Compile.call(handle) { Code.fetch(code).description }
    end

    def call_function(handle, code, signature, arguments, block)
      Compile.call(handle) { |scope| Code.fetch(code).call(scope, signature, arguments, &block) }
    end

    def call_legacy_function(handle, code, arguments)
      Compile.call(handle) { |scope| Code.fetch(code).call(scope, arguments) }
    end

    def call_block(block, arguments)
      block.call(*arguments)
    end

    def describe_type(name)
      Isolation.enter
      [TypeDescription.of(Puppet::Type.load_type(name)), ModuleFiles.loaded]
    end

    def parse_title(name, title)
      Isolation.enter
      TypeDescription.parse_title(Puppet::Type.load_type(name), title)
    end

    def end_compile
      Isolation.leave
      Compile.start
      nil
    end
  end
end
