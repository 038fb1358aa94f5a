# frozen_string_literal: true

module Puppet
  module ResourceApi
    # An attribute that takes one value of its data type. `rs_value` is that value, as the provider gets it.
    module Typed
      # The older API takes `false` for no value, so booleans pass through it as symbols.
      BOOLEANS = { true: true, false: false }.freeze

      private

      def checked(given)
        value = BOOLEANS.fetch(given, given)
        type = resource.type_definition.data_type(name)
        return value if type.instance?(value)

        raise ResourceError, "#{resource.type}.#{name} expects a value of type #{type}, got #{self.class.format_value_for_display(value)}"
      end
    end

    class Parameter < Puppet::Parameter
      include Typed

      def value=(given)
        @value = checked(given)
      end

      def rs_value
        @value
      end
    end

    class ReadOnlyParameter < Parameter
      def value=(given)
        raise ResourceError, "Attempting to set `#{name}` read_only attribute value to `#{given}`"
      end
    end

    # Changing it does nothing: the provider gets all of a resource's changes at once, in `flush`.
    class Property < Puppet::Property
      include Typed

      def should=(given)
        @shouldorig = given
        @should = [checked(name == :ensure ? given.to_s : given)]
      end

      def rs_value
        @should&.first
      end

      def should
        name == :ensure ? rs_value&.to_sym : BOOLEANS.key(rs_value) || rs_value
      end

      def insync?(is)
        verdict = provider_verdict if resource.type_definition.feature?('custom_insync')
        return verdict unless verdict.nil?

        name == :ensure ? rs_value.to_s == is.to_s : super
      end

      def change_to_s(before, after)
        @reason.to_s.empty? ? super : @reason
      end

      def should_to_s(value)
        super(BOOLEANS.fetch(value, value))
      end

      def sync; end

      private

      def provider_verdict
        verdict, @reason = resource.my_provider.insync?(resource.context, resource.rsapi_title, name, resource.rsapi_current_state,
                                                        resource.rsapi_canonicalized_target_state)
        return verdict if [nil, true, false].include?(verdict)

        raise DevError, "Custom insync for #{name} returned a #{verdict.class} instead of true, false or nil"
      end
    end

    # Gives a type without properties the occasion to ask its provider's `insync?`.
    class Trigger < Property
      def should=(given)
        @should = [given]
      end
    end
  end
end
