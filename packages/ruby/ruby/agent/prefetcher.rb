# frozen_string_literal: true

module Bunraku
  module Agent
    # Has each provider read once for all its resources.
    class Prefetcher
      def initialize(catalog)
        @catalog = catalog
        @outcomes = {}
        @used = Set.new
      end

      # A failure is remembered, and fails each of the provider's resources.
      def prefetch(resource)
        return unless resource.suitable? && resource.provider

        provider = resource.provider.class
        # Providers expect this folder for their temporary files.
        FileUtils.mkdir_p(Puppet[:statedir]) if @used.empty? && !File.directory?(Puppet[:statedir])
        @used << provider
        failure = @outcomes.fetch(provider) { @outcomes[provider] = attempt(provider, resources_of(provider)) }
        raise failure if failure
      end

      # For a rollback, in which files may have been put back since the provider last read them.
      def afresh(resource)
        resource.class.found.clear if resource.class.respond_to?(:type_definition)
        return unless resource.suitable? && resource.provider

        provider = resource.provider.class
        provider.clear if provider.respond_to?(:clear) && provider.method(:clear).arity.zero?
        resource.provider = provider.new(resource)
        @used << provider
        failure = attempt(provider, [resource])
        raise failure if failure
      end

      def finish
        @used.each do |provider|
          provider.post_resource_eval if provider.respond_to?(:post_resource_eval)
        rescue StandardError => e
          Puppet.err("post_resource_eval failed for provider #{provider}: #{e.message}")
        end
      end

      private

      # With the mirrors of those whose Deferred values are still to come.
      def resources_of(provider)
        @catalog.resources_of_type(provider.resource_type.name).select { |it| (it.provider || it.suitable?) && it.provider.instance_of?(provider) }
      end

      def attempt(provider, resources)
        provider.prefetch(resources.to_h { |resource| [resource.name, resource] }) if provider.respond_to?(:prefetch)
        nil
      rescue StandardError, LoadError => e
        e
      end
    end
  end
end
