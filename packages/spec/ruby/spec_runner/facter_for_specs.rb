# frozen_string_literal: true

require "#{Bunraku::Channel::OWN_FOLDER}/facter/api.rb"
require "#{Bunraku::Channel::OWN_FOLDER}/facter/this_machine.rb"

module Bunraku
  module Spec
    # Facter has the example's facts if it describes a node, and else this machine's. Modules' facts are loaded when
    # they are asked for, and again after `clear`.
    module FacterForSpecs
      def describe_node(facts)
        return if facts.equal?(@node_facts)

        @node_facts = facts
        @node_core = nil
        clear
      end

      def fact(query)
        name = query.to_s.downcase[/[^.]*/]
        unless @facts.key?(name) || @node_facts&.key?(name)
          load_files(fact_files.select { |file| file.end_with?("/#{name}.rb") })
          loadfacts unless @facts.key?(name) || core.key?(name) || Facter::LEGACY_NAMES.key?(name)
        end
        super
      end

      def [](query)
        fact(query)
      end

      def loadfacts
        load_files(fact_files)
      end

      def list
        loadfacts
        super
      end

      def clear
        @loaded_files = []
        super
      end

      def reset
        clear
      end

      def clear_messages
        @warned.clear
      end

      def version
        Spec.setup['facterVersion']
      end

      private

      def core
        return @node_core ||= (@basics ||= Facter::ThisMachine.facts).merge(@node_facts) if @node_facts

        @machine_facts ||= Node.ask('machine_facts')
      end

      def fact_files
        @fact_files ||= PuppetShim::ModuleFiles.folders.flat_map do |folder|
          Dir.glob('facter/*.rb', base: folder).sort.map { |file| "#{folder}/#{file}" }
        end
      end

      def load_files(files)
        files.each do |file|
          next if @loaded_files.include?(file)

          @loaded_files << file
          load file
        rescue StandardError, ScriptError => e
          warn("Could not load #{file}: #{e.message}")
        end
      end
    end
  end
end

Facter.singleton_class.prepend(Bunraku::Spec::FacterForSpecs)
Facter.start({})
Facter.clear
