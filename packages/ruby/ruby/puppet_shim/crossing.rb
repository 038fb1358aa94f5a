# frozen_string_literal: true

module PuppetShim
  Rich = Bunraku::Wire::Rich
  autoload :RemoteValue, 'puppet_shim/rich_values'

  # What lasts for one compile.
  module Compile
    class << self
      # Ruby objects that Node holds by index.
      attr_reader :objects
      attr_accessor :facts

      def start
        @objects = []
        @caches = {}
        @top_variables = {}
        @facts = @global_scope = nil
      end

      def cache(key)
        @caches[key] ||= {}
      end

      # Node sends each of the top scope's variables once in a compile.
      def complete_variables(new_at_top, local)
        @top_variables.merge!(new_at_top).merge(local).tap(&:compact!)
      end

      def global_scope
        @global_scope ||= Puppet::Parser::Scope.new(nil)
      end

      # Runs one call from Node, and then hands back the variables that it changed in place.
      def with_scope(handle)
        outer = @global_scope
        @global_scope = nil
        scope = Puppet::Parser::Scope.new(handle)
        result = yield scope
        scope.report_changes
        @global_scope&.report_changes
        result
      ensure
        @global_scope = outer
        Puppet.settings.refuse_lasting_change
      end
    end
    start
  end

  # A Puppet lambda.
  class Lambda < Proc
    attr_accessor :least, :most

    def self.of(handle, least, most)
      made = new { |*arguments| Node.ask('call_lambda', handle, arguments) }
      made.least = least
      made.most = most
      made
    end

    def arity
      least == most ? least : -least - 1
    end

    def parameter_count
      most || least + 1
    end
  end

  # The values that cross with more than their text. `ruby/crossing.ts` in the compiler has the same tags.
  module Crossing
    Bunraku::Wire.builders.merge!(
      'facts' => ->(*facts) { facts.empty? ? Compile.facts : Compile.facts = facts.first },
      'object' => ->(index) { Compile.objects.fetch(index) },
      'foreseen' => ->(*fields) { Foreseen.new(*fields) },
      'lambda' => Lambda.method(:of),
      'reference' => ->(type, title) { Puppet::Resource.new(type, title) },
      'type' => ->(*fields) { Puppet::Pops::Types.build(*fields) },
      'value' => ->(*fields) { RemoteValue.build(*fields) },
      'lookup_context' => ->(*fields) { Puppet::Pops::Lookup::Context.new(*fields) }
    )

    Bunraku::Wire.fallback = lambda do |value|
      next value.to_rich if value.respond_to?(:to_rich)

      index = Compile.objects.push(value).size - 1
      next Rich.new('block', index, value.arity) if value.is_a?(Proc)

      Rich.new('object', index, Bunraku::Wire.export(value.to_s))
    end
  end
end
