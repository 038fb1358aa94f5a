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

      def clear
        @changed.clear
      end

      def refuse_lasting_change; end
    end

    # What is logged is kept for the example to look at.
    module Log
      Message = Struct.new(:level, :message, :source) { alias_method :to_s, :message }

      class << self
        attr_accessor :level

        def messages
          @messages ||= []
        end

        def once
          @once ||= Set.new
        end

        def clear
          [messages, once].each(&:clear)
        end

        def newdestination(destination)
          raise PuppetShim::Unsupported, "The log destination #{destination.inspect}" unless destination.to_s == 'console'

          @shown = true
        end

        def close_all
          @shown = false
        end

        def write(level, message, source)
          messages << Message.new(level.to_sym, message.to_s, source)
          warn "#{level.to_s.capitalize}: #{message}" if @shown
        end
      end
      self.level = :notice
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

    # Paths are judged by the system that the example's facts describe.
    module PretendedPlatform
      class << self
        attr_accessor :windows
      end

      def absolute_path?(path, platform = nil)
        super(path, platform || (:windows if PretendedPlatform.windows))
      end
    end

    # For `Puppet` itself.
    module PuppetInSpecs
      def warn_once(kind, key, message, *)
        warning(message) if Log.once.add?([kind, key])
      end

      def lookup(key)
        %i[global_scope loaders trusted_information].include?(key) ? lookup_in_compile(key) : super
      end
    end
  end
end

Puppet::Settings.prepend(Bunraku::Spec::ChangeableSettings)
Puppet.singleton_class.prepend(Bunraku::Spec::PuppetInSpecs)
[Puppet::Util, Puppet::Util.singleton_class].each { |owner| owner.prepend(Bunraku::Spec::PretendedPlatform) }
%i[level level= newdestination close_all].each do |name|
  Puppet::Util::Log.define_singleton_method(name) { |*arguments| Bunraku::Spec::Log.public_send(name, *arguments) }
end
PuppetShim::ProviderChoice.prepend(Bunraku::Spec::ProvidersOnDemand)
PuppetShim::Logging.define_singleton_method(:write) { |*entry| Bunraku::Spec::Log.write(*entry) }
