# frozen_string_literal: true

require 'puppet_shim/providers/confines'

module Puppet
  # One way of reading and changing the resources of a type. An instance serves one resource.
  class Provider
    require 'puppet_shim/providers/commands'
    autoload :Exec, 'puppet_shim/providers/exec'
    autoload :Package, 'puppet_shim/providers/package'
    autoload :ParsedFile, 'puppet_shim/providers/parsed_file'

    # For the class and its instances alike.
    module Abilities
      include Util
      include Util::Warnings
      include PuppetShim::Logging

      def execute(*arguments)
        Util::Execution.execute(*arguments)
      end

      def execpipe(*arguments, &block)
        Util::Execution.execpipe(*arguments, &block)
      end

      def feature?(name)
        respond_to?("#{name}?") && !!send("#{name}?")
      end

      def features
        (is_a?(Class) ? self : self.class).resource_type.features.select { |name| feature?(name) }.sort
      end

      def satisfies?(*needed)
        needed.flatten.all? { |name| feature?(name) }
      end

      private

      def log_source
        to_s
      end
    end
    private_constant :Abilities

    extend Abilities
    extend PuppetShim::Confines
    extend PuppetShim::Commands
    include Abilities
    include Comparable
    include Util::Errors

    class << self
      attr_accessor :doc, :resource_type
      attr_writer :name, :source
      alias desc doc=

      def name
        @name || super
      end

      def source
        @source || name
      end

      def initvars
        @defaults = []
        @notdefaults = []
        @commands = {}
      end

      def has_features(*names)
        (@declared_features ||= []).concat(names.flatten.map(&:to_sym))
      end
      alias has_feature has_features

      def declared_feature?(name)
        !!@declared_features&.include?(name)
      end

      def supports_parameter?(attribute)
        declared = attribute.is_a?(Class) ? attribute : resource_type.attrclass(attribute)
        raise DevError, "'#{attribute}' is not a valid parameter for #{resource_type.name}" unless declared

        declared.required_features.nil? || satisfies?(declared.required_features)
      end

      def instances
        raise DevError, "Resources cannot be listed: the '#{name}' provider has no 'instances' class method"
      end

      def mk_resource_methods
        (resource_type.validproperties + resource_type.parameters - [:name]).each do |attribute|
          define_method(attribute) { @property_hash[attribute].nil? ? :absent : @property_hash[attribute] }
          define_method("#{attribute}=") { |value| @property_hash[attribute] = value }
        end
      end
    end

    attr_accessor :resource

    # From what was found on the machine, or for a resource of which nothing is known yet.
    def initialize(subject = nil)
      @property_hash = subject.is_a?(Hash) ? subject : {}
      @resource = subject unless subject.is_a?(Hash)
    end

    def name
      @property_hash[:name] || resource&.name or raise DevError, "No resource and no name in property hash in #{self.class.name} instance"
    end

    def get(attribute)
      @property_hash[attribute.to_sym] || :absent
    end

    def set(values)
      values.each { |attribute, value| @property_hash[attribute.to_sym] = value }
    end

    def command(name)
      self.class.command(name)
    end

    def clear
      @resource = nil
    end

    def <=>(other)
      self.class.name <=> other.class.name if other.is_a?(Provider)
    end

    def to_s
      "#{@resource}(provider=#{self.class.name})"
    end
    alias inspect to_s
  end
end
