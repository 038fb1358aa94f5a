# frozen_string_literal: true

module Puppet
  module ResourceApi
    # How a type of the Resource API turns Puppet's steps into its provider's `get` and `set`.
    module Listing
      attr_reader :type_definition

      def context
        @context ||= PuppetContext.new(type_definition)
      end

      def my_provider
        @my_provider ||= ResourceApi.load_provider(name).new
      end

      def instances
        fetch(nil).map do |found|
          type_definition.check_schema(found)
          named = found.slice(*type_definition.namevars)
          new(named.merge(title: found[:title] || type_definition.key_of(found))).tap { |it| it.rsapi_current_state = found }
        end
      end

      def title_patterns
        patterns = type_definition.title_patterns.map { |entry| Regexp.new(entry[:pattern]) }
        return [[PuppetShim::TypeAttributes::PLAIN_TITLE, [[type_definition.namevars.first]]]] if patterns.empty?

        patterns.map { |pattern| [pattern, pattern.names.map { |part| [part.to_sym] }] }
      end

      # The rest is the shim's own.

      # What `get` has given so far in the run, by key.
      def found
        @found ||= {}
      end

      def fetch(keys)
        all = type_definition.feature?('simple_get_filter') ? my_provider.get(context, keys) : my_provider.get(context)
        all.each { |one| found[type_definition.key_of(one)] = one }
      end

      # It has a provider of its own kind, which is loaded when it is needed.
      def load_providers; end
    end

    # The same for one resource.
    module Steps
      attr_writer :rsapi_current_state

      # One that is made from a hash is only to be read or removed, so it need not be complete.
      def initialize(given)
        @complete = given.is_a?(Resource)
        source = @complete ? given : self.class.hash2resource(given)
        values = source.to_hash
        (source.sensitive_parameters & values.keys).each { |name| values[name] = wrapped(values[name]) }
        own = values.select { |name, _| type_definition.attributes.key?(name) }
        canonical = source.dup
        canonical.instance_variable_set(:@parameters, values.reject { |name, _| own.key?(name) }.merge(canonicalized(own)).compact)
        super(canonical)
      end

      %i[context my_provider type_definition].each { |name| define_method(name) { self.class.public_send(name) } }

      def name
        title
      end

      def validate
        missing = missing_attributes & type_definition.behaving_as(:parameter)
        raise ResourceError, "The following mandatory parameters were not provided: #{missing.join(', ')}" if missing.any?
      end

      def rsapi_title
        type_definition.key_of(self)
      end

      def rsapi_canonicalized_target_state
        @rsapi_canonicalized_target_state ||= canonicalized(@parameters.slice(*type_definition.attributes.keys).transform_values(&:rs_value).compact)
      end

      def rsapi_current_state
        @rsapi_current_state ||= begin
          key = rsapi_title
          self.class.fetch([key]) unless self.class.found.key?(key)
          self.class.found[key]&.tap { |state| type_definition.check_schema(state) } || absent_state(key)
        end
      end

      def retrieve
        missing = missing_attributes
        raise ResourceError, "The following mandatory attributes were not provided: #{missing.join(', ')}" if missing.any? && should(:ensure)

        state = rsapi_current_state
        Resource.new(self.class, title, parameters: state.merge(state.slice(:ensure).compact.transform_values(&:to_sym)))
      end

      def flush
        is = rsapi_current_state
        wanted = rsapi_canonicalized_target_state
        return if is == wanted && !property(:rsapi_custom_insync_trigger)

        guard_init_only(is, wanted)
        changes = { rsapi_title => { is: is, should: wanted } }
        context.reset_failed
        type_definition.feature?('supports_noop') ? my_provider.set(context, changes, noop: noop?) : my_provider.set(context, changes)
        raise Puppet::Error, 'Execution encountered an error' if context.failed?

        self.class.found[rsapi_title] = @rsapi_current_state = wanted
      end

      private

      def wrapped(secret)
        kind = Pops::Types::PSensitiveType::Sensitive
        secret.is_a?(kind) ? secret : kind.new(secret)
      end

      def canonicalized(values)
        type_definition.feature?('canonicalize') ? my_provider.canonicalize(context, [values]).first : values
      end

      def absent_state(key)
        (key.is_a?(Hash) ? key : { title: key }).merge(type_definition.ensurable? ? { ensure: :absent } : {})
      end

      def missing_attributes
        return [] unless @complete

        needed = deleting? ? type_definition.behaving_as(:parameter) : type_definition.attributes.keys - type_definition.behaving_as(:read_only)
        (needed - [:ensure]).select { |name| value(name).nil? && !type_definition.data_type(name).omissible? } - type_definition.namevars
      end

      def guard_init_only(is, wanted)
        return unless [is, wanted].all? { |state| state[:ensure] == 'present' }

        (type_definition.behaving_as(:init_only) & wanted.keys).reject { |name| is[name] == wanted[name] }.each do |name|
          type_definition.complain(ResourceError, "Attempting to change `#{name}` init_only attribute value from `#{is[name]}` to `#{wanted[name]}`")
        end
      end
    end
  end
end
