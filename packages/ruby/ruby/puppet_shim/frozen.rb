# frozen_string_literal: true

module PuppetShim
  # Large values that one compile reads again and again. Code that would change one, or could tell that it is frozen,
  # has Node start the compile again: see `ruby/frozen-values.ts` in the compiler.
  module Frozen
    # This must not raise: Ruby would make the process's next exception fatal.
    REFUSALS = TracePoint.new(:raise) { |trace| Node.ask('thaw') if trace.raised_exception.is_a?(FrozenError) }

    @values = {}

    class << self
      def fetch(number, is_original)
        @values[number] ||= admit(Node.ask('frozen', number)).tap do |value|
          (Bunraku::Wire.stand_ins ||= {}.compare_by_identity)[value] = Rich.new('frozen', number) if is_original
        end
      end

      def include?(value)
        @parts&.key?(value)
      end

      def forget
        REFUSALS.disable if @parts
        @values.clear
        @parts = Bunraku::Wire.stand_ins = nil
      end

      private

      def admit(value)
        require 'puppet_shim/frozen_questions'
        REFUSALS.enable unless @parts
        @parts ||= {}.compare_by_identity
        Changes::Snapshot.each_part(value) { |part| part.freeze if !include?(part) && (@parts[part] = true) }
        value
      end
    end
  end
end
