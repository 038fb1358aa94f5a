# frozen_string_literal: true

module RSpec::Puppet
  # The subject of a function's spec.
  class FunctionSubject
    # Node finds the function and checks its arguments. If it is in Ruby, it is then given the example's own objects,
    # and not Node's copies of them, so that mocks are met; its result comes back the same way.
    Call = Struct.new(:name, :arguments, :block, :result)

    module Modern
      def call(_scope, signature, copies)
        call = FunctionSubject.take_call(@name) or return super
        # A Ruby class stands for a data type.
        arguments = copies.zip(call.arguments).map { |copy, given| given.is_a?(Class) ? copy : given }
        call.result = [super(Compiler.lent, signature, arguments, &call.block)]
        call.result.first
      end
    end

    # These get undef in their own way, and may change their arguments.
    module Legacy
      def call(_scope, arguments)
        call = FunctionSubject.take_call(@name) or return super
        call.result = [super(Compiler.lent, arguments.zip(call.arguments).map { |copy, given| given.is_a?(String) ? given.dup : copy })]
        call.result.first
      end
    end
    PuppetShim::ModernFunction.prepend(Modern)
    PuppetShim::LegacyFunction.prepend(Legacy)

    class << self
      attr_writer :awaited

      # Once only, since a function may call itself.
      def take_call(name)
        @awaited.tap { @awaited = nil } if @awaited&.name == name
      end

      # Nil if there is none.
      def find(name, scope)
        new(name.to_s, scope) if Bunraku::Channel.ask('has_function', name.to_s)
      end
    end

    attr_reader :func_name

    def initialize(name, scope)
      @func_name = name
      @scope = scope
    end

    def execute(*arguments, &block)
      call = FunctionSubject.awaited = Call.new(func_name, frozen(arguments), block)
      copy = Compiler.calling { @scope.call_function(func_name, arguments, &block) }
      call.result ? call.result.first : copy
    ensure
      FunctionSubject.awaited = nil
    end

    # Takes an array of arguments, or a scope and then the arguments.
    def call(first = [], *rest)
      execute(*(first.is_a?(Array) ? first : rest))
    end

    def func
      FunctionObjects.mockable(func_name)
    end

    private

    # As a manifest's values may be.
    def frozen(value)
      value.to_a.flatten(1).each { |part| frozen(part) } if value.is_a?(Hash)
      value.each { |item| frozen(item) } if value.is_a?(Array)
      [Array, Hash, String].any? { |kind| value.is_a?(kind) } ? value.freeze : value
    end
  end
end
