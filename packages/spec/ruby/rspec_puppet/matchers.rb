# frozen_string_literal: true

module RSpec::Puppet
  # The subject is a catalog, or a lambda that gives one.
  module Matcher
    include RSpec::Matchers::Composable

    def failure_message
      "expected that the catalogue would #{description}"
    end

    def failure_message_when_negated
      "expected that the catalogue would not #{description}"
    end

    private

    def catalog_of(subject)
      subject.respond_to?(:call) ? subject.call : subject
    end

    # A string must be the whole message.
    def message_matches?(expected, message)
      expected.nil? || (expected.is_a?(Regexp) ? expected.match?(message) : expected == message)
    end
  end
end

%w[contain parameter relationships compile count run types].each { |part| require "rspec_puppet/matchers/#{part}" }

module RSpec::Puppet
  module GenericMatchers
    # The subject is a lambda, which RSpec itself has ceased to take for a block.
    def raise_error(*)
      super.tap { |matcher| matcher.define_singleton_method(:supports_value_expectations?) { true } }
    end
  end

  module ManifestMatchers
    NAMED_BY_TYPE = /\A(?:(?:contain|create)_(?<contained>.+)|have_(?<counted>.+)_resource_count)\z/.freeze

    def compile
      Compile.new
    end

    def have_resource_count(count)
      Count.new(nil, count)
    end

    def have_class_count(count)
      Count.new('Class', count)
    end

    def include_class(name)
      Contain.new('Class', name)
    end

    def have_unique_values_for_all(type, attribute)
      UniqueValues.new(Puppet::Resource.capitalize(type), attribute)
    end

    def method_missing(name, *arguments)
      match = NAMED_BY_TYPE.match(name) or return super
      type = Puppet::Resource.capitalize((match[:contained] || match[:counted]).gsub('__', '::'))
      (match[:contained] ? Contain : Count).new(type, arguments.first)
    end
    ruby2_keywords :method_missing

    def respond_to_missing?(name, *)
      NAMED_BY_TYPE.match?(name) || super
    end
  end

  module FunctionMatchers
    def run
      Run.new
    end
  end

  module TypeAliasMatchers
    def allow_values(*values)
      AllowValues.new(values)
    end
    alias allow_value allow_values
  end

  module TypeMatchers
    def be_valid_type
      ValidType.new
    end
  end
end
