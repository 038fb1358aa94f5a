# frozen_string_literal: true

require 'bridge/assignments'
require 'bridge/descriptions'
require 'fileutils'

module Bunraku
  module Bridge
    # The Ruby side of one run. Its catalog has the resources that Ruby applies, and mirrors of the others for types
    # that look around them. A resource is named by its type and title.
    class Session
      RELATIONS = { 'require' => :source, 'subscribe' => :source, 'before' => :target, 'notify' => :target }.freeze

      def initialize(node, classes, containers)
        @catalog = Puppet::Resource::Catalog.new(node, Puppet.lookup(:current_environment))
        # Without this, `noop?` is always false.
        @catalog.host_config = true
        @catalog.add_class(*classes)
        containers.each { |reference| @catalog.add_resource(Puppet::Type.type(:component).new(Puppet::Resource.new(reference))) }
        @applied = {}
        @born_here = {}
        @mirrors = {}.compare_by_identity
        @finished = Set.new.compare_by_identity
        @prefetched = {}
        @used_providers = Set.new
      end

      def schema(type)
        Puppet::Type.type(type)&.then { |found| Descriptions.schema(found) }
      end

      def parse_title(type, title)
        Puppet::Resource.new(type, title).to_hash.to_h { |name, value| [name.to_s, value.to_s] }
      rescue Puppet::Error
        nil
      end

      def declare(declaration, noop)
        key = declaration.values_at('type', 'title')
        resource = @born_here[key]
        if resource
          # It may carry a provider that only its maker could set up, so it is kept and not built again.
          adopt(resource, declaration['parameters'])
        else
          resource = build(declaration)
          # A resource that is amended in mid-run keeps what was prefetched for it.
          resource.provider = @applied[key].provider if @applied[key]&.provider
        end
        resource[:noop] = noop
        place(resource, declaration)
        enter(resource)
        @mirrors.delete(resource)
        @applied[key] = resource
        Descriptions.traits(resource)
      end

      def mirror(declarations)
        declarations.each do |declaration|
          next if @catalog.resource(declaration['type'], declaration['title'])

          Library.quietly { @mirrors[enter(place(build(declaration), declaration))] = true }
        rescue StandardError
          # Node has accepted the resource. That this library would not only hides it from Ruby types.
          next
        end
        nil
      end

      def generate(*key)
        keep(finished(key).generate)
      end

      def expand(*key)
        keep(@applied.fetch(key).eval_generate)
      end

      def relations(*key)
        resource = finished(key)
        resource.pre_run_check
        RELATIONS.flat_map do |kind, other_end|
          others = resource.autorelation(kind.to_sym, @catalog).map(&other_end)
          others.map { |other| [kind, other.type.to_s, other.title.to_s] }
        end
      end

      def unsuitable(*key)
        resource = @applied.fetch(key)
        return if resource.suitable?
        return "Could not find a suitable provider for #{resource.type}" unless resource.provider

        "Provider #{resource.provider.class.name} is not functional on this host"
      end

      # Once for each provider, with all its resources. A failure is remembered, and fails each of them.
      def prefetch(*key)
        resource = @applied.fetch(key)
        return unless resource.suitable? && resource.provider

        # Providers expect this folder for their temporary files.
        FileUtils.mkdir_p(Puppet[:statedir]) if @used_providers.empty?
        provider = resource.provider.class
        @used_providers << provider
        @prefetched[provider] = try_prefetch(provider) unless @prefetched.key?(provider)
        raise @prefetched[provider] if @prefetched[provider]
      end

      def plan(*key)
        resource = finished(key)
        prefetch(*key)
        current = resource.retrieve_resource.to_hash
        changes = out_of_sync(resource, current).map { |property| Descriptions.change(property, current[property.name]) }
        { 'provider' => Descriptions.provider_name(resource), 'changes' => changes }
      end

      def sync(*key, property)
        @applied.fetch(key).parameter(property).sync
        nil
      end

      def flush(*key)
        @applied.fetch(key).flush
        nil
      end

      def refresh(*key)
        @applied.fetch(key).refresh
        nil
      end

      def read(*key)
        prefetch(*key)
        resource = @applied.fetch(key)
        resource.class.validproperties.each { |name| resource.newattr(name) }
        Descriptions.state(resource)
      end

      def instances(type)
        Puppet::Type.type(type).instances.map { |resource| Descriptions.instance(resource, Descriptions.state(resource)) }
      end

      # Nothing is read from them yet: a provider that keeps the file it has read would later write that copy back,
      # over the changes made in between. Only Ruby knows a managed resource by its munged name.
      def unmanaged(type)
        managed = @catalog.resource_refs.to_set
        Puppet::Type.type(type).instances.reject { |resource| managed.include?(resource.ref) }.map do |resource|
          @born_here[[type, resource.title.to_s]] = resource
          Descriptions.instance(resource, type == 'user' ? { 'uid' => Integer(resource.provider.uid) } : {})
        end
      end

      def module_is_default(type, native)
        default = Puppet::Type.type(type)&.defaultprovider
        return false if default.nil? || native.include?(default.name.to_s)

        Library.libraries.any? { |library| File.exist?("#{library}/puppet/provider/#{type}/#{default.name}.rb") }
      end

      def finish
        @used_providers.each do |provider|
          provider.post_resource_eval if provider.respond_to?(:post_resource_eval)
        rescue StandardError => e
          Puppet.err("post_resource_eval failed for provider #{provider}: #{e.message}")
        end
        nil
      end

      def report_amendments
        Assignments.drain.each do |resource|
          next unless @mirrors.key?(resource)

          Channel.notify('amend', resource.type.to_s, resource.title.to_s, resource.bunraku_assigned,
                         Descriptions.sensitive_names(resource))
        end
      end

      private

      # A type may complete its parameters in `finish`, once it can see the whole catalog.
      def finished(key)
        @applied.fetch(key).tap { |resource| resource.finish if @finished.add?(resource) }
      end

      def build(declaration)
        type = Puppet::Type.type(declaration['type']) or raise Puppet::Error, "Unknown type '#{declaration['type']}'"
        source = Puppet::Resource.new(type, declaration['title'], parameters: declaration['parameters'])
        source.catalog = @catalog
        source.file, source.line = declaration.values_at('file', 'line')
        source.sensitive_parameters = declaration['sensitive'].map(&:to_sym)
        source.tag(*declaration['tags'])
        type.new(source)
      end

      # Gives the resource the path that it has in Node, under which it logs.
      def place(resource, declaration)
        path = declaration['path']
        resource.define_singleton_method(:pathbuilder) { path }
        [resource, *resource.parameters.values].each { |it| it.instance_variable_set(:@path, nil) }
        resource
      end

      def adopt(resource, parameters)
        return unless parameters['ensure'] == 'absent' && resource.should(:ensure) != :absent

        resource[:ensure] = :absent
        resource.purging
      end

      def enter(resource)
        known = @catalog.resource(resource.ref)
        return resource if known.equal?(resource)

        @catalog.remove_resource(known) if known && known.title == resource.title
        @catalog.add_resource(resource)
        resource
      end

      def keep(generated)
        [generated].flatten.compact.map do |resource|
          unless @catalog.resource(resource.ref)
            @born_here[[resource.type.to_s, resource.title.to_s]] = enter(resource)
            @mirrors[resource] = true
          end
          Descriptions.generated(resource)
        end
      end

      def try_prefetch(provider)
        return unless provider.respond_to?(:prefetch)

        resources = @applied.values.select { |it| it.is_a?(provider.resource_type) && it.suitable? && it.provider.instance_of?(provider) }
        provider.prefetch(resources.to_h { |resource| [resource.name, resource] })
        nil
      rescue StandardError, LoadError => e
        e
      end

      # When `ensure` changes, that change is trusted to bring the other properties along.
      def out_of_sync(resource, current)
        differs = ->(property) { property.should && !property.safe_insync?(current[property.name]) }
        existence = resource.property(:ensure)
        return [existence] if existence && differs.call(existence)

        resource.present?(current) ? (resource.properties - [existence]).select(&differs) : []
      end
    end
  end
end
