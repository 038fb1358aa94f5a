# frozen_string_literal: true

module Bunraku
  module Agent
    # The run's catalog, as Ruby types see it. A resource that Node applies is mirrored when one of them looks for it.
    class RunCatalog < Puppet::Resource::Catalog
      def initialize(*)
        super
        @paths = {}
        @mirrors = {}.compare_by_identity
        @listed = []
        @tried = Set.new
      end

      def resource(type, title = nil)
        super || begin
          type, title = Puppet::Resource.type_and_title(type, title&.to_s)
          Channel.ask('find_resource', type, title)&.then { |declaration| mirror(declaration) }
        end
      end

      # In the order of the catalog.
      def resources
        declarations = Channel.ask('resources_after', @listed.size)
        @listed.concat(declarations.map { |declaration| declaration['ref'] })
        declarations.each { |declaration| mirror(declaration) }
        (@by_ref.values_at(*@listed).compact + @by_ref.values).uniq(&:object_id)
      end

      def resources_of_type(type)
        Channel.ask('resources_of_type', type.to_s).each { |declaration| mirror(declaration) }
        @by_ref.values.select { |resource| resource.type == type }
      end

      def relationship_graph
        RunGraph.new(self)
      end

      def path_of(resource)
        @paths[resource.ref]
      end

      def container_of(resource)
        name = path_of(resource)&.at(-2)
        name && (name.end_with?(']') ? resource(name) : resource('Class', name))
      end

      # Without asking Node.
      def entered_as(ref)
        @by_ref[ref]
      end

      # The resource that has the same namevars under another title.
      def alias_of(resource)
        @by_key[[resource.type.to_s, *resource.uniqueness_key]] if resource.isomorphic?
      end

      def mirror?(resource)
        @mirrors.key?(resource)
      end

      # Checks the resource as its type says, unless it is `partial`.
      def build(declaration, partial: false)
        outer = Assignments.partial
        Assignments.partial = partial
        @paths[declaration['ref']] = declaration['path']
        type = declaration['container'] ? Puppet::Type::Component : Puppet::Type.load_type(declaration['type'])
        details = declaration.slice('parameters', 'file', 'line').merge(catalog: self, sensitive_parameters: declaration['sensitive'].map(&:to_sym))
        source = Puppet::Resource.new(declaration['container'] ? declaration['type'] : type, declaration['title'], details)
        source.tag(*declaration['tags'])
        type.new(source)
      ensure
        Assignments.partial = outer
      end

      def enter(resource, mirror: false, path: nil)
        @paths[resource.ref] = path if path
        known = @by_ref[resource.ref]
        unless known.equal?(resource)
          remove_resource(known) if known
          add_resource(resource)
        end
        mirror ? @mirrors[resource] = true : @mirrors.delete(resource)
        resource
      end

      private

      # Each is tried once: its type may look for it while it is built.
      def mirror(declaration)
        ref = declaration['ref']
        return @by_ref[ref] if @by_ref.key?(ref) || !@tried.add?(ref)

        resource = PuppetShim::Logging.muted { enter(build(declaration, partial: true), mirror: true) }
        resource.class.is_a?(PuppetShim::NativeType) ? resource.extend(NativeMirror) : resource
      rescue StandardError => e
        # Node has accepted the resource. That its type in Ruby would not only hides it from Ruby code.
        Puppet.debug("#{ref} is hidden from Ruby types: #{e.class}")
        nil
      end
    end
  end
end
