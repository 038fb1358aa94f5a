# frozen_string_literal: true

require 'puppet_shim/unsupported'

module PuppetShim
  Node = Bunraku::Channel
  LOG_LEVELS = %i[debug info notice warning err alert emerg crit].freeze

  # `notice` and its kin, for whatever includes this. `log_source` may name the speaker.
  module Logging
    LOG_LEVELS.each do |level|
      define_method(level) do |message = nil, &block|
        next if level == :debug && !Puppet.debugging?

        Node.notify('log', level.to_s, Array(block ? block.call : message).join(' '), log_source)
      end
    end

    private

    def log_source; end
  end

  # Puppet.features: whether a library can be loaded.
  class Features
    FIXED = { posix: true, microsoft_windows: false, root: Process.euid.zero? }.freeze

    def initialize
      @tests = FIXED.transform_values { |answer| -> { answer } }
    end

    def add(name, libs: [], &test)
      @tests[name.to_sym] = -> { Array(libs).all? { |library| loadable?(library) } && (test.nil? || test.call) }
    end

    def method_missing(method, *)
      return super unless method.end_with?('?')

      name = method.to_s.chop.to_sym
      ModuleFiles.load_first("puppet/feature/#{name}.rb") unless @tests.key?(name)
      @tests.key?(name) ? !!@tests[name].call : loadable?(name.to_s)
    end

    def respond_to_missing?(method, *)
      method.end_with?('?')
    end

    private

    def loadable?(library)
      require library
      true
    rescue LoadError
      false
    end
  end
end

# The top of the shim. Parts that few modules use are loaded on first mention.
module Puppet
  extend PuppetShim::NamesMissingParts
  extend PuppetShim::Logging

  class Error < RuntimeError
    attr_accessor :original, :file, :line, :pos

    def initialize(message = nil, *)
      super(message)
    end
  end

  class DevError < Error; end
  class ExecutionFailure < Error; end
  class ParseError < Error; end
  class PreformattedError < ParseError; end
  class ResourceError < Error; end

  module DataBinding
    class LookupError < Error; end
  end

  module Parser
    extend PuppetShim::NamesMissingParts
    autoload :Compiler, 'puppet_shim/catalog'
    autoload :Files, 'puppet_shim/catalog'
    autoload :Resource, 'puppet_shim/catalog'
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

  %i[Module Node Resource].each { |name| autoload name, 'puppet_shim/catalog' }
  %i[Parameter Property Provider ResourceApi Type].each { |name| autoload name, 'puppet_shim/resource_types' }
  %i[HTTP Network].each { |name| autoload name, 'puppet_shim/http' }
  autoload :FileSystem, 'puppet_shim/file_system'
  autoload :Util, 'puppet_shim/util'

  TrustedInformation = Struct.new(:authenticated, :certname, :extensions, :hostname, :domain, :external) do
    def to_h
      super.transform_keys(&:to_s)
    end
  end

  # Settings are the same for as long as this process lives.
  class Settings < PuppetShim::StandIn
    def initialize
      @known = {}
    end

    def [](name)
      return @strict if @strict && name.to_sym == :strict

      @known.fetch(name) do
        found = PuppetShim::Node.ask('setting', name.to_s) or raise PuppetShim::Unsupported, "The setting Puppet[:#{name}]"
        @known[name] = name.to_sym == :strict ? found.first.to_sym : found.first
      end
    end
    alias value []

    # Functions turn `strict` off for a moment, to read a variable that may not exist.
    def []=(name, value)
      raise PuppetShim::Unsupported, "Changing Puppet[:#{name}]" unless name.to_sym == :strict

      @strict = nil
      @strict = value.to_sym unless value.to_sym == self[:strict]
    end

    # Manifests would not see the change.
    def refuse_lasting_change
      return unless @strict

      @strict = nil
      raise PuppetShim::Unsupported, 'Leaving Puppet[:strict] changed'
    end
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

    def const_missing(name)
      name == :PUPPETVERSION ? version : super
    end

    def lookup(key)
      case key
      when :global_scope then PuppetShim::Compile.global_scope
      when :current_environment then Node::Environment.current
      when :loaders then Parser::Compiler::CURRENT.loaders
      when :ssl_context then :ssl_context # There is only the one, which HTTP::Client always uses.
      when :trusted_information
        TrustedInformation.new(*PuppetShim::Compile.global_scope['trusted'].values_at(*TrustedInformation.members.map(&:to_s)))
      else raise PuppetShim::Unsupported, "Puppet.lookup(#{key.inspect})"
      end
    end

    def runtime
      @runtime ||= Hash.new { |_, name| raise PuppetShim::Unsupported, "Puppet.runtime[#{name.inspect}]" }
                       .merge(http: HTTP::Client.new, facter: Facter)
    end

    def warn_once(kind, key, message, *)
      PuppetShim::Node.notify('warn_once', kind.to_s, key.to_s, message.to_s)
    end

    def deprecation_warning(message, key = nil)
      warn_once('deprecations', key || message, message)
    end

    def log_exception(exception, message = nil, *)
      err(message.is_a?(String) ? message : exception.message)
    end
  end
end

module Bunraku
  # To a module's Ruby, a failure in the manifest's world is a ParseError.
  class ManifestError < Puppet::ParseError; end
end
