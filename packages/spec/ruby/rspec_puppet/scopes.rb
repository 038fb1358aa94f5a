# frozen_string_literal: true

module RSpec::Puppet
  # How scopes, and what needs one, differ for specs.
  module Scopes
    NEED_A_COMPILE = %w[
      call_function compare describe_mismatch generalized_type has_function is_assignable is_instance legacy_function
      parse_type resolved_type stringify to_rich_data type_of type_parameters
    ].to_set.freeze
    TYPES_BY_CLASS = {
      Array => 'Array', Float => 'Float', Hash => 'Hash', Integer => 'Integer', Numeric => 'Numeric', Regexp => 'Regexp', String => 'String'
    }.freeze

    # For the channel. Under Puppet these are always at hand.
    module OpenedOnDemand
      def ask(question, *)
        Compiler.any_scope if NEED_A_COMPILE.include?(question)
        super
      end
    end

    # `Scope.new(Compiler.new(Node.new(name)))` gives the top scope of an empty catalog.
    module Made
      def new(handle = nil, *)
        handle.is_a?(Puppet::Parser::Compiler) ? Compiler.any_scope : super(handle)
      end
    end

    module IgnoresArguments
      def initialize(*); end
    end

    module Mockable
      def [](name, options = {})
        lookupvar(name, options)
      end

      def call_function(name, arguments, &block)
        return super unless Compiler.lent
        return mocked_fqdn_rand(*arguments) if name.to_s == 'fqdn_rand' && singleton_methods.include?(:lookupvar)

        begin
          super
        rescue Bunraku::ManifestError => e
          # stdlib's old names hand their arguments on.
          refusing = e.message[/\A'((?:stdlib::)?#{Regexp.escape(name.to_s)})' /, 1]
          mismatch = refusing && FunctionObjects.mismatch(refusing, arguments, block)
          raise mismatch ? ArgumentError.new(mismatch) : e
        end
      end

      private

      # Specs choose the node's name by mocking its facts, which Node would not see.
      def mocked_fqdn_rand(limit, seed = nil, ignores_case = false)
        fqdn = self['facts'].dig('networking', 'fqdn')
        digest = Digest::MD5.hexdigest([ignores_case ? fqdn.downcase : fqdn, limit.to_i, seed].join(':'))
        Puppet::Util.deterministic_rand_int(digest.hex, limit.to_i)
      end
    end

    Bunraku::Channel.singleton_class.prepend(OpenedOnDemand)
    Puppet::Parser::Scope.singleton_class.prepend(Made)
    Puppet::Parser::Scope.prepend(Mockable)
    [Puppet::Node, Puppet::Parser::Compiler].each { |made| made.prepend(IgnoresArguments) }
    TYPES_BY_CLASS.each do |ruby_class, name|
      ruby_class.define_singleton_method(:to_rich) { PuppetShim::Rich.new('type', nil, name) }
    end
  end
end
