# frozen_string_literal: true

require 'rspec_puppet/function_objects'
require 'rspec_puppet/stubs'

module RSpec::Puppet
  # Asks Node for catalogs, and for a scope in which to call functions. A request is plain data: `rspec/request.ts` reads it.
  module Compiler
    Node = Bunraku::Channel

    # While a scope is lent, functions find that very object, with its mocks, and no result is reused.
    module LentScope
      def global_scope
        Compiler.lent || super
      end

      def call(handle)
        Compiler.lending? ? [super.first, false] : super
      end
    end
    PuppetShim::Compile.singleton_class.prepend(LentScope)

    class << self
      attr_reader :lent

      def catalog(request)
        return_scope
        request = prepared(request)
        Support.cache.get(request) do
          catalog = Catalog.new(request, *result_of(compiling { Node.ask('compile', request) }))
          catalog.resolve_deferred { scope(request.merge('code' => '')) }
          return_scope
          catalog
        end
      end

      # The top scope of a compile that stays open until the example ends. It waits in a fiber meanwhile.
      def scope(request)
        return_scope
        lend(prepared(request))
      end

      # For a spec of Ruby that makes a scope of its own, or needs a data type. It describes no node.
      def any_scope
        return if compiling?
        return @lent if @lent

        # It could not be asked for while the scope is out.
        Facter.machine_facts unless Bunraku::Spec::Pretence.facts
        lend(with_modules(Object.new.extend(Support).__send__(:compile_request, '')))
      end

      def lending?
        @waiting&.alive?
      end

      def compiling?
        @is_compiling
      end

      # Node may call back for templates and functions meanwhile.
      def compiling
        outer = @is_compiling
        @is_compiling = true
        yield
      ensure
        @is_compiling = outer
      end

      # Raises what Puppet's own call of a function would have.
      def calling
        yield
      rescue Bunraku::ManifestError
        class_name, message = Node.ask('function_error')
        raise class_name ? Object.const_get(class_name).new(FunctionObjects.reworded(message)) : Bunraku::Spec.last_raised
      end

      def end_example
        return_scope
        FunctionObjects.forget_mockable
        Puppet.settings.clear
        Bunraku::Spec::Pretence.facts = nil
        Bunraku::Spec::Log.clear
      end

      private

      def lend(request)
        @waiting = Fiber.new { Node.ask('lend_scope', request) }
        answer = compiling { @waiting.resume }
        return result_of(answer) unless lending?

        source = answer.source
        answer.define_singleton_method(:source) { source }
        @lent = answer
      end

      def return_scope
        @lent = nil
        @waiting.resume if lending?
      end

      def prepared(request)
        Bunraku::Spec::Pretence.facts = request['facts']
        with_modules(request)
      end

      def with_modules(request)
        Bunraku::Spec.use_modules(@modulepath = request['modulepath']) unless @modulepath == request['modulepath']
        Stubs.add_to(request)
      end

      def result_of(answer)
        logs, (class_name, message, details), *result = answer
        logs.each { |entry| Bunraku::Spec::Log.write(*entry) }
        return result unless class_name

        error = Object.const_get(class_name).allocate
        Exception.instance_method(:initialize).bind(error).call(FunctionObjects.reworded(message))
        error.define_singleton_method(:details) { details }
        raise error
      end
    end
  end
end
