# frozen_string_literal: true

module Puppet
  class Resource
    # Resources that can be applied, by title, alias or namevars.
    class Catalog < PuppetShim::StandIn
      class DuplicateResourceError < Puppet::Error; end

      attr_accessor :name, :version, :host_config
      attr_reader :classes

      def initialize(name = nil, _environment = nil)
        @name = name
        @classes = []
        @by_ref = {}
        @by_key = {}
        yield self if block_given?
      end

      def add_resource(*added)
        added.each do |resource|
          raise DuplicateResourceError, "Duplicate declaration: #{resource.ref} is already declared" if @by_ref.key?(resource.ref)

          [resource[:alias]].flatten.compact.each { |name| self.alias(resource, name) }
          self.alias(resource, resource.uniqueness_key) if resource.is_a?(Type) && resource.isomorphic?
          resource.catalog = self
          @by_ref[resource.ref] = resource
        end
      end

      def remove_resource(*removed)
        removed.each do |resource|
          @by_ref.delete(resource.ref)
          @by_key.delete_if { |_, known| known.equal?(resource) }
        end
      end

      def alias(resource, key)
        return if Array(key).none?

        known = @by_key[[resource.type.to_s.downcase, *key]] ||= resource
        raise ArgumentError, "Cannot alias #{resource.ref} to #{key.inspect}; #{known.ref} is already declared" unless known.equal?(resource)
      end

      def resource(type, title = nil)
        type, title = Resource.type_and_title(type, title&.to_s)
        @by_ref["#{type}[#{title}]"] || @by_key[[type.downcase, title]] || by_parsed_title(type, title)
      end

      def resources
        @by_ref.values
      end

      def vertices
        resources
      end

      def resource_refs
        resources.map(&:ref) | @by_key.keys.select { |key| key.size == 2 }.map { |key| Resource.new(*key.map(&:to_s)).ref }
      end

      def resource_keys
        resource_refs.map { |ref| Resource.type_and_title(ref, nil) }
      end

      def add_class(*names)
        @classes.concat(names)
      end

      def host_config?
        host_config != false
      end

      def environment_instance
        Node::Environment.current
      end

      def environment
        environment_instance.to_s
      end

      def container_of(_resource); end

      # The rest is the shim's own.

      # From the stage down to the resource.
      def path_of(_resource); end

      def resources_of_type(type)
        resources.select { |resource| resource.type == type }
      end

      private

      def by_parsed_title(type, title)
        return unless PuppetShim::TypeRegistry::TYPES[type.downcase.to_sym]&.match_title(title)

        @by_key[[type.downcase, *Resource.new(type, title).uniqueness_key]]
      end
    end
  end
end
