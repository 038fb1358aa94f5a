# frozen_string_literal: true

require 'spec_runner/lanes'

module Bunraku
  module Spec
    # RSpec's own runner, as the lead or as one of its helpers.
    class Runner < RSpec::Core::Runner
      # Gives the exit status, and the spec files that compile anything.
      def self.run(arguments)
        # Every lane must draw the same order, and the same values as its specs load.
        srand(Spec.setup['seed'])
        options = RSpec::Core::ConfigurationOptions.new(arguments)
        options.options.delete(:formatters) if Lanes.helper?
        disable_autorun!
        status = new(options).run($stderr, Lanes.helper? ? StringIO.new : $stdout)
        [status, RSpec.world.example_groups.select { |group| Lanes.compiles?(group) }.map(&:file_path).uniq]
      rescue SystemExit => e
        [e.status, []]
      end

      def setup(*)
        configuration.backtrace_exclusion_patterns << Regexp.union(File.dirname(__dir__), Channel::OWN_FOLDER)
        super
      end

      def run_specs(groups)
        return Lanes.help(groups) if Lanes.helper?

        Lanes.lead(groups)
        super
      ensure
        # Node ends this process without notice.
        configuration.formatters.each { |formatter| formatter.output.flush if formatter.respond_to?(:output) && !formatter.output.closed? }
        $stdout.flush
      end

      private

      def persist_example_statuses
        super unless Lanes.helper?
      end
    end
  end
end
