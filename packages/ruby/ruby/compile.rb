# frozen_string_literal: true

# Runs the templates, functions and resource types of one environment. The arguments are its `lib` folders.
require 'bunraku/channel'
require 'puppet_shim/standard_library'
require 'puppet_shim/puppet'
require 'puppet_shim/module_files'
require 'puppet_shim/crossing'
require 'puppet_shim/foreseen'
require 'puppet_shim/scope'
require 'puppet_shim/template'
require 'puppet_shim/functions'
require 'puppet_shim/legacy_functions'

module PuppetShim
  autoload :Purity, 'puppet_shim/purity'

  # What Node may ask. Each method is one operation.
  module Operations
    module_function

    def begin_compile(forget_templates)
      Compile.start
      Template.forget_all if forget_templates
      nil
    end

    def render(scope, *template)
      Compile.with_scope(scope) { |caller_scope| Template.render(caller_scope, *template) }
    end

    def describe_function(name, file)
      Puppet::Functions.load_function(name, file).class.description
    end

    # Node has already chosen the signature, unless the function does its own dispatching.
    def call_function(scope, name, signature, arguments, block)
      Compile.with_scope(scope) do |caller_scope|
        function = Puppet::Functions.loaded(name)
        result = Rich.new('no_such_key') # What a Hiera backend throws when it has no value.
        catch(:no_such_key) do
          next result = function.call(caller_scope, *arguments, &block) unless signature

          result = function.class.dispatcher.dispatchers[signature].invoke(function, caller_scope, arguments, &block)
        end
        result
      end
    end

    def call_legacy_function(scope, name, arguments)
      Compile.with_scope(scope) { |caller_scope| Puppet::Parser::Functions.run(name, caller_scope, arguments) }
    end

    # Whether the same input always gives the same result, as long as the code asks Node nothing.
    def pure?(operation, code)
      case operation
      when 'render' then Template.pure?(code)
      when 'call_function' then Puppet::Functions.loaded(code).class.pure?
      else Purity.new(Puppet::Parser::Scope).pure_method?(:"real_function_#{code}")
      end
    end

    def call_block(block, arguments)
      block.call(*arguments)
    end

    def describe_type(name)
      [Puppet::Type.load_type(name).description, ModuleFiles.loaded]
    end

    def parse_title(name, title)
      Puppet::Type.load_type(name).parse_title(title)
    end
  end
end

PuppetShim::ModuleFiles.folders = ARGV.shift(ARGV.size)
Bunraku::Channel.serve do |operation, *arguments|
  PuppetShim::Operations.public_send(operation, *arguments)
ensure
  PuppetShim::ModuleFiles.report_new
end
