# frozen_string_literal: true

module Bunraku
  module Spec
    # The gems that specs require, which would load Puppet. Ours are taken even where those are installed.
    module ReplacedGems
      FILES = {
        %r{\Arspec-puppet-facts(/|\z)} => 'helpers/supported_os',
        %r{\Arspec-puppet(/spec_helper|/cache|/coverage|/matchers|/support|/raw_string|/sensitive)?\z} => 'rspec_puppet/configuration',
        %r{\Apuppetlabs_spec_helper/module_spec_helper\z} => 'helpers/puppetlabs_module',
        %r{\Apuppetlabs_spec_helper/(puppet_spec_helper|puppetlabs_spec_helper|puppetlabs_spec/(files|fixtures|puppet_internals))\z} => 'helpers/puppetlabs',
        /\Arspec-puppet-utils\z/ => 'helpers/utils',
        %r{\Avoxpupuli/test/spec_helper\z} => 'helpers/voxpupuli',
        %r{\Avoxpupuli/test/facts\z} => 'helpers/voxpupuli_facts'
      }.freeze
      FAMILY = %r{\A(?:rspec-puppet|puppetlabs_spec_helper/|voxpupuli/test/)}.freeze

      private

      def require(feature)
        name = feature.to_s.delete_suffix('.rb')
        return super unless FAMILY.match?(name)

        _, file = FILES.find { |pattern, _| pattern.match?(name) }
        file ? super(file) : raise(LoadError, "bunraku test does not provide '#{name}'")
      end
    end
    Object.include(ReplacedGems)
  end
end
