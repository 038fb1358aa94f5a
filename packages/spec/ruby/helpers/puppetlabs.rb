# frozen_string_literal: true

# What specs expect of the puppetlabs_spec_helper gem.
require 'rspec_puppet/configuration'

def param_value(catalog, type, title, name)
  catalog.resource(type, title)[name]
end

def verify_contents(catalog, title, lines)
  expect(param_value(catalog, 'file', title, :content).split("\n") & lines).to match_array(lines.uniq)
end

module PuppetlabsSpec
  FIXTURE_DIR = File.expand_path('spec/fixtures')

  # Paths that are gone when the run ends.
  module Files
    def tmpdir(name)
      Dir.mktmpdir(name, Bunraku::Spec.setup['scratch'])
    end

    def tmpfilename(name)
      File.join(tmpdir(name), name)
    end

    def make_absolute(path)
      File.expand_path(path)
    end
  end

  # `my_` stands for the folder of fixtures that mirrors the path of the spec file.
  module Fixtures
    def fixtures(*parts)
      File.join(FIXTURE_DIR, *parts)
    end

    def my_fixture_dir
      spec = caller_locations.map(&:path).find { |file| file.end_with?('_spec.rb') }
      fixtures(spec[%r{.*spec/(.*)_spec\.rb\z}, 1])
    end

    def my_fixture(name)
      File.join(my_fixture_dir, name).tap { |file| raise "There is no fixture #{file}" unless File.readable?(file) }
    end

    def my_fixture_read(name)
      File.read(my_fixture(name))
    end

    def my_fixtures(pattern = '*', &block)
      files = Dir.glob(File.join(my_fixture_dir, pattern)).sort
      raise "No fixture in #{my_fixture_dir} matches #{pattern}" if files.empty?

      block ? files.each(&block) : files
    end
  end
end

modulepath = ["#{PuppetlabsSpec::FIXTURE_DIR}/modules", *ENV['MODULEPATH']&.split(':')]
$LOAD_PATH.concat(modulepath.flat_map { |folder| Dir.glob("#{folder}/*/spec/lib") })
Puppet.features.add(:root)

RSpec.configure do |config|
  config.include PuppetlabsSpec::Fixtures
  config.extend PuppetlabsSpec::Fixtures
  config.module_path = modulepath.join(':')
  config.strict_variables = ENV['STRICT_VARIABLES'] != 'no'
  config.before { @logs = Bunraku::Spec::Log.messages }
end
