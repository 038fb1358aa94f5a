# frozen_string_literal: true

module PuppetShim
  # What a resource says of the machine, and the hooks that a run calls.
  module ResourceState
    # For the type.
    module Listing
      def instances
        raise Puppet::DevError, "#{name} has no providers and has not overridden 'instances'" if provider_hash.empty?

        found = providers_by_source.flat_map(&:instances).compact
        found.map { |it| [it.respond_to?(:title) ? it.title : it.name, it] }.uniq(&:first).map do |title, provider|
          new(name: provider.name, title: title, provider: provider).tap do |resource|
            validproperties.each { |property| resource.newattr(property) }
          end
        end
      end

      def needs_ensure_retrieved
        true
      end
    end

    # A resource that has no provider yet takes one as soon as one can work.
    def suitable?
      return true unless self.class.paramclass(:provider)
      return provider.class.suitable? if provider

      default = self.class.defaultprovider or return false
      self.provider = default.name
      true
    end

    # Nothing more is read of a resource that is absent.
    def retrieve
      self.fail "Provider #{provider.class.name} is not functional on this host" if provider && !provider.class.suitable?
      newattr(:ensure) if self.class.needs_ensure_retrieved && self.class.validproperty?(:ensure)
      Puppet::Resource.new(self.class, title).tap do |state|
        state[:name] = self[:name] unless self[:name] == title
        currentpropvalues.each { |property, value| state[property.name] = value }
      end
    end

    def retrieve_resource
      state = retrieve
      state.is_a?(Hash) ? Puppet::Resource.new(self.class, title, parameters: state) : state
    end

    def currentpropvalues
      absent = false
      properties.each_with_object({}) do |property, values|
        values[property] = absent ? :absent : property.retrieve
        absent ||= property.name == :ensure && values[property] == :absent
      end
    end

    def to_resource
      retrieve_resource.tap do |state|
        (@parameters.values - properties).each { |it| state[it.name] = it.value unless it.isnamevar? && it.value == title }
      end
    end

    def insync?(current)
      deleting? ? property(:ensure).safe_insync?(current[property(:ensure)]) : properties.all? { |it| it.safe_insync?(current[it]) }
    end

    def present?(current)
      current[:ensure] != :absent
    end

    def deleting?
      should(:ensure) == :absent
    end

    def managed?
      @managed ||= properties.any? { |property| property.should && !property.class.unmanaged }
    end

    # Once the whole catalog is there.
    def finish
      eachparameter { |attribute| attribute.post_compile if attribute.respond_to?(:post_compile) }
    end

    def pre_run_check; end

    def flush
      provider.flush if provider.respond_to?(:flush)
    end

    def self_refresh?
      self.class.self_refresh
    end

    def depthfirst?
      false
    end

    def ancestors
      []
    end

    def purging
      @purging = true
    end

    def purging?
      !!@purging
    end
  end
end
