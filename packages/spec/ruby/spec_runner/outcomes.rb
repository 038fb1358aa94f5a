# frozen_string_literal: true

module Bunraku
  module Spec
    # How the examples of a group ended in a helper, as data that the lead can report as its own.
    class Outcomes
      Outcome = Struct.new(:descriptions, :seconds, :failure, :pending_message, :pending_failure)
      Failure = Struct.new(:class_name, :message, :backtrace) do
        def self.of(error)
          error && new(error.class.name, String.new(error.message.to_s), error.backtrace)
        end

        def to_exception
          name = class_name
          Class.new(StandardError) { define_singleton_method(:name) { name } }.new(message).tap { |error| error.set_backtrace(backtrace) }
        end
      end

      def self.of(group)
        finished = group.descendant_filtered_examples.select { |example| example.execution_result.status }
        new(finished.to_h { |example| [example.id, outcome_of(example)] })
      end

      def self.outcome_of(example)
        result = example.execution_result
        Outcome.new(example.metadata.slice(:description, :full_description), result.run_time, Failure.of(example.exception),
                    result.pending_message&.to_s, Failure.of(result.pending_exception))
      end

      def initialize(by_id)
        @by_id = by_id
        @coverage = RSpec::Puppet::Coverage.instance if defined?(RSpec::Puppet::Coverage)
      end

      def cover?(group)
        group.descendant_filtered_examples.all? { |example| @by_id.key?(example.id) }
      end

      # True if none failed.
      def report(group, reporter)
        RSpec::Puppet::Coverage.instance.merge(@coverage) if @coverage
        report_group(group, reporter)
      end

      private

      def report_group(group, reporter)
        return if RSpec.world.wants_to_quit

        reporter.example_group_started(group)
        own = group.ordering_strategy.order(group.filtered_examples).map { |example| report_example(example, reporter) }
        nested = group.ordering_strategy.order(group.children).map { |child| report_group(child, reporter) }
        reporter.example_group_finished(group)
        (own + nested).all?
      end

      def report_example(example, reporter)
        return if RSpec.world.wants_to_quit

        outcome = @by_id.fetch(example.id)
        result = example.execution_result
        example.metadata.update(outcome.descriptions)
        example.__send__(:start, reporter)
        result.started_at -= outcome.seconds
        result.pending_message = outcome.pending_message
        result.pending_exception = outcome.pending_failure&.to_exception
        example.instance_variable_set(:@exception, outcome.failure&.to_exception)
        example.__send__(:finish, reporter).tap { |passed| RSpec.world.wants_to_quit = true if !passed && reporter.fail_fast_limit_met? }
      end
    end
  end
end
