# frozen_string_literal: true

module Puppet
  module Parser
    # A view of one of the compile's scopes. Node sends copies of variables; this keeps each copy for the length
    # of a call, so that nested templates share it.
    class Scope < PuppetShim::StandIn
      include PuppetShim::Logging

      BUILT_IN = %w[facts trusted server_facts].freeze
      LEGACY_METHOD = /\A(real_)?function_(.+)/.freeze
      OWN_VARIABLES = %i[@handle @variables @all @by_key].freeze
      Source = Struct.new(:name, :type, :module_name)
      Default = Struct.new(:name, :value)

      # What a template that only looks up single keys gets for `to_hash`, so that the facts need not cross.
      class VariablesByKey
        def initialize(scope, local)
          @scope = scope
          @local = local
        end

        def [](name)
          return @scope.adopt(name, @local[name]) if @local.key?(name)

          @scope[name] if name.is_a?(String) && name.match?(/\A(?!\d+\z)(?!.*::)/) && @scope.include?(name)
        end

        def key?(name)
          !self[name].nil?
        end
        alias has_key? key?
        alias include? key?
      end

      def initialize(handle)
        @handle = handle
        @variables = {}
      end

      def lookupvar(name, _options = nil)
        raise ParseError, "Scope variable name #{name.inspect} is a #{name.class}, not a string" unless name.is_a?(String)

        fetch_variable(name) { undefined_variable(name) }
      end
      alias [] lookupvar

      def include?(name)
        !fetch_variable(name) { nil }.nil?
      end

      def exist?(name)
        fetch_variable(name) { return BUILT_IN.include?(name) }
        true
      end

      def setvar(name, value, _options = nil)
        ask('assign', name, value)
        @all = nil
        @variables[name] = lend(name, value)
      end
      alias []= setvar

      def to_hash(recursive = true)
        raise PuppetShim::Unsupported, 'Scope#to_hash(false)' unless recursive

        running = PuppetShim::Code.running
        return @by_key ||= VariablesByKey.new(self, ask('local_variables')) if running.respond_to?(:by_key) && running.by_key

        @all ||= ask('all_variables').inject(:merge).tap(&:compact!)
        @all.to_h { |name, value| [name, adopt(name, value)] }
      end

      def with_local_scope(variables)
        outer = [@handle, @variables, @all, @by_key]
        @handle = ask('with_variables', variables)
        @variables = @variables.merge(variables)
        @all = @by_key = nil
        yield
      ensure
        @handle, @variables, @all, @by_key = outer
      end

      def with_global_scope
        yield find_global_scope
      end

      def find_global_scope
        PuppetShim::Compile.global_scope
      end

      def call_function(name, arguments, &block)
        arguments = [*arguments]
        case name.to_s
        when 'template' then arguments.map { |file| PuppetShim::Template.render_file(self, file) }.join
        when 'inline_template' then arguments.map { |text| PuppetShim::Template.render_text(self, text) }.join
        when Functions.method(:stowaway?) then __send__("function_#{name}", arguments.map { |value| undef_as('', value) })
        else
          PuppetShim::Compile.current.changes.report
          Puppet.settings.refuse_lasting_change
          ask('call_function', name.to_s, arguments, block)
        end
      end

      def resource
        Puppet::Parser::Resource.declared(ask('own_resource'))
      end

      def source
        name, type, module_name = ask('source')
        Source.new(name, type.to_sym, module_name)
      end

      def findresource(type, title = nil)
        catalog.resource(type, title)
      end

      def lookupdefaults(type)
        ask('defaults', type.to_s).to_h { |name, value| [name.to_sym, Default.new(name.to_sym, value)] }
      end

      def tags
        resource.tags
      end

      def compiler
        Compiler::CURRENT
      end

      def catalog
        compiler.catalog
      end

      def environment
        compiler.environment
      end

      def undef_as(replacement, value)
        value.nil? || value == :undef ? replacement : value
      end

      def to_s
        "Scope(#{resource})"
      end

      def inspect
        '#<Puppet::Parser::Scope>'
      end

      def to_rich
        PuppetShim::Rich.new('object', PuppetShim::Compile.objects.push(self).size - 1, inspect)
      end

      # Which legacy functions there are depends on the environment, so none is a method.
      def method_missing(method, *arguments)
        prefix, name = method.to_s.match(LEGACY_METHOD)&.captures
        function = name && Functions.find(name) or return super
        unless arguments.first.is_a?(Array)
          raise ArgumentError, "function_#{name} takes its arguments as one array, as in function_#{name}([1])"
        end

        result = function.call(self, arguments.first)
        prefix ? result : Functions.without_undef(result)
      end

      def respond_to_missing?(method, *)
        name = method[LEGACY_METHOD, 2]
        !name.nil? && !Functions.find(name).nil?
      end

      # The rest is the shim's own.

      # Nil stands for the top scope, and 0 for that of the call in progress, whose questions are then alike each time.
      def handle
        @handle && @handle == PuppetShim::Compile.current.handle ? 0 : @handle
      end

      # The copy that Ruby already has of a variable, or else `value`.
      def adopt(name, value)
        @variables.fetch(name) { @variables[name] = lend(name, value) }
      end

      private

      def lend(name, value)
        PuppetShim::Compile.current.changes.lend(self, name, value)
      end

      def ask(operation, *arguments)
        PuppetShim::Node.ask(operation, handle, *arguments)
      end

      def fetch_variable(name)
        @variables.fetch(name) do
          found = ask('variable', name) or return yield
          adopt(name, found.first)
        end
      end

      # Callers such as stdlib's getvar catch the throw, to ask without a warning.
      def undefined_variable(name)
        return if BUILT_IN.include?(name) || name.match?(/\A\d+\z/)

        throw :undefined_variable
      rescue UncaughtThrowError
        message = "Undefined variable '#{name}'"
        raise ArgumentError, message if Puppet[:strict] == :error

        Puppet.warn_once('undefined_variables', name, message) if Puppet[:strict] == :warning
      end

      def log_source
        to_s
      end
    end
  end
end
