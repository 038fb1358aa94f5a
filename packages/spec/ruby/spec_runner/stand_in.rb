# frozen_string_literal: true

# How the stand-in for Puppet differs in a process that runs specs.
require 'puppet_shim/isolation/vocabulary'
require 'puppet_shim/isolation/examination'
require 'puppet_shim/types/provider_choice'

module PuppetShim
  # As under Puppet, what one example's Ruby leaves behind is seen by the next: mocks depend on it.
  module Isolation
    def self.enter; end

    def self.leave; end

    def self.compiled(*); end

    module Libraries
      def self.rubys_own?(_feature)
        false
      end
    end

    module Patches
      def self.patch; end
    end
  end
end

module Bunraku
  module Spec
    # A spec may set any setting, until its example ends.
    module ChangeableSettings
      def []=(name, value)
        @changed[name.to_sym] = name.to_sym == :strict ? value.to_sym : value
      end

      def changes
        @changed.to_h { |name, value| [name.to_s, value.is_a?(Symbol) ? value.to_s : value] }
      end

      def clear
        @changed.clear
      end

      def refuse_lasting_change; end
    end

    # A catalog needs only the type. A provider that cannot be loaded fails the specs that ask for it.
    module ProvidersOnDemand
      def load_providers
        provider_files.each do |name, file|
          load_provider(name)
        rescue StandardError, ScriptError
          @provider_files_read.delete(file)
        end
        providify unless providers.empty? && provider_files.empty?
      end
    end

    # For `Puppet` itself.
    module PuppetInSpecs
      def warn_once(kind, key, message, *)
        warning(message) if Log.once.add?([kind, key])
      end

      def debugging?
        Log.level == :debug
      end

      def lookup(key)
        %i[global_scope loaders trusted_information].include?(key) ? lookup_in_compile(key) : super
      end
    end
  end
end

Puppet.autoload(:Transaction, 'spec_runner/transaction')
Puppet::Resource::Catalog.define_method(:apply) { |_options = nil| Puppet::Transaction.new(self).evaluate }
Puppet::Settings.prepend(Bunraku::Spec::ChangeableSettings)
Puppet.singleton_class.prepend(Bunraku::Spec::PuppetInSpecs)
PuppetShim::ProviderChoice.prepend(Bunraku::Spec::ProvidersOnDemand)
