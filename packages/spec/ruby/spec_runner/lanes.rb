# frozen_string_literal: true

require 'spec_runner/outcomes'

module Bunraku
  module Spec
    # Shares the examples among processes that have all loaded the same specs. The lead works from the first group and
    # has the formatters; helpers work from the last and leave their outcomes for the lead to report when it gets there.
    #
    # A share has a file, which is locked while it runs. The lead itself runs whatever a helper did not finish.
    module Lanes
      EXAMPLES_IN_A_SHARE = 20
      CLAIMED = '!'

      # For RSpec's example groups.
      module Shared
        def run(reporter = RSpec::Core::NullReporter)
          file = Lanes.files[self] or return super
          File.open(file, File::RDWR | File::CREAT, binmode: true) do |share|
            Lanes.helper? ? Lanes.run_for_lead(self, share) { super } : Lanes.report_or_run(self, share, reporter) { super }
          end
        end

        # Those of a group that has been split are the lead's.
        def run_examples(reporter)
          Lanes.helper? && Lanes.split?(self) ? true : super
        end
      end

      class << self
        attr_reader :files

        def helper?
          Spec.setup['isHelper']
        end

        def compiles?(group)
          defined?(RSpec::Puppet::Support) && group.descendants.any? { |part| part.include?(RSpec::Puppet::Support) }
        end

        # Specs of Ruby often lean on what an earlier example left, so their files stay whole.
        def split?(group)
          !@files.key?(group) && group.parent_groups.none? { |parent| @files.key?(parent) }
        end

        def lead(groups)
          divide(groups) if Node.ask('start_helpers', RSpec.world.example_count(groups))
        end

        def help(groups)
          divide(groups)
          groups.flat_map(&:descendants).select { |group| split?(group) }.each { |group| group.children.reverse! }
          RSpec.configuration.with_suite_hooks { groups.reverse_each { |group| group.run(RSpec::Core::NullReporter) } }
          0
        end

        def run_for_lead(group, share)
          return true unless share.flock(File::LOCK_EX | File::LOCK_NB) && share.size.zero?

          share.syswrite(CLAIMED)
          yield.tap { share.syswrite(Marshal.dump(Outcomes.of(group))) }
        end

        def report_or_run(group, share, reporter)
          share.flock(File::LOCK_EX)
          recorded = share.read.delete_prefix(CLAIMED)
          share.syswrite(CLAIMED)
          outcomes = Marshal.load(recorded) unless recorded.empty?
          outcomes&.cover?(group) ? outcomes.report(group, reporter) : yield
        end

        private

        def divide(groups)
          shares = groups.flat_map { |group| shares_of(group) }.sort_by(&:id)
          @files = shares.each_with_index.to_h { |group, index| [group, "#{Spec.setup['scratch']}/share-#{index}"] }
          RSpec::Core::ExampleGroup.singleton_class.prepend(Shared)
        end

        def shares_of(group)
          is_large = group.descendant_filtered_examples.size > EXAMPLES_IN_A_SHARE
          return [group] unless is_large && compiles?(group) && group.children.any?

          group.children.flat_map { |child| shares_of(child) }
        end
      end
    end
  end
end
