# frozen_string_literal: true

module RSpec::Puppet
  # Which of the module's resources some example has looked at.
  class Coverage
    class << self
      def instance
        @instance ||= new
      end

      %i[add_filter add_filter_regex add_from_catalog cover! filters report! results].each do |name|
        define_method(name) { |*arguments| instance.public_send(name, *arguments) }
      end
    end

    attr_reader :filters, :patterns, :seen, :touched

    def initialize
      @filters = %w[Stage[main] Class[Settings] Class[Main] Node[default]]
      @patterns = Set.new
      @seen = Set.new
      @touched = Set.new
    end

    def add_filter(type, title)
      reference = Puppet::Resource.new(type, title.to_s).ref
      filters << reference unless filters.include?(reference)
    end

    def add_filter_regex(type, pattern)
      raise ArgumentError, 'add_filter_regex takes a Regexp' unless pattern.is_a?(Regexp)

      patterns << [Puppet::Resource.capitalize(type), pattern]
    end

    # Without a module's name, every resource counts.
    def add_from_catalog(catalog, module_name)
      return unless catalog.counted_for.add?(module_name)

      catalog.resources.each { |resource| seen << resource.ref if module_name.nil? || belongs?(resource, module_name) }
    end

    def cover!(resource)
      touched << resource.to_s
    end

    def merge(other)
      @filters |= other.filters
      %i[patterns seen touched].each { |part| public_send(part).merge(other.public_send(part)) }
    end

    def results
      counted = seen.reject { |reference| filtered?(reference) }.sort
      missed = counted - touched.to_a
      covered = counted.size - missed.size
      percent = format('%5.2f', counted.empty? ? 100 : 100.0 * covered / counted.size)
      lines = ["Total resources:   #{counted.size}", "Touched resources: #{covered}", "Resource coverage: #{percent}%"]
      lines.push('', 'Untouched resources:', *missed.map { |reference| "  #{reference}" }) if missed.any?
      { total: counted.size, touched: covered, untouched: missed.size, coverage: percent, text: lines.join("\n"),
        resources: counted.to_h { |reference| [reference, { touched: touched.include?(reference) }] } }
    end

    def report!(least = nil)
      return if Bunraku::Spec::Lanes.helper?

      least ||= 0
      raise ArgumentError, "The coverage wanted must be from 0 to 100, not #{least.inspect}" unless (0..100).cover?(least)

      report = results
      group = RSpec.describe('Code coverage')
      group.example("must cover at least #{least}% of resources") { expect(report[:coverage].to_f).to be >= least }
      RSpec.world.non_example_failure = true if group.run(RSpec.configuration.reporter) == false
      puts "\n\nCoverage Report:\n\n#{report[:text]}"
    end

    private

    def belongs?(resource, module_name)
      return false if resource.type == 'Class' && resource.title.downcase[/[^:]*/] != module_name

      resource.file.nil? || resource.file.include?("/#{module_name}/manifests/")
    end

    def filtered?(reference)
      type, title = Puppet::Resource.type_and_title(reference, nil)
      filters.include?(reference) || patterns.any? { |its_type, pattern| its_type == type && pattern.match?(title) }
    end
  end
end
