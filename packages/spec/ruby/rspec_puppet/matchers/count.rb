# frozen_string_literal: true

module RSpec::Puppet
  # `have_resource_count` and its kin. Without a type, classes and nodes are not counted.
  class Count
    include Matcher

    ALWAYS_THERE = %w[Stage[main] Class[Main] Class[Settings]].freeze

    def initialize(type, count)
      @type = type
      @count = count.to_i
    end

    def matches?(subject)
      types = catalog_of(subject).resources.reject { |resource| ALWAYS_THERE.include?(resource.ref) }.map(&:type)
      @actual = @type ? types.count(@type) : (types - %w[Class Node]).size
      @actual == @count
    end

    def description
      ['contain exactly', @count, *@type, @count == 1 ? 'resource' : 'resources'].join(' ')
    end

    def failure_message
      "#{super} but it contains #{@actual}"
    end
  end

  class UniqueValues
    include Matcher

    def initialize(type, attribute)
      @type = type
      @attribute = attribute
    end

    def matches?(subject)
      catalog_of(subject).resources.select { |resource| resource.type == @type }.map { |resource| resource[@attribute] }.uniq!.nil?
    end

    def description
      "have unique values of #{@attribute} among its #{@type} resources"
    end
  end
end
