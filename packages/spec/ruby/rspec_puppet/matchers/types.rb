# frozen_string_literal: true

module RSpec::Puppet
  # `allow_value`, for type aliases.
  class AllowValues
    include Matcher

    def initialize(values)
      @values = values
    end

    def matches?(compile)
      @refusals = @values.flat_map do |value|
        compile.call(value)
        []
      rescue Puppet::Error => e
        [e.message]
      end
      @refusals.empty?
    end

    def description
      "match #{@values.one? ? 'value' : 'values'} #{@values.map(&:inspect).join(', ')}"
    end

    def failure_message
      ["expected that the type alias would #{description}", *@refusals].join("\n  ")
    end

    def failure_message_when_negated
      "expected that the type alias would not #{description}"
    end
  end

  # `be_valid_type`, for resource types.
  class ValidType
    include Matcher

    QUESTIONS = { properties: :validproperty?, parameters: :validparameter?, features: :provider_feature }.freeze

    def initialize
      @names = Hash.new { [] }
      @attributes = {}
      @values = {}
    end

    QUESTIONS.each_key do |kind|
      define_method("with_#{kind}") { |names| tap { @names[kind] += Array(names).map(&:to_sym) } }
    end

    def with_provider(name)
      with_defaults(provider: name)
    end

    def with_set_attributes(attributes)
      tap { @attributes.update(attributes) }
    end

    def with_defaults(values)
      tap { @values.update(values) }
    end

    def matches?(subject)
      type, title, parameters = subject
      @faults = type ? missing_names(type) + wrong_values(type, title, parameters) : ['there is no such type']
      @faults.empty?
    end

    def description
      'be a valid type'
    end

    def failure_message
      "expected a valid type, but #{@faults.join(', and ')}"
    end

    def failure_message_when_negated
      'expected a type that is not valid'
    end

    private

    def missing_names(type)
      QUESTIONS.flat_map do |kind, question|
        @names[kind].reject { |name| type.public_send(question, name) }.map { |name| "its #{kind} lack #{name}" }
      end
    end

    def wrong_values(type, title, parameters)
      return [] if @attributes.empty? && @values.empty?

      resource = type.new({ name: title }.merge(parameters, @attributes))
      @values.reject { |name, value| resource[name].to_s == value.to_s }.map { |name, _| "its #{name} is #{resource[name].inspect}" }
    end
  end
end
