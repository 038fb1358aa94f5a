# frozen_string_literal: true

require "#{Bunraku::Channel::OWN_FOLDER}/facter/api.rb"
require "#{Bunraku::Channel::OWN_FOLDER}/facter/this_machine.rb"

module Bunraku
  module Spec
    # Facter has the example's facts if it describes a node, and else this machine's. Modules' facts are loaded when
    # they are asked for, and again after `clear`.
    module FacterForSpecs
      # The facts are JSON, and are read if they are needed.
      def describe_node(facts)
        return if facts == @node_json

        @node_json = facts
        clear
      end

      # The first of these facts that has a value. A node has only those that its example gave.
      def described(*queries)
        queries.each do |query|
          found = @node_json ? query.split('.').reduce(node_facts) { |whole, key| part_of(whole, key) } : value(query)
          return found unless found.nil?
        end
        nil
      end

      # The same object each time, even for a part of a fact, so that it can be mocked.
      def fact(query)
        name = query.to_s.downcase[/[^.]*/]
        unless @facts.key?(name) || (@node_json && node_facts.key?(name))
          load_files(fact_files.select { |file| file.end_with?("/#{name}.rb") })
          loadfacts unless @facts.key?(name) || core.key?(name) || Facter::LEGACY_NAMES.key?(name)
        end
        @facts.key?(query.to_s.downcase) ? super : @parts[query.to_s] ||= super
      end

      def machine_facts
        @machine_facts ||= Node.ask('machine_facts')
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
        @parts = {}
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
        return machine_facts unless @node_json

        facts = node_facts
        @node_core ||= (@basics ||= Facter::ThisMachine.facts).merge(facts)
      end

      def node_facts
        return @node_facts if @read_from == @node_json

        @read_from = @node_json
        @node_core = nil
        @node_facts = JSON.parse(@node_json, max_nesting: false)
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
