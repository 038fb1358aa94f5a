# frozen_string_literal: true

module RSpec::Puppet
  # The subject of a function's spec.
  class FunctionSubject
    # The function under test gets the example's own scope object, so that its mocks are met.
    module OnLentScope
      def call(scope, *)
        scope = Compiler.lent if @name == FunctionSubject.running
        super
      end
    end
    [PuppetShim::ModernFunction, PuppetShim::LegacyFunction].each { |kind| kind.prepend(OnLentScope) }

    class << self
      attr_accessor :running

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
      FunctionSubject.running = func_name
      Compiler.calling { @scope.call_function(func_name, arguments, &block) }
    ensure
      FunctionSubject.running = nil
    end

    # Takes an array of arguments, or a scope and then the arguments.
    def call(first = [], *rest)
      execute(*(first.is_a?(Array) ? first : rest))
    end

    def func
      FunctionObjects.mockable(func_name)
    end
  end
end
