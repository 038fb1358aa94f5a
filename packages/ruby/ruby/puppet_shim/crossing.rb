# frozen_string_literal: true

module PuppetShim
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
      'kept' => Compile.method(:kept),
      'frozen' => Frozen.method(:fetch),
      'object' => ->(index) { Compile.objects.fetch(index) },
      'lambda' => Lambda.method(:of),
      'reference' => ->(type, title) { Puppet::Resource.new(type, title) },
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
