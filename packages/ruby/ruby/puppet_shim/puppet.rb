# frozen_string_literal: true

require 'English'
require 'puppet_shim/unsupported'

# A stand-in for Puppet's Ruby API, under Puppet's own names. What is not Puppet's is in this module.
module PuppetShim
  Node = Bunraku::Channel

  autoload :InstalledPuppet, 'puppet_shim/providers/installed_puppet'
  autoload :NativeChoice, 'puppet_shim/providers/native_choice'
  autoload :NativePackage, 'puppet_shim/providers/native_package'
  autoload :NativeType, 'puppet_shim/types/native_type'
  autoload :ResourceFinder, 'puppet_shim/types/resource_finder'
  autoload :TypeDescription, 'puppet_shim/types/description'

  @compiling = true

  class << self
    # A compile describes another machine than this one, so it has no use for providers.
    attr_writer :compiling

    def compiling?
      @compiling
    end
  end
end

%w[errors logging features settings node_values].each { |part| require "puppet_shim/#{part}" }

# Parts that few modules use are loaded on first mention.
module Puppet
  extend PuppetShim::NamesMissingParts
  extend PuppetShim::Logging

  module Parser
    extend PuppetShim::NamesMissingParts
    %i[Catalog Compiler Files Resource].each { |name| autoload name, 'puppet_shim/catalog' }
  end

  module Pops
    extend PuppetShim::NamesMissingParts
    autoload :Evaluator, 'puppet_shim/catalog'
    autoload :Lookup, 'puppet_shim/lookup_context'
    autoload :Serialization, 'puppet_shim/data_types'
    autoload :Time, 'puppet_shim/rich_values'
    autoload :Types, 'puppet_shim/data_types'

    module PuppetStack
      extend PuppetShim::NamesMissingParts

      # Only the innermost manifest line is known.
      def self.stacktrace
        [top_of_stack].reject(&:empty?)
      end

      def self.top_of_stack
        PuppetShim::Node.ask('place')
      end
    end
  end

  {
    Application: 'application',
    Coercion: 'types/parameter_kinds', FileServing: 'file_serving', FileSystem: 'file_system', HTTP: 'http',
    Module: 'environment', Network: 'http', Node: 'environment', Parameter: 'types/parameter',
    Property: 'types/property', Provider: 'providers/provider', Relationship: 'types/relations', Resource: 'resource',
    ResourceApi: 'resource_api/register', Type: 'types/type', Util: 'util'
  }.each { |name, file| autoload name, "puppet_shim/#{file}" }

  TrustedInformation = Struct.new(:authenticated, :certname, :extensions, :hostname, :domain, :external) do
    def to_h
      super.transform_keys(&:to_s)
    end
  end

  # Always as in `puppet apply`, under which modules look in every plugin folder, and so also find synced plugins.
  RunMode = Struct.new(:name) do
    %i[agent server master user].each { |mode| define_method("#{mode}?") { name == mode } }
  end

  @settings = Settings.new

  class << self
    attr_reader :settings

    def [](name)
      @settings[name]
    end

    def []=(name, value)
      @settings[name] = value
    end

    def version
      @settings[:puppetversion]
    end

    def debugging?
      @settings[:debug]
    end

    def features
      @features ||= PuppetShim::Features.new
    end

    def run_mode
      RunMode.new(:user)
    end

    def const_missing(name)
      name == :PUPPETVERSION ? version : super
    end

    def lookup(key)
      case key
      when :current_environment then Node::Environment.current
      when :ssl_context then :ssl_context # There is only the one, which HTTP::Client always uses.
      when :server, :serverport then self[key]
      else
        (lookup_in_compile(key) if PuppetShim.compiling?) ||
          (block_given? ? yield : raise(PuppetShim::Unsupported, "Puppet.lookup(#{key.inspect})"))
      end
    end

    def runtime
      @runtime ||= Hash.new do |services, name|
        raise PuppetShim::Unsupported, "Puppet.runtime[#{name.inspect}]" unless %i[facter http].include?(name)

        services[name] = name == :facter ? Facter : HTTP::Client.new
      end
    end

    private

    def lookup_in_compile(key)
      case key
      when :global_scope then PuppetShim::Compile.global_scope
      when :loaders then Parser::Compiler::CURRENT.loaders
      when :trusted_information
        TrustedInformation.new(*PuppetShim::Compile.global_scope['trusted'].values_at(*TrustedInformation.members.map(&:to_s)))
      end
    end
  end
end
