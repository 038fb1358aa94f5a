# frozen_string_literal: true

module Bunraku
  module Bridge
    # Puppet's objects as plain data for Node.
    module Descriptions
      module_function

      def schema(type)
        attributes = { 'property' => type.properties.map(&:name), 'parameter' => type.parameters }.flat_map do |kind, names|
          names.map { |name| [name.to_s, kind, prose(type.attrclass(name))] }
        end
        { 'doc' => prose(type), 'attributes' => attributes, 'namevars' => type.key_attributes.map(&:to_s),
          'isomorphic' => type.isomorphic? }
      end

      def prose(documented)
        Puppet::Util::Docs.scrub(documented.instance_variable_get(:@doc).to_s)
      end

      def traits(resource)
        { 'refreshable' => resource.respond_to?(:refresh), 'refreshesItself' => resource.self_refresh? ? true : false,
          'depthFirst' => resource.depthfirst? ? true : false, 'generates' => resource.respond_to?(:generate),
          'expands' => resource.respond_to?(:eval_generate), 'provider' => provider_name(resource) }
      end

      def provider_name(resource)
        resource.provider.class.name.to_s if resource.provider
      end

      def generated(resource)
        parameters = resource.original_parameters.transform_keys(&:to_s).merge(resource.bunraku_assigned)
        parameters['provider'] = provider_name(resource) if parameters['provider'].is_a?(Puppet::Provider)
        namevars = resource.class.key_attributes
        parameters[namevars.first.to_s] = resource[namevars.first] if namevars.one?
        { 'type' => resource.type.to_s, 'title' => resource.title.to_s, 'parameters' => parameters.compact,
          'purging' => resource.purging?, 'sensitive' => sensitive_names(resource) }
      end

      def sensitive_names(resource)
        resource.parameters.select { |_, parameter| parameter.sensitive }.keys.map(&:to_s)
      end

      # The values are taken as the property shows them, because that is where many types hide their secrets.
      def change(property, current)
        event = property.event
        description = { 'property' => property.name.to_s, 'event' => event.name.to_s,
                        'cancelsRefresh' => event.invalidate_refreshes ? true : false }
        return description.merge('sensitive' => true) if property.sensitive

        description.merge('before' => unquoted(property.is_to_s(current)),
                          'after' => unquoted(property.should_to_s(property.should)),
                          'message' => property.change_to_s(current, property.should).to_s.scrub)
      end

      def unquoted(shown)
        shown.to_s.scrub.sub(/\A'(.*)'\z/m, '\1')
      end

      def instance(resource, state)
        [resource.title.to_s, state.merge({ 'provider' => provider_name(resource) }.compact)]
      end

      def state(resource)
        values = resource.retrieve_resource.to_hash.select { |name, _| resource.class.validproperty?(name) }
        values.delete_if { |name, value| value.nil? || (value == :absent && name != :ensure) }
        values.delete_if { |name, _| resource.parameter(name)&.sensitive }
        values.transform_keys(&:to_s)
      end
    end
  end
end
