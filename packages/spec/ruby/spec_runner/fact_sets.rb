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

            candidates(system, facter).select { |_, facts| suits?(facts, system, entry['operatingsystemrelease'], hardware) }
          end
          found.sort_by(&:first).to_h { |_, facts| [name_of(facts), facts] }.select { |name, _| name.start_with?(only) }
        end

        private

        def files
          @files ||= begin
            found = Gem::Specification.find_all_by_name('facterdb').max_by(&:version) unless ENV['FACTERDB_SKIP_DEFAULTDB']
            raise MissingGem, 'facterdb' if found.nil? && own_files.empty?

            found ? Dir.glob("#{found.gem_dir}/facts/*/*.facts") : []
          end
        end

        def own_files
          ENV.fetch('FACTERDB_SEARCH_PATHS', '').split(':').flat_map { |folder| Dir.glob("#{folder}/**/*.facts") }
        end

        def candidates(system, facter)
          limit = facter && version_of(facter).first(2)
          named = files.select { |file| File.basename(file).start_with?("#{system.delete(' ')}-") }
          newest = named.group_by { |file| File.basename(file) }.values.map do |versions|
            versions.map { |file| [version_of(File.basename(File.dirname(file))), file] }
                    .select { |version, _| limit.nil? || (version <=> limit) <= 0 }.max&.last
          end
          (newest.compact + own_files).map { |file| [file, read(file)] }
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

        def suits?(facts, system, releases, hardware)
          name, full, model = identity(facts)
          models = HARDWARE.select { |pattern, _| pattern.match?(system) }.values
          return false unless name == system && (models.empty? ? hardware : models).any? { |wanted| wanted === model }

          releases.nil? || Array(releases).any? { |release| release?(system, release.to_s, full) }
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
