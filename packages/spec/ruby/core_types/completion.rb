# frozen_string_literal: true

require 'puppet_shim/types/native_type'

module Bunraku
  module Spec
    autoload :CoreProviders, 'core_types/providers'
    autoload :CoreRules, 'core_types/rules'

    # Gives Puppet's core types their rules and providers as they are loaded.
    module CoreTypes
      def define(name, options = {}, &behaviour)
        super(name, options) do |type|
          class_eval(&behaviour) if behaviour
          extend CoreProviders if CoreProviders::FEATURES.key?(name)
          CoreRules.apply(type)
        end
      end
    end
  end
end

Puppet::Type.metaparamclass(:audit).validate do |names|
  unknown = Array(names).find { |name| name.to_s != 'all' && !resource.class.validattr?(name.to_s) }
  raise ArgumentError, "Cannot audit #{unknown}, which is no attribute of #{resource}" if unknown
end
PuppetShim::NativeType.singleton_class.prepend(Bunraku::Spec::CoreTypes)
