# frozen_string_literal: true

require 'puppet_shim/providers/confines'

module Bunraku
  module Spec
    # While an example describes a node, types and providers take this machine for that one.
    module Pretence
      # Its programs and files are taken to be there.
      module Confines
        private

        def confine_holds?(kind, wanted)
          return true if Pretence.facts && %i[command exists].include?(kind.to_sym)

          kind == :command ? wanted.all? { |program| program && Puppet::Confine::Exists.which(program.to_s) } : super
        end
      end

      # Specs also mock `windows?`.
      module Paths
        def absolute_path?(path, platform = nil)
          super(path, platform || (:windows if Puppet::Util::Platform.windows?))
        end
      end

      class << self
        attr_reader :facts

        # JSON, or nil for this machine.
        def facts=(facts)
          Facter.describe_node(@facts = facts)
          return if facts.nil? || facts == @chosen_for

          @chosen_for = facts
          Puppet::Type.eachtype { |type| type.defaultprovider = nil }
        end

        def windows?
          !!@facts && Facter.described('operatingsystem', 'osfamily', 'os.name', 'os.family').to_s.casecmp?('windows')
        end
      end
    end
  end
end

module Puppet
  class Confine < PuppetShim::StandIn
    # Specs mock it, so that a provider's programs are found.
    class Exists < Confine
      def self.which(program)
        Util.which(program)
      end
    end
  end
end

pretence = Bunraku::Spec::Pretence
PuppetShim::Confines.prepend(pretence::Confines)
[Puppet::Util, Puppet::Util.singleton_class].each { |owner| owner.prepend(pretence::Paths) }
Puppet::Util::Platform.define_singleton_method(:windows?) { pretence.windows? }
Puppet.features.define_singleton_method(:microsoft_windows?) { pretence.windows? }
Puppet.features.define_singleton_method(:posix?) { !pretence.windows? }
