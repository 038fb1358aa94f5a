# frozen_string_literal: true

module PuppetShim
  # How one of Node's providers looks to Ruby code that reads a native resource, or stops a service.
  class NativeProvider < Puppet::Provider
    # The parameters that say how to reach a resource are sent along, and these are not among them.
    UNSENT = %i[provider command].freeze

    def self.serving(type, name)
      Subclassing.declare({ service: Service, package: NativePackage }.fetch(type.name, self), name, resource_type: type).tap do |made|
        made.include(type.feature_module).extend(type.feature_module)
        made.define_singleton_method(:native_name) { name.to_s }
        type.validproperties.each do |property|
          made.define_method(property) { properties.fetch(property, :absent) } unless made.method_defined?(property)
          made.define_method("#{property}=") { |value| change(property => value) }
        end
      end
    end

    # Node checks for itself what it can do.
    def self.declared_feature?(_name)
      true
    end

    def self.instances
      Node.ask('call_native', 'instances', resource_type.name.to_s).map { |title| new(name: title) }
    end

    def properties
      state = ask('read', {}).transform_keys(&:to_sym)
      state.merge(state.slice(:ensure).transform_values { |value| value.match?(/\A[a-z]+\z/) ? value.to_sym : value })
    end
    alias query properties

    def exists?
      !%i[absent purged].include?(properties[:ensure])
    end

    def create
      change({ ensure: :present }.merge(resource.original_parameters.slice(*resource.class.validproperties)))
    end
    alias install create

    def destroy
      change(ensure: :absent)
    end
    alias delete destroy
    alias uninstall destroy

    def validate_source(_source); end

    private

    def change(properties)
      ask('apply', properties)
    end

    def ask(action, properties)
      Node.ask('call_native', action, resource.type.to_s, resource.title, access.merge(properties))
    end

    def access
      type = resource.class
      given = resource.original_parameters.slice(*(type.parameters - UNSENT)).merge(type.key_attributes.first => resource.name)
      resource.original_parameters.key?(:provider) ? given.merge(provider: self.class.native_name) : given
    end

    class Service < NativeProvider
      optional_commands systemctl: 'systemctl'

      { start: { ensure: :running }, stop: { ensure: :stopped }, disable: { enable: false }, mask: { enable: :mask } }
        .each { |action, wanted| define_method(action) { change(wanted) } }

      def status
        properties[:ensure]
      end

      def enabled?
        properties[:enable].to_s.to_sym
      end

      def enable
        change(enable: true)
      end

      def restart
        ask('refresh', {})
      end
    end
  end
end
