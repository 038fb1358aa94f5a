# frozen_string_literal: true

require 'facter'
require 'puppet/file_serving/content'
require 'puppet/file_serving/metadata'
require 'set'

module Bunraku
  module Bridge
    # Fits Puppet's library to a run that is not its own: our folders, our facts and our log.
    module Library
      # Answers from the run's facts, so that Facter neither gathers them again nor probes the network.
      # A fact that a provider defines or flushes is resolved by Facter from then on.
      module GivenFacts
        Fact = Struct.new(:name) do
          def value
            Facter.value(name)
          end

          def flush
            Library.live_facts << name
          end
        end

        def value(query)
          name = query.to_s.downcase
          return super if Library.live_facts.include?(name)

          Library.facts.fetch(name) do
            name.split('.').reduce(Library.facts) do |found, key|
              found.is_a?(Array) ? found[key.to_i] : (found[key] if found.is_a?(Hash))
            end
          end
        end

        def fact(name)
          Fact.new(name.to_s.downcase)
        end

        def [](name)
          fact(name) unless value(name).nil?
        end

        def to_hash
          Library.facts
        end

        def add(name, *)
          Library.live_facts << name.to_s.downcase
          super
        end
        ruby2_keywords :add if respond_to?(:ruby2_keywords, true)
      end

      # Node knows where `puppet:` URLs lead, be it a module or the server.
      module GivenFiles
        def find(key, options = {})
          return super unless key.to_s.start_with?('puppet:')

          Channel.ask('fetch', key.to_s)&.then { |copy| super(copy, options) }
        end
      end

      # Node has checked every reference, also those to resources that this library could not mirror.
      module CheckedRelationships
        def validate_relationship; end
      end

      class << self
        attr_reader :facts, :live_facts, :libraries

        def set_up(surroundings)
          vardir, @libraries, @facts = surroundings.values_at('vardir', 'libraries', 'facts')
          @live_facts = Set.new
          Facter.singleton_class.prepend(GivenFacts)
          $LOAD_PATH.concat(libraries)
          # The folders need not exist. Naming them keeps an old puppet.conf and its modules out of the run.
          unused = File.join(vardir, 'bridge')
          Puppet.initialize_settings(['--vardir', vardir, '--confdir', unused, '--codedir', unused, '--libdir', unused])
          Puppet[:certname] = surroundings['node'].downcase
          Puppet[:noop] = @facts['clientnoop'] == true
          Puppet[:show_diff] = surroundings['showDiff']
          Puppet[:environment] = surroundings['environment']
          environment = Puppet::Node::Environment.create(surroundings['environment'].to_sym, [])
          # This is how the augeas type finds modules' lenses.
          environment.define_singleton_method(:each_plugin_directory) { |&block| Library.libraries.each(&block) }
          Puppet.push_context(current_environment: environment, environments: Puppet::Environments::Static.new(environment))
          Puppet.push_context(loaders: Puppet::Pops::Loaders.new(environment, true))
          [Puppet::FileServing::Content, Puppet::FileServing::Metadata].each { |it| it.indirection.extend(GivenFiles) }
          Puppet::Type::RelationshipMetaparam.prepend(CheckedRelationships)
          forward_logs
        end

        def quietly
          @quiet = true
          yield
        ensure
          @quiet = false
        end

        def forward(entry)
          Channel.notify('log', entry.level.to_s, entry.message.to_s.scrub, entry.source.to_s) unless @quiet
        end

        private

        def forward_logs
          Puppet::Util::Log.newdesttype(:bunraku) do
            def handle(entry)
              Library.forward(entry)
            end
          end
          Puppet::Util::Log.level = :info
          Puppet::Util::Log.newdestination(:bunraku)
        end
      end
    end
  end
end
