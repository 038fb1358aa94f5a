# frozen_string_literal: true

module Puppet
  # An attribute of a resource type. The class is the declaration, and an instance is one resource's value.
  class Parameter
    include Util
    include Util::Errors
    include PuppetShim::Logging
    extend Util
    extend Util::Docs

    require 'puppet_shim/types/allowed_values'
    %i[Boolean PackageOptions Path].each { |name| autoload name, 'puppet_shim/types/parameter_kinds' }

    class << self
      attr_accessor :metaparam
      attr_writer :doc, :name
      attr_reader :required_features
      alias desc doc=

      # A symbol for a declared attribute, and Ruby's own name for a class that serves as a parent.
      def name
        @name || super
      end

      def doc
        @doc || ''
      end

      def initvars
        @value_collection = ValueCollection.new
      end

      def value_collection
        @value_collection ||= ValueCollection.new
      end

      def newvalues(*names)
        value_collection.newvalues(*names)
      end

      def aliasvalue(name, other)
        value_collection.aliasvalue(name, other)
      end

      # Each block becomes a method, so that it may `return` or call `super`.
      { munge: :unsafe_munge, unmunge: :unsafe_unmunge, validate: :unsafe_validate }.each do |declaration, method|
        define_method(declaration) { |&block| define_method(method, &block) }
      end

      def defaultto(value = nil, &block)
        raise DevError, 'Either a default value or block must be provided' if value.nil? && !block

        define_method(:default, &(block || -> { value }))
      end

      def nodefault
        undef_method(:default) if method_defined?(:default)
      end

      def sensitive(value = nil, &block)
        define_method(:is_sensitive, &(block || -> { value }))
      end

      def isnamevar
        @isnamevar = @required = true
      end

      def isnamevar?
        @isnamevar
      end

      def isrequired
        @required = true
      end

      def required?
        @required
      end

      def required_features=(names)
        @required_features = [names].flatten.map { |name| name.to_s.downcase.to_sym }
      end

      # As a manifest would write it.
      def format_value_for_display(value)
        case value
        when nil then 'undef'
        when String, Symbol then "'#{value.to_s.scrub.gsub(/['\\]/) { |mark| "\\#{mark}" }}'"
        when Array then "[#{value.map { |item| format_value_for_display(item) }.join(', ')}]"
        when Hash then "{#{value.map { |pair| pair.map { |part| format_value_for_display(part) }.join(' => ') }.join(', ')}}"
        when Regexp then value.inspect
        else value.to_s
        end
      end
    end

    attr_accessor :parent, :resource, :sensitive

    def initialize(options = {})
      @resource = options[:resource] or raise DevError, "No resource set for #{self.class.name}"
      given = options[:value] || options[:should]
      self.value = given if given
    end

    %i[name required? isnamevar?].each { |question| define_method(question) { self.class.public_send(question) } }
    %i[file line provider version].each { |question| define_method(question) { @resource.public_send(question) } }

    def metaparam?
      self.class.metaparam
    end

    def noop
      @resource.noop?
    end

    def value
      unmunge(@value) unless @value.nil?
    end

    def value=(given)
      validate(given)
      @value = munge(given)
    end

    def validate(given)
      unsafe_validate(given)
    rescue Puppet::Error, TypeError
      raise
    rescue ArgumentError => e
      raise Puppet::Error, e.message, e.backtrace
    rescue StandardError => e
      raise DevError, "Validate method failed for class #{name}: #{e.message}", e.backtrace
    end

    def munge(given)
      unsafe_munge(given)
    rescue Puppet::Error
      raise
    rescue StandardError => e
      raise DevError, "Munging failed for value #{given.inspect} in class #{name}: #{e.message}", e.backtrace
    end

    def unmunge(kept)
      unsafe_unmunge(kept)
    end

    def unsafe_validate(given)
      self.class.value_collection.validate(given)
    end

    def unsafe_munge(given)
      self.class.value_collection.munge(given)
    end

    def unsafe_unmunge(kept)
      kept
    end

    def format(template, *values)
      template % values.map { |value| sensitive ? '[redacted]' : value.to_s }
    end

    def log(message)
      send_log(@resource[:loglevel], message)
    end

    def tags
      [*@resource.tags, name.to_s]
    end

    def pathbuilder
      [@resource.pathbuilder, name]
    end

    def path
      "#{@resource.path}/#{name}"
    end

    def remove
      @resource = nil
    end

    def to_s
      name.to_s
    end
    # Ruby puts this into error messages, where values do not belong.
    alias inspect to_s

    private

    def log_source
      path
    end
  end
end
