# frozen_string_literal: true

module PuppetShim
  # Declarations that only matter when a resource is applied. Compiling never runs their blocks.
  module AgentSide
    def agent_side(*declarations)
      declarations.each { |declaration| define_singleton_method(declaration) { |*, **| nil } }
    end
  end
end

module Puppet
  # An attribute of a resource type, of which the compiler needs the name and whether it is a namevar.
  class Parameter
    extend PuppetShim::NamesMissingParts
    extend PuppetShim::AgentSide

    agent_side :aliasvalue, :array_matching=, :defaultto, :defaultvalues, :idempotent=, :initvars, :isrequired, :munge,
               :newvalue, :newvalues, :nodefault, :required_features=, :sensitive, :unmunge, :validate

    class << self
      attr_accessor :attribute_name
      attr_reader :doc

      def name
        attribute_name || super
      end

      def desc(text)
        @doc = text
      end
      alias doc= desc

      def isnamevar
        @namevar = true
      end

      def isnamevar?
        !!@namevar
      end
    end

    class Boolean < Parameter; end
    class PackageOptions < Parameter; end

    class Path < Parameter
      agent_side :accept_arrays
    end
  end

  class Property < Parameter
    %i[Boolean Ensure KeyValue List].each { |name| const_set(name, Class.new(self)) }
    class OrderedList < List; end

    KeyValue.agent_side :log_only_changed_or_new=
  end

  # Enough for the provider files that some types require.
  class Provider
    extend PuppetShim::NamesMissingParts
    extend PuppetShim::AgentSide

    agent_side :commands, :confine, :defaultfor, :desc, :has_command, :has_feature, :has_features, :initvars,
               :mk_resource_methods, :optional_commands

    singleton_class.attr_accessor :resource_type

    class ParsedFile < Provider; end
  end

  # A resource type, of which the compiler needs the attributes and how a title is read.
  class Type
    extend PuppetShim::NamesMissingParts
    extend PuppetShim::AgentSide
    extend PuppetShim::Logging

    METAPARAMETERS = %i[noop schedule audit loglevel alias tag require subscribe before notify stage].freeze
    PLAIN_TITLE = /(.*)/m.freeze

    agent_side :apply_to_all, :apply_to_device, :apply_to_host, :autobefore, :autonotify, :autorequire, :autosubscribe,
               :feature, :validate

    # The parents of concat_file's attributes.
    class File < Type
      %i[Group Mode Owner].each { |name| const_set(name, Class.new(Property)) }
    end

    TYPES = {}
    private_constant :TYPES

    class << self
      attr_reader :doc

      def newtype(name, _options = {}, &definition)
        type = Class.new(Type)
        Type.name_constant(name, type)
        type.start(name.to_sym)
        TYPES[name.to_sym] = type
        type.class_eval(&definition) if definition
        type.ensurable if type.ensurable? && !type.validattr?(:ensure)
        type
      rescue Exception
        TYPES.delete(name.to_sym)
        raise
      end

      def type(name)
        name = name.to_s.downcase.to_sym
        return TYPES[name] if TYPES.key?(name) || PuppetShim::ModuleFiles.load_first("puppet/type/#{name}.rb")

        built_in(name)
      end

      def metaparams
        METAPARAMETERS
      end

      def name
        @type_name || super
      end

      def desc(text)
        @doc = text
      end
      alias doc= desc

      def newparam(name, options = {}, &definition)
        add_attribute(@parameters, name, options[:parent] || Parameter, options, &definition)
      end

      def newproperty(name, options = {}, &definition)
        added = add_attribute(@properties, name, options[:parent] || Property, options, &definition)
        @properties = @properties.slice(:ensure).merge(@properties)
        added
      end

      def ensurable(&definition)
        newproperty(:ensure, parent: Property::Ensure, &definition)
      end

      def ensurable?
        %i[exists? create destroy].all? { |method| public_method_defined?(method) }
      end

      # The block is for the agent.
      def provide(_name, options = {})
        providify
        parent = options[:parent]
        Class.new(parent.is_a?(Class) ? parent : Provider).tap { |provider| provider.resource_type = self }
      end

      def providify
        newparam(:provider) unless validattr?(:provider)
      end

      def parameters
        @parameters.keys
      end

      def properties
        @properties.values
      end

      def validproperties
        @properties.keys
      end

      def allattrs
        key_attributes | validproperties | parameters | metaparams
      end

      def attrclass(name)
        @properties[name] || @parameters[name]
      end
      alias paramclass attrclass
      alias propertybyname attrclass

      def validattr?(name)
        !attrclass(name.to_sym).nil?
      end
      alias valid_parameter? validattr?

      def key_attributes
        @parameters.select { |name, parameter| name == :name || parameter.isnamevar? }.keys
      end

      def isomorphic?
        @isomorphic != false
      end

      def title_patterns
        raise DevError, "The type '#{name}' has several namevars and so needs title_patterns" if key_attributes.size > 1

        key_attributes.map { |namevar| [PLAIN_TITLE, [[namevar]]] }
      end

      # The rest is the shim's own.

      def start(name)
        @type_name = name
        @parameters = {}
        @properties = {}
      end

      # Types and attributes are reachable as constants, such as Puppet::Type::Cs_group.
      def name_constant(name, value, prefix = '')
        constant = prefix + name.to_s.capitalize
        return unless constant.match?(/\A[A-Z]\w*\z/)

        remove_const(constant) if const_defined?(constant, false)
        const_set(constant, value)
      end

      def load_type(name)
        type(name) or raise DevError, "puppet/type/#{name}.rb does not define the resource type '#{name}'"
      end

      def description
        attributes = @properties.map { |name, property| [name.to_s, 'property', property.doc&.to_s] } +
                     @parameters.map { |name, parameter| [name.to_s, 'parameter', parameter.doc&.to_s] }
        [doc&.to_s, attributes, key_attributes.map(&:to_s), isomorphic?, portable_title_patterns, !@resource_api]
      end

      def parse_title(title)
        (title_patterns || [[PLAIN_TITLE, [[:name]]]]).each do |pattern, parts|
          captures = pattern.match(title)&.captures or next
          return parts.zip(captures).to_h { |(name, convert), text| [name.to_s, convert ? convert.call(text) : text] }
        end
        nil
      end

      private

      # Nil when reading a title takes Ruby.
      def portable_title_patterns
        patterns = title_patterns
        return if patterns.nil? || patterns.any? { |_pattern, parts| parts.any? { |part| Array(part).size > 1 } }

        patterns.map { |pattern, parts| [pattern == PLAIN_TITLE ? nil : pattern.to_s, parts.flatten.map(&:to_s)] }
      rescue DevError
        nil
      end

      def add_attribute(table, name, parent, options, &definition)
        attribute = Class.new(parent)
        name_constant(name, attribute, table.equal?(@parameters) ? 'Parameter' : '')
        attribute.attribute_name = name.to_sym
        attribute.class_eval(&definition) if definition
        attribute.isnamevar if options[:namevar]
        table[name.to_sym] = attribute
      end

      def built_in(name)
        attributes, namevars = PuppetShim::Node.ask('built_in_type', name.to_s)
        return unless attributes

        type = Class.new(Type).tap { |made| made.start(name) }
        attributes.each do |attribute, kind|
          kind == 'property' ? type.newproperty(attribute) : type.newparam(attribute, namevar: namevars.include?(attribute))
        end
        %i[newparam newproperty].each do |method|
          type.define_singleton_method(method) { |*| raise PuppetShim::Unsupported, "Adding to the built-in type '#{name}'" }
        end
        TYPES[name] = type
      end
    end
  end

  module ResourceApi
    extend PuppetShim::NamesMissingParts

    def self.register_type(definition)
      Type.newtype(definition.fetch(:name)) do
        @resource_api = true
        desc definition[:desc] || definition[:docs]
        definition.fetch(:attributes).each do |name, options|
          behaviour = (options[:behaviour] || options[:behavior])&.to_sym
          declare = %i[namevar parameter].include?(behaviour) ? :newparam : :newproperty
          public_send(declare, name, namevar: behaviour == :namevar) { desc options[:desc] }
        end
        patterns = definition[:title_patterns]&.map { |entry| [entry[:pattern], entry[:pattern].names.map { |name| [name.to_sym] }] }
        patterns ||= [[Type::PLAIN_TITLE, [[key_attributes.first]]]]
        define_singleton_method(:title_patterns) { patterns }
      end
    end
  end
end
