# frozen_string_literal: true

# What specs expect of puppetlabs_spec_helper's `puppet_spec_helper`.
require 'rspec_puppet/configuration'

module PuppetlabsSpec
  FIXTURE_DIR = File.expand_path('spec/fixtures')

  # Paths that are gone when the run ends.
  module Files
    def self.cleanup
      FileUtils.rm_rf(made.shift) until made.empty?
    end

    def self.made
      @made ||= []
    end

    def tmpdir(name)
      Dir.mktmpdir(name, Bunraku::Spec.setup['scratch']).tap { |folder| Files.made << folder }
    end

    def tmpfilename(name)
      File.join(tmpdir(name), name)
    end

    def make_absolute(path)
      File.expand_path(path)
    end
  end

  module PuppetInternals
    module_function

    def node(*)
      Puppet::Node.new
    end

    def compiler(*)
      Puppet::Parser::Compiler.new
    end

    def scope(*)
      RSpec::Puppet::Compiler.any_scope
    end

    def function_method(name, parts = {})
      (parts[:scope] || scope).method("function_#{name}") if Puppet::Parser::Functions.function(name)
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

# The gem's older releases chose Mocha for specs that had not chosen.
wants_mocha = RSpec.configuration.instance_variable_get(:@mock_framework).nil? &&
              Dir.glob('spec/{classes,defines,functions,unit}/**/*.rb').any? { |file| File.binread(file).match?(/\.(?:stubs|expects)\(/n) }

RSpec.configure do |config|
  config.mock_with :mocha if wants_mocha && Gem::Specification.find_all_by_name('mocha').any?
  config.extend PuppetlabsSpec::Files
  config.include PuppetlabsSpec::Fixtures
  config.extend PuppetlabsSpec::Fixtures
  config.before do
    @logs = Bunraku::Spec::Log.messages
    @log_level = Bunraku::Spec::Log.level
  end
  config.after do
    Bunraku::Spec::Log.close_all
    Bunraku::Spec::Log.level = @log_level if @log_level
  end
end
