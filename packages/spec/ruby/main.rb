# frozen_string_literal: true

# Runs specs, and in the same process the Ruby of the catalogs that they ask for, so that mocks reach it.
$LOAD_PATH.unshift(__dir__)
# Otherwise `warn` says nothing.
$VERBOSE = false
# Until the specs are loaded, nearly all that is made is kept.
GC.disable
require 'bunraku/channel'
require 'puppet_shim/operations'

%w[log stand_in pretence facter_for_specs replaced_gems].each { |part| require "spec_runner/#{part}" }
require 'core_types/completion'

module Bunraku
  # What Node may ask, besides what a compiler asks.
  module Spec
    Node = Channel

    autoload :FactSets, 'spec_runner/fact_sets'

    # The gem is named in the message.
    class MissingGem < LoadError; end

    class << self
      # Node's description of this run.
      attr_reader :setup
      # What a function or template raised last, which Node knows only by its text.
      attr_accessor :last_raised

      def run_specs(setup, arguments)
        start(setup)
        begin
          require 'rspec/core'
        rescue LoadError
          raise MissingGem, 'rspec'
        end
        require 'spec_runner/runner'
        Runner.run(arguments)
      end

      def supported_systems(setup, supported)
        start(setup)
        FactSets.of(supported)
      end

      # So that `at_exit` blocks run, such as SimpleCov's.
      def finish
        Channel.finish
      end

      def use_modules(modulepath)
        libraries = modulepath.flat_map { |folder| Dir.glob('*/lib', base: folder).sort.map { |lib| File.join(folder, lib) } }
        known = PuppetShim::ModuleFiles.folders
        PuppetShim::ModuleFiles.folders = (known + libraries).uniq { |folder| File.realpath(folder) }
        $LOAD_PATH.uniq!
      end

      private

      def start(setup)
        @setup = setup
        PuppetShim::ModuleFiles.folders = Dir.glob(File.expand_path('lib'))
        use_modules([File.expand_path('spec/fixtures/modules')])
      end
    end
  end
end

PuppetShim.compiling = false
PuppetShim::Compile.start
Bunraku::Channel.serve do |operation, *arguments|
  (%w[run_specs supported_systems finish].include?(operation) ? Bunraku::Spec : PuppetShim::Operations).public_send(operation, *arguments)
rescue Exception => e
  raise Bunraku::Spec.last_raised = e
end
