# frozen_string_literal: true

module Puppet
  # An attribute that is read from the machine, compared with what it should be, and changed. `@should` is always a
  # list: of alternatives, or the whole value under `array_matching: :all`.
  class Property < Parameter
    %i[Boolean Ensure].each { |name| autoload name, 'puppet_shim/types/property_kinds' }
    %i[KeyValue List OrderedList].each { |name| autoload name, 'puppet_shim/types/membership' }

    Event = Struct.new(:name, :property, :desired_value, :invalidate_refreshes)

    class << self
      attr_accessor :unmanaged
      attr_writer :idempotent

      def idempotent
        @idempotent != false
      end

      def array_matching
        @array_matching || :first
      end

      def array_matching=(how)
        raise ArgumentError, "array_matching is 'first' or 'all', not '#{how}'" unless %w[first all].include?(how.to_s)

        @array_matching = how.to_sym
      end

      def newvalue(name, options = {}, &block)
        value_collection.newvalue(name, options, &block).tap do |value|
          define_method(value.method, &block) if block && value.method
        end
      end

      def value_name(given)
        value_collection.match?(given)&.name
      end

      def value_option(name, option)
        value_collection.value(name)&.public_send(option)
      end
    end

    attr_reader :shouldorig
    attr_writer :noop

    def should
      return unless @should

      match_all? ? @should.map { |kept| unmunge(kept) } : unmunge(@should.first)
    end

    def should=(given)
      @shouldorig = given.is_a?(Array) ? given : [given]
      @shouldorig.each { |item| validate(item) }
      @should = @shouldorig.map { |item| munge(item) }
    end

    # Not aliases: modules override `should`.
    def value
      should
    end

    def value=(given)
      self.should = given
    end

    def unsafe_validate(given)
      super
      validate_features_per_value(given)
    end

    def validate_features_per_value(given)
      needed = Array(declared_value(given)&.required_features)
      return if needed.empty? || provider.satisfies?(needed)

      raise ArgumentError, "Provider #{provider.class.name} must have features '#{needed.join(', ')}' to set '#{name}' to '#{given}'"
    end

    def match_all?
      self.class.array_matching == :all
    end

    def idempotent?
      self.class.idempotent
    end

    def retrieve
      provider.send(name)
    end

    def safe_insync?(is)
      @should ? insync?(is) : true
    end

    # A provider that reads text is in sync with the number or symbol that prints so.
    def insync?(is)
      return true if @should.empty?
      return [@should, @should.map(&:to_s)].include?(is) if match_all?

      @should.any? { |wanted| property_matches?(is, wanted) }
    end

    def property_matches?(current, wanted)
      current == wanted || current == wanted.to_s
    end

    def sync
      set(should || devfail('Got a nil value for should'))
    end

    def set(wanted)
      declared = declared_value(wanted)
      return instance_eval(&declared.block) if declared&.block && !declared.method
      return call_provider(wanted) unless declared&.method && respond_to?(declared.method)

      begin
        send(declared.method)
      rescue Puppet::Error
        raise
      rescue StandardError => e
        raise ResourceError, "Could not set '#{wanted}' on #{name}: #{e.message}", e.backtrace
      end
    end

    def call_provider(wanted)
      self.fail "#{name} cannot handle values of type #{wanted.inspect}" unless provider
      self.fail "The #{provider.class.name} provider can not handle attribute #{name}" unless provider.respond_to?("#{name}=")
      provider.send("#{name}=", wanted)
    end

    def is_to_s(value)
      self.class.format_value_for_display(value)
    end

    def should_to_s(value)
      self.class.format_value_for_display(value)
    end

    def change_to_s(before, after)
      return "defined '#{name}' as #{should_to_s(after)}" if before == :absent
      return "undefined '#{name}' from #{is_to_s(before)}" if [:absent, [:absent]].include?(after)

      "#{name} changed #{is_to_s(before)} to #{should_to_s(after)}"
    end

    def event_name
      wanted = should
      named = self.class.value_option(wanted, :event)
      return named || :"#{name}_changed" if named || name != :ensure

      :"#{resource.type}_#{{ present: 'created', absent: 'removed' }.fetch(wanted, 'changed')}"
    end

    def event(_options = {})
      Event.new(event_name, name.to_s, should, declared_value(should)&.invalidate_refreshes)
    end

    private

    def declared_value(given)
      self.class.value_option(self.class.value_name(given), :itself)
    end
  end
end
