# frozen_string_literal: true

require 'rspec_puppet/function_objects'

module RSpec::Puppet
  # Asks Node for catalogs, and for a scope in which to call functions. A request is plain data: `rspec/request.ts` reads it.
  module Compiler
    Node = Bunraku::Channel
    KEPT_CATALOGS = 16
    STUB = <<~RUBY
      Puppet::Parser::Functions.newfunction(%<name>p, type: :rvalue) do |arguments|
        RSpec::Puppet::Compiler.stubs.fetch(%<name>p).call(self, arguments)
      end
    RUBY

    # While a scope is lent, functions find that very object, with its mocks, and no result is reused.
    module LentScope
      def global_scope
        Compiler.lent || super
      end

      def call(handle)
        Compiler.lent ? [super.first, false] : super
      end
    end
    PuppetShim::Compile.singleton_class.prepend(LentScope)

    @catalogs = {}

    class << self
      attr_reader :lent

      def catalog(request)
        return_scope
        request = prepared(request)
        @catalogs.shift if @catalogs.size > KEPT_CATALOGS
        @catalogs[request] ||= begin
          catalog = Catalog.new(request, *result_of(Node.ask('compile', request)))
          catalog.resolve_deferred { scope(request.merge('code' => '')) }
          return_scope
          catalog
        end
      end

      # The top scope of a compile that stays open until the example ends. It waits in a fiber meanwhile.
      def scope(request)
        return_scope
        request = prepared(request)
        fiber = Fiber.new { Node.ask('lend_scope', request) }
        answer = fiber.resume
        return result_of(answer) unless fiber.alive?

        @waiting = fiber
        source = answer.source
        answer.define_singleton_method(:source) { source }
        @lent = answer
      end

      # Raises what Puppet's own call of a function would have.
      def calling
        yield
      rescue Bunraku::ManifestError
        class_name, message = Node.ask('function_error')
        raise class_name ? Object.const_get(class_name).new(FunctionObjects.reworded(message)) : Bunraku::Spec.last_raised
      end

      # The functions that specs have defined with `newfunction`.
      def stubs
        Puppet::Parser::Functions.instance_variable_get(:@stowaways)
      end

      def end_example
        return_scope
        FunctionObjects.forget_mockable
        Puppet.settings.clear
        Facter.describe_node(nil)
        Bunraku::Spec::PretendedPlatform.windows = false
        Bunraku::Spec::Log.clear
      end

      private

      def return_scope
        fiber = @waiting
        @waiting = @lent = nil
        fiber&.resume
      end

      def prepared(request)
        facts = request['facts']
        Facter.describe_node(facts)
        systems = [*facts.values_at('operatingsystem', 'osfamily'), *(facts['os'].values_at('name', 'family') if facts['os'].is_a?(Hash))]
        Bunraku::Spec::PretendedPlatform.windows = systems.compact.first.to_s.casecmp?('windows')
        Bunraku::Spec.use_modules(@modulepath = request['modulepath']) unless @modulepath == request['modulepath']
        stubs.empty? ? request : request.merge('stubs' => folder_of_stubs)
      end

      # The compiler finds functions by their files, so each stub gets one, in a folder for that set of names.
      def folder_of_stubs
        (@folders ||= {})[stubs.keys.sort] ||= Dir.mktmpdir('stubs', Bunraku::Spec.setup['scratch']).tap do |folder|
          functions = FileUtils.mkdir_p("#{folder}/stubs/lib/puppet/parser/functions").first
          stubs.each_key { |name| File.write("#{functions}/#{name}.rb", format(STUB, name: name)) }
        end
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
