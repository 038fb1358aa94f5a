# frozen_string_literal: true

module Bunraku
  module Agent
    # Resources as plain data for Node.
    module Descriptions
      module_function

      def traits(resource)
        { 'refreshable' => resource.respond_to?(:refresh), 'refreshesItself' => !!resource.self_refresh?,
          'depthFirst' => !!resource.depthfirst?,
          'expands' => resource.respond_to?(:eval_generate), 'handsBack' => hands_back?(resource),
          'provider' => provider_name(resource),
          'suitable' => resource.provider ? resource.suitable? : !resource.class.paramclass(:provider) }
      end

      # A type with both hooks may hand back in `eval_generate` what it made in `generate`, as concat does, and its
      # dependents then wait for that too. The order is settled before the hook runs, so its code must tell: it hands
      # nothing back if it makes resources, and looks at neither the catalog nor anything that it has kept.
      def hands_back?(resource)
        return false unless resource.respond_to?(:generate) && resource.respond_to?(:eval_generate)

        code = RubyVM::InstructionSequence.disasm(resource.method(:eval_generate)).to_s
        !code.match?(/mid:new\b/) || code.match?(/mid:(?:catalog|generate)\b|getinstancevariable/)
      end

      def provider_name(resource)
        resource.provider.class.name.to_s if resource.provider
      end

      def generated(resource)
        parameters = resource.original_parameters.transform_keys(&:to_s).merge(resource.bunraku_assigned)
        parameters['provider'] = provider_name(resource) if parameters['provider'].is_a?(Puppet::Provider)
        parameters[resource.name_var.to_s] = resource[resource.name_var] if resource.name_var
        { 'type' => resource.type.to_s, 'title' => resource.title.to_s, 'parameters' => parameters.compact,
          'purging' => resource.purging?, 'sensitive' => sensitive_names(resource) }
      end

      def sensitive_names(resource)
        resource.parameters.select { |_, parameter| parameter.sensitive }.keys.map(&:to_s)
      end

      # The values are taken as the property shows them, because that is where many types hide their secrets.
      def change(property, current)
        event = property.event
        description = { 'property' => property.name.to_s, 'event' => event.name.to_s, 'cancelsRefresh' => !!event.invalidate_refreshes }
        return description.merge('sensitive' => true) if property.sensitive

        description.merge('before' => shown { property.is_to_s(current) }, 'after' => shown { property.should_to_s(property.should) })
      end

      def shown
        yield.to_s.scrub.sub(/\A'(.*)'\z/m) { Regexp.last_match(1).gsub(/\\([\\'])/, '\1') }
      rescue StandardError
        '(cannot be shown)'
      end

      def instance(resource, state)
        [resource.title.to_s, state.merge({ 'provider' => provider_name(resource) }.compact)]
      end

      def state(resource)
        values = resource.retrieve_resource.to_hash.select { |name, _| resource.class.validproperty?(name) }
        values.delete_if { |name, value| value.nil? || (value == :absent && name != :ensure) }
        values.delete_if { |name, _| resource.parameter(name)&.sensitive || resource.class.attrclass(name).method_defined?(:is_sensitive) }
        values.transform_keys(&:to_s)
      end

      # Those that the type names, and those that its code has put in the metaparameters, which Node has not seen.
      def relations(resource)
        PuppetShim::AutomaticRelations::OTHER_END.flat_map do |kind, other_end|
          assigned = resource[kind].to_a.flatten.map(&:to_s) - [resource.original_parameters[kind]].flatten.map(&:to_s)
          refs = resource.public_send("auto#{kind}").to_a.map { |relation| relation.public_send(other_end).ref } + assigned
          refs.map { |ref| [kind.to_s, *Puppet::Resource.type_and_title(ref, nil)] }
        end
      end
    end
  end
end
