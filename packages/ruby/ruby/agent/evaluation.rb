# frozen_string_literal: true

module Bunraku
  module Agent
    # One resource's turn. Everything is read first, and each property is compared only when those before it have changed.
    class Evaluation
      def initialize(resource)
        @resource = resource
        @current = resource.retrieve_resource
        @pending = resource.properties
      end

      # Nil when there is no more. A change of `ensure` is trusted to bring the other properties along.
      def next_change
        while (property = @pending.shift)
          is_ensure = property.name == :ensure
          return if !is_ensure && !present?

          change = compare(property) or next
          @pending.clear if is_ensure
          @changes_ensure = is_ensure
          return change
        end
      end

      # Gives the message for the log.
      def sync(name)
        property = @resource.property(name)
        property.sync
        property.change_to_s(@current[name], property.should).to_s.scrub unless property.sensitive
      end

      def flush
        @resource.flush
        nil
      end

      def undo
        require 'agent/undo'
        PuppetShim::Logging.muted { Undo.new(@resource, @current, @changes_ensure).records }
      end

      private

      def present?
        @present = !!@resource.present?(@current.to_hash) if @present.nil?
        @present
      end

      def compare(property)
        current = @current[property.name]
        begin
          return if !property.should || property.safe_insync?(current)
        rescue StandardError => e
          failure = e.message.scrub
        end
        Descriptions.change(property, current).merge('failure' => failure)
      end
    end
  end
end
