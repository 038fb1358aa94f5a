# frozen_string_literal: true

%w[descriptions evaluation prefetcher].each { |part| require "agent/#{part}" }

module Puppet
  # Applies resources of types in Ruby, as providers' specs do, with the agent's own steps. It has no graph and no report.
  class Transaction < PuppetShim::StandIn
    Status = Struct.new(:resource, :changed, :failed) do
      alias_method :out_of_sync, :changed
      alias_method :changed?, :changed
      alias_method :failed?, :failed
    end

    # One resource's turn.
    class ResourceHarness < PuppetShim::StandIn
      def initialize(_transaction); end

      def evaluate(resource)
        status = Status.new(resource, false, false)
        yield if block_given?
        evaluation = Bunraku::Agent::Evaluation.new(resource)
        while (change = evaluation.next_change)
          raise Puppet::Error, change['failure'] if change['failure']

          status.changed = true
          property = resource.property(change['property'])
          property.notice(evaluation.sync(property.name) || 'changed [redacted] to [redacted]')
        end
        evaluation.flush if status.changed
        status
      rescue StandardError => e
        resource.err("Could not evaluate: #{e.message}")
        status.tap { status.failed = true }
      end
    end

    def initialize(catalog, *)
      @catalog = catalog
    end

    def evaluate
      @catalog.resources.each { |resource| refuse_what_needs_a_graph(resource) }.each(&:finish)
      prefetcher = Bunraku::Agent::Prefetcher.new(@catalog)
      @statuses = @catalog.resources.map { |resource| ResourceHarness.new(self).evaluate(resource) { prefetcher.prefetch(resource) } }
      prefetcher.finish
      self
    end

    # Nil if none did.
    def any_failed?
      @statuses.find(&:failed)
    end

    def changed?
      @statuses.select(&:changed).map(&:resource)
    end

    private

    def refuse_what_needs_a_graph(resource)
      is_plain = resource.is_a?(Type) && !resource.noop? && %i[generate eval_generate].none? { |hook| resource.respond_to?(hook) } &&
                 Bunraku::Agent::Descriptions.relations(resource).empty? && Type.relationship_params.none? { |kind| resource[kind.name] }
      return if is_plain && !PuppetShim::NativeType.core?(resource.type)

      raise PuppetShim::Unsupported, "Applying #{resource} in a spec (it is of a core type, is noop, has relationships or makes resources)"
    end
  end
end
