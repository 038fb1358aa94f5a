# frozen_string_literal: true

module Bunraku
  module Agent
    # Remembers what Ruby code assigns to a finished resource, before munging. Some types work by setting another
    # resource's parameters, as datacat sets a file's content, and that resource may be one that Node applies.
    module Assignments
      @pending = []

      class << self
        attr_reader :pending
        # True while a resource is built from only some of its parameters, so that the check of the whole must wait.
        attr_accessor :partial

        # The resources assigned to since the last call.
        def drain
          @pending.slice!(0, @pending.size).uniq(&:object_id)
        end
      end

      def initialize(*)
        super
        @bunraku_assigned = {}
      end

      def validate_resource
        super unless Assignments.partial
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
