# frozen_string_literal: true

module Puppet
  module ResourceApi
    # The hash given to `register_type`. Providers get this as `context.type`.
    class TypeDefinition
      BEHAVIOURS = [nil, :namevar, :parameter, :read_only, :init_only].freeze

      attr_reader :definition

      def initialize(definition)
        @definition = definition
        missing = %i[name attributes].find { |key| !definition.key?(key) }
        raise DevError, "A type of the Resource API must have `#{missing}`" if missing

        attributes.each do |attribute, options|
          options[:behaviour] = options.delete(:behavior) if options.key?(:behavior)
          raise DevError, "`#{name}.#{attribute}` has no type" unless options[:type]
          raise ResourceError, "`#{options[:behaviour]}` is not a valid behaviour value" unless BEHAVIOURS.include?(options[:behaviour])
        end
      end

      %i[name attributes].each { |key| define_method(key) { definition[key] } }

      def title_patterns
        definition[:title_patterns] || []
      end

      def ensurable?
        attributes.key?(:ensure)
      end

      def feature?(feature)
        Array(definition[:features]).include?(feature)
      end

      def namevars
        @namevars ||= behaving_as(:namevar)
      end

      def insyncable_attributes
        behaving_as(nil)
      end

      # What `get` gave must fit the type. How loudly a misfit is told is for the setting `strict` to say.
      def check_schema(found, _prefix = nil)
        nameless = namevars.find { |namevar| found[namevar].nil? }
        raise ResourceError, "`#{name}.get` did not return a value for the `#{nameless}` namevar attribute" if nameless

        misfits = (found.keys - [:title]).reject { |key| attributes.key?(key) && data_type(key).instance?(found[key]) }
        return if misfits.empty?

        complain(DevError, "Provider returned data that does not match the Type Schema for `#{name}[#{found[namevars.first]}]`: #{misfits.join(', ')}")
      end

      # The rest is the shim's own.

      def behaving_as(behaviour)
        attributes.select { |_, options| options[:behaviour] == behaviour }.keys
      end

      def data_type(attribute)
        (@data_types ||= {})[attribute] ||= DataType.parse(attributes[attribute][:type])
      end

      # What providers know a resource by: its namevar, or a hash of several.
      def key_of(values)
        namevars.one? ? values[namevars.first] : namevars.map { |namevar| [namevar, values[namevar]] }.to_h
      end

      def complain(error, message)
        raise error, message if Puppet[:strict] == :error

        Puppet.warning(message) if Puppet[:strict] == :warning
      end
    end
  end
end
