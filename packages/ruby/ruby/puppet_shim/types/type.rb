# frozen_string_literal: true

%w[subclassing registry attributes provider_choice values state].each { |part| require "puppet_shim/types/#{part}" }
require 'puppet_shim/types/relations'

module Puppet
  # Each resource type is a subclass, and each resource that can be applied an instance.
  class Type
    extend Util
    extend PuppetShim::Logging
    extend PuppetShim::TypeRegistry
    extend PuppetShim::TypeAttributes
    extend PuppetShim::ProviderChoice
    extend PuppetShim::AutomaticRelations::Declarations
    extend PuppetShim::ResourceState::Listing
    include Comparable
    include Util
    include Util::Errors
    include Util::Tagging
    include PuppetShim::Logging
    include PuppetShim::ResourceValues
    include PuppetShim::ResourceState
    include PuppetShim::AutomaticRelations

    class << self
      attr_accessor :doc, :self_refresh
      attr_writer :name
      alias desc doc=

      def name
        @name || super
      end

      %i[device host all].each { |target| define_method("apply_to_#{target}") { @apply_to = target == :all ? :both : target } }

      def apply_to
        @apply_to || :host
      end

      def validate(&check)
        define_method(:validate, &check)
      end

      def parameters_to_include
        []
      end

      def hash2resource(given)
        given = given.transform_keys(&:to_sym)
        title = given.delete(:title) || given[:name] || (given[key_attributes.first] if key_attributes.one?)
        raise Error, 'Title or name must be provided' unless title

        details = { catalog: given.delete(:catalog), sensitive_parameters: given.delete(:sensitive_parameters) || [] }
        Resource.new(self, title, details.merge(parameters: given))
      end
    end

    attr_accessor :catalog, :exported, :file, :line, :title, :virtual
    attr_writer :noop

    # From a Puppet::Resource or a hash of attributes.
    def initialize(given)
      source = given.is_a?(Resource) ? given : self.class.hash2resource(given)
      @parameters = {}
      @title = source.title
      @file, @line, @exported, @virtual = source.file, source.line, source.exported, source.virtual
      @catalog ||= source.catalog
      merge_tags_from(source)
      @original_parameters = source.to_hash
      set_name(@original_parameters)
      set_default(:provider)
      set_parameters(@original_parameters)
      validate_resource
      set_sensitive_parameters(source.sensitive_parameters)
    end

    def validate_resource
      validate if respond_to?(:validate)
    rescue Error, ArgumentError => e
      raise ResourceError, "Validation of #{ref} failed: #{e.message}", e.backtrace
    end

    def type
      self.class.name
    end

    def ref
      "#{type.to_s.capitalize}[#{title}]"
    end

    def to_s
      ref
    end
    # Ruby puts this into error messages, where values do not belong.
    alias inspect to_s

    def <=>(other)
      ref <=> other.ref if other.is_a?(Type)
    end

    def noop?
      @noop.nil? ? Puppet[:noop] : @noop
    end

    def noop
      noop?
    end

    def isomorphic?
      self.class.isomorphic?
    end

    def virtual?
      !!virtual
    end

    def exported?
      !!exported
    end

    def version
      catalog ? catalog.version : 0
    end

    # The class or defined resource that contains it.
    def parent
      catalog&.container_of(self)
    end

    def pathbuilder
      catalog&.path_of(self) || [ref]
    end

    def path
      "/#{pathbuilder.join('/')}"
    end

    def log(message)
      send_log(self[:loglevel], message)
    end

    private

    def log_source
      path
    end

    initvars
    require 'puppet_shim/types/metaparameters'

    # A class, stage or defined resource, with whatever parameters it was given.
    class Component < Type
      @name = :component
      initvars

      def initialize(source)
        @source = source
        @title = source.title
        @catalog = source.catalog
        @parameters = {}
        @original_parameters = source.parameters
        merge_tags_from(source)
      end

      def [](name)
        @original_parameters.fetch(name.to_sym) { title if name.to_sym == :name }
      end

      def ref
        @source.ref
      end
    end
    PuppetShim::TypeRegistry::TYPES[:component] = Component
  end
end
