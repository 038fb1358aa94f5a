# frozen_string_literal: true

module Bunraku
  module Bridge
    # Remembers what Ruby code assigns to a finished resource, before munging. Some types work by setting another
    # resource's parameters, as datacat sets a file's content, and that resource may be one that Node applies.
    module Assignments
      @pending = []

      class << self
        attr_reader :pending

        # The resources assigned to since the last call.
        def drain
          @pending.slice!(0..).uniq(&:object_id)
        end
      end

      def initialize(*)
        super
        @bunraku_assigned = {}
      end

      def []=(name, value)
        super
        return unless @bunraku_assigned

        @bunraku_assigned[name.to_s] = value
        Assignments.pending << self
      end

      def bunraku_assigned
        @bunraku_assigned || {}
      end
    end

    Puppet::Type.prepend(Assignments)
  end
end
