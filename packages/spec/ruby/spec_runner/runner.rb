# frozen_string_literal: true

require 'rspec/expectations'
require 'spec_runner/lanes'

module Bunraku
  module Spec
    # A gap or a fault of ours is never the error that a spec expects, however loosely it asks.
    module NoErrorOfOurs
      def matches?(*)
        super.tap { raise @actual_error if [PuppetShim::Unsupported, Unwind].any? { |ours| @actual_error.is_a?(ours) } }
      end
    end
    RSpec::Matchers::BuiltIn::RaiseError.prepend(NoErrorOfOurs)

    # RSpec's own runner, as the lead or as one of its helpers.
    class Runner < RSpec::Core::Runner
      # Gives the exit status, and for each spec file whether it compiles anything.
      def self.run(arguments)
        # Every lane must draw the same order, and the same values as its specs load.
        srand(Spec.setup['seed'])
        options = RSpec::Core::ConfigurationOptions.new(arguments)
        options.options.delete(:formatters) if Lanes.helper?
        disable_autorun!
        status = new(options).run($stderr, Lanes.helper? ? StringIO.new : $stdout)
        [status, RSpec.world.example_groups.map { |group| [group.metadata[:rerun_file_path], !!Lanes.compiles?(group)] }]
      rescue SystemExit => e
        [e.status, []]
      end

      def setup(*)
        configuration.backtrace_exclusion_patterns << Regexp.union(File.dirname(__dir__), Channel::OWN_FOLDER)
        # The lead prints whatever the specs say as they load.
        streams = [$stdout, $stderr]
        $stdout = $stderr = StringIO.new if Lanes.helper?
        super
      ensure
        $stdout, $stderr = streams if Lanes.helper?
      end

      def run_specs(groups)
        GC.enable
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
