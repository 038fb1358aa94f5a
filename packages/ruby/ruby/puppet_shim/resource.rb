# frozen_string_literal: true

module Puppet
  # A resource as data: a reference, with or without parameters. Parser::Resource is one that a compile has declared,
  # and a Puppet::Type is one that can be applied.
  class Resource < PuppetShim::StandIn
    REFERENCE = /\A([^\[\]]+)\[(.+)\]\z/m.freeze

    autoload :Catalog, 'puppet_shim/types/catalog'

    class << self
      def type_and_title(type, title)
        type = type.name if type.is_a?(Class)
        unless title
          match = REFERENCE.match(type.to_s) or raise ArgumentError, "#{type.inspect} is not a resource reference, and no title is given"
          type, title = match.captures
        end
        type = type.to_s.empty? || type.to_s.casecmp?('component') ? 'Class' : capitalize(type)
        [type, type == 'Class' ? capitalize(title) : title]
      end

      def capitalize(name)
        name.to_s.delete_prefix('::').split('::').map(&:capitalize).join('::')
      end

      def indirection
        PuppetShim::ResourceFinder
      end
    end

    attr_reader :type, :title
    attr_accessor :file, :line, :catalog, :exported, :virtual, :sensitive_parameters

    def initialize(type, title = nil, details = {})
      @resource_type = type if type.is_a?(Class)
      @type, @title = Resource.type_and_title(type, title)
      @parameters = {}
      @sensitive_parameters = []
      details.each { |name, value| public_send("#{name}=", value) if respond_to?("#{name}=") }
    end

    def parameters
      @parameters or raise PuppetShim::Unsupported, "#{self.class}#parameters"
    end

    def parameters=(values)
      values.each { |name, value| self[name] = value }
    end

    def [](name)
      parameters[key_for(name)]
    end

    def []=(name, value)
      parameters[key_for(name)] = value
    end

    def include?(name)
      parameters.key?(key_for(name))
    end
    alias key? include?
    alias has_key? include?

    def delete(name)
      parameters.delete(key_for(name))
    end

    %i[each keys length empty?].each { |name| define_method(name) { |&block| parameters.public_send(name, &block) } }

    # With the attributes that the title stands for.
    def to_hash
      (resource_type ? resource_type.attributes_in_title(title) : { name: title }).merge(parameters)
    end

    def valid_parameter?(name)
      resource_type.valid_parameter?(name)
    end

    def resource_type
      @resource_type ||= Type.type(type)
    end

    def key_attributes
      resource_type ? resource_type.key_attributes : [:name]
    end

    def namevar
      key_attributes.size == 1 ? key_attributes.first : :name
    end

    def uniqueness_key
      values = to_hash
      values[namevar] ||= values[:name] || title
      values[:name] ||= values[namevar]
      values.values_at(*key_attributes.sort)
    end

    def name
      "#{type}/#{title}"
    end

    def tags
      @tags ||= Set[type.downcase]
    end

    def tag(*names)
      tags.merge(names.flatten.map { |name| name.to_s.downcase })
    end

    def resolve
      catalog&.resource(ref)
    end

    def to_ral
      (resource_type || Type::Component).new(self)
    end

    def ref
      "#{type}[#{title}]"
    end
    alias to_s ref

    def ==(other)
      other.is_a?(Resource) && ref == other.ref
    end
    alias eql? ==

    def hash
      ref.hash
    end

    def to_rich
      PuppetShim::Rich.new('reference', type, Bunraku::Wire.export(title.to_s))
    end

    private

    def key_for(name)
      key = name.to_s.downcase.to_sym
      key == :name ? namevar : key
    end
  end
end
