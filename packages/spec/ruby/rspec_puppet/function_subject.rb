# frozen_string_literal: true

module RSpec::Puppet
  # The subject of a function's spec.
  class FunctionSubject
    # Nil if there is none.
    def self.find(name, scope)
      new(name.to_s, scope) if Bunraku::Channel.ask('has_function', name.to_s)
    end

    attr_reader :func_name

    def initialize(name, scope)
      @func_name = name
      @scope = scope
    end

    def execute(*arguments, &block)
      Compiler.calling do
        next @scope.call_function(func_name, arguments, &block) unless legacy?

        # Straight on the scope, so that its mocks are met.
        @scope.__send__("function_#{func_name}", arguments.map { |value| @scope.undef_as('', value) })
      end
    end

    def call(*arguments)
      legacy? && arguments.first.is_a?(Array) ? execute(*arguments.first) : execute(*arguments.drop(1))
    end

    def func
      FunctionObjects.mockable(func_name)
    end

    private

    def legacy?
      has_file = ->(folder) { PuppetShim::ModuleFiles.folders.any? { |lib| Dir.glob("#{folder}/#{func_name}.rb", base: lib).any? } }
      has_file.call('puppet/parser/functions') && !has_file.call('puppet/functions')
    end
  end
end
