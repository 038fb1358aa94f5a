# frozen_string_literal: true

module Bunraku
  module Spec
    # The facterdb gem's data. Its files are named `FACTER_VERSION/SYSTEM-RELEASE-HARDWARE.facts`, which is index enough:
    # only the newest file of each name is read, and only for the systems that are asked for.
    module FactSets
      HARDWARE = { /bsd/ => 'amd64', /solaris/ => 'i86pc', /aix/ => /\AIBM,/, /windows/ => /\A(x86_64|x64)\z/ }.freeze

      class << self
        # By names such as `debian-12-x86_64`. `supported` is as in metadata.json.
        def of(supported, hardware: ['x86_64'], facter: nil)
          only = ENV.fetch('SPEC_FACTS_OS', '')
          found = supported.flat_map do |entry|
            system = entry['operatingsystem'].downcase
            next [] unless only.start_with?(system) || system.start_with?(only)

            Array(entry['operatingsystemrelease'] || [nil]).flat_map do |release|
              candidates(system, facter).select { |_, facts| suits?(facts, system, release, hardware) }
            end
          end
          # The rspec-puppet-facts of its time kept the order of facterdb's files, and examples are known by their order.
          found.sort_by!(&:first) if facterdb && facterdb.version < Gem::Version.new('3')
          found.to_h { |_, facts| [name_of(facts), facts] }.select { |name, _| name.start_with?(only) }
        end

        private

        def facterdb
          return @facterdb if defined?(@facterdb)

          @facterdb = (Gem::Specification.find_all_by_name('facterdb').max_by(&:version) unless ENV['FACTERDB_SKIP_DEFAULTDB'])
        end

        # The files of each name.
        def index
          @index ||= begin
            raise MissingGem, 'facterdb' if facterdb.nil? && own_files.empty?

            files = facterdb ? Dir.glob("#{facterdb.gem_dir}/facts/*/*.facts") : []
            files.group_by { |file| File.basename(file) }
          end
        end

        def own_files
          ENV.fetch('FACTERDB_SEARCH_PATHS', '').split(':').flat_map { |folder| Dir.glob("#{folder}/**/*.facts") }
        end

        def candidates(system, facter)
          (@candidates ||= {})[[system, facter]] ||= begin
            named = index.select { |name, _| name.start_with?("#{system.delete(' ')}-") }.values
            (named.map { |files| choose(files, facter) }.compact + own_files).map { |file| [file, read(file)] }
          end
        end

        # Unless a version is asked for, that of our own facts is preferred to later ones.
        def choose(files, facter)
          newest_first = files.map { |file| [version_of(File.basename(File.dirname(file))), file] }.sort.reverse
          limit = version_of(facter || Spec.setup['facterVersion']).first(2)
          (newest_first.find { |version, _| (version <=> limit) <= 0 } || (newest_first.last unless facter))&.last
        end

        def read(file)
          (@read ||= {})[file] ||= JSON.parse(File.read(file))
        end

        def version_of(text)
          text.split('.').map(&:to_i)
        end

        def identity(facts)
          os = facts['os'] || {}
          [
            (os['name'] || facts['operatingsystem']).to_s.downcase,
            (os.dig('release', 'full') || facts['operatingsystemrelease']).to_s,
            os['hardware'] || facts['hardwaremodel']
          ]
        end

        def suits?(facts, system, release, hardware)
          name, full, model = identity(facts)
          models = HARDWARE.select { |pattern, _| pattern.match?(system) }.values
          return false unless name == system && (models.empty? ? hardware : models).any? { |wanted| wanted === model }

          release.nil? || release?(system, release.to_s, full)
        end

        def release?(system, wanted, full)
          case system
          when 'windows' then full == wanted.sub(/\AServer /i, '')
          when 'aix' then full.start_with?(wanted.sub(/\A(\d+)\.(\d+)\z/) { "#{Regexp.last_match(1)}#{Regexp.last_match(2)}00" })
          else full.match?(/\A#{Regexp.escape(wanted.split.first)}(?!\d)/)
          end
        end

        def name_of(facts)
          name, full, model = identity(facts)
          major = name == 'openbsd' ? full : facts.dig('os', 'release', 'major') || facts['operatingsystemmajrelease']
          "#{name}-#{major || full[/[^.]*/]}-#{model}"
        end
      end
    end
  end
end
