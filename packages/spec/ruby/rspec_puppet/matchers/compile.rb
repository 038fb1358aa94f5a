# frozen_string_literal: true

module RSpec::Puppet
  # `compile`: the catalog compiles, its types accept its resources, and it has no cycle.
  class Compile
    include Matcher

    # A reference to a missing resource is always a fault.
    def with_all_deps
      self
    end

    def and_raise_error(message)
      @expected = message
      self
    end

    def matches?(subject)
      @faults = catalog_of(subject).applicable.faults
      @faults.empty? && @expected.nil?
    rescue Puppet::Error => e
      @faults = ["error during compilation: #{e.message}", *(e.details if e.respond_to?(:details))]
      !@expected.nil? && message_matches?(@expected, e.message)
    end

    def description
      @expected ? "fail to compile and raise an error matching #{@expected.inspect}" : 'compile into a catalogue without dependency cycles'
    end

    def failure_message
      [*(super if @expected), *@faults].join("\n")
    end
  end
end
