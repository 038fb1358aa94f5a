# frozen_string_literal: true

module RSpec::Puppet
  # `contain_TYPE(title)` and its chains.
  class Contain
    include Matcher

    CHAIN = /\A(with|only_with|without)_(.+)\z/.freeze

    def initialize(type, title)
      @type = type
      @title = title
      @parameters = []
      @relationships = []
      @faults = []
    end

    def with(parameters = {})
      @parameters.concat(parameters.to_a.map { |name, value| ExpectedParameter.new(name, value, true) })
      self
    end

    def only_with(parameters = {})
      @count = @count.to_i + parameters.compact.size
      with(parameters)
    end

    def without(parameters = [], *)
      @parameters.concat(Array(parameters).map { |name, value| ExpectedParameter.new(name, value, false) })
      self
    end

    %i[that_requires that_comes_before that_notifies that_subscribes_to].each do |chain|
      define_method(chain) do |references|
        @relationships.concat([references].flatten.map { |reference| [chain, reference.to_s] })
        self
      end
    end

    def method_missing(name, *values)
      chain, parameter = CHAIN.match(name)&.captures
      chain ? public_send(chain, parameter => values.first) : super
    end

    def respond_to_missing?(name, *)
      CHAIN.match?(name)
    end

    def matches?(subject)
      @catalog = catalog_of(subject)
      # rspec-puppet finds no class by such a name.
      return false if @type == 'Class' && @title.to_s.start_with?('::')

      @resource = @catalog.resource(@type, @title.to_s) or return false
      Coverage.cover!(@resource)
      @values = values_of(@resource)
      @unmet = @parameters.reject { |expected| expected.met_by?(@values[expected.name]) }
      @faults = [*count_fault, *@unmet.map { |expected| expected.fault(@values[expected.name]) }, *relationship_faults]
      @faults.empty?
    end

    def description
      parameters = [*("exactly #{@count} parameters" if @count), *@parameters.map(&:to_s)]
      chains = @relationships.map { |chain, reference| "#{chain.to_s.tr('_', ' ')} #{reference}" }
      ["contain #{@type}[#{@title}]", *("with #{parameters.join(', ')}" if parameters.any?), *chains].join(' ')
    end

    def failure_message
      head = "expected that the catalogue would contain #{@type}[#{@title}]"
      return "#{head}#{others_of_the_type}" unless @resource

      ["#{head} with #{@faults.join(', and ')}", *@catalog.explain(@resource, @unmet.map(&:name))].join("\n  ")
    end

    def failure_message_when_negated
      [super, *@catalog.explain(@resource, [])].join("\n  ")
    end

    private

    def others_of_the_type
      titles = @catalog.resources.select { |resource| resource.type == @type }.map(&:title)
      titles.empty? ? '' : "\n  It has these of that type: #{titles.first(10).join(', ')}#{', …' if titles.size > 10}"
    end

    # The namevar counts only if the example speaks of it.
    def values_of(resource)
      values = resource.to_hash
      resource.sensitive_parameters.each { |name| values[name] = Sensitive.new(values[name]) }
      namevar = resource.key_attributes.first
      values.delete(namevar) if @parameters.none? { |expected| expected.wanted && expected.name == namevar }
      values
    end

    def count_fault
      "exactly #{@count} parameters but the catalogue contains #{@values.size}" if @count && @count != @values.size
    end

    def relationship_faults
      @relationships.reject { |chain, reference| Relationships.hold?(@catalog, @resource, chain, reference) }
                    .map { |chain, reference| "a relationship #{chain.to_s.tr('_', ' ')} #{reference}" }
    end
  end
end
