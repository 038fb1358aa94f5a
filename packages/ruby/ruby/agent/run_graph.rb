# frozen_string_literal: true

module Bunraku
  module Agent
    # The run's relationships, automatic ones included. Node has settled the order, so they can only be read.
    class RunGraph < PuppetShim::StandIn
      def initialize(catalog)
        @catalog = catalog
      end

      { dependencies: false, dependents: true }.each do |side, after|
        define_method(side) { |resource| neighbours(resource, after, true) }
        define_method("direct_#{side}_of") { |resource| neighbours(resource, after, false) }
      end

      def edge?(source, target)
        direct_dependents_of(source).include?(target)
      end

      private

      def neighbours(resource, after, any_distance)
        refs = Channel.ask('neighbours', resource.ref, after, any_distance)
        raise PuppetShim::Unsupported, "The catalog's relationship_graph before resources are applied" unless refs

        refs.filter_map { |ref| @catalog.resource(ref) }
      end
    end
  end
end
