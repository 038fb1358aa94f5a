# frozen_string_literal: true

module Puppet
  module Parser
    # A view of one of the compile's scopes. Node sends copies of variables; this keeps each copy for the length
    # of a call, so that nested templates share it, and reports the ones that were changed in place.
    class Scope < PuppetShim::StandIn
      include PuppetShim::Logging

      BUILT_IN = %w[facts trusted server_facts].freeze
      Source = Struct.new(:name, :type, :module_name)
      Default = Struct.new(:name, :value)

      # Nil stands for the top scope.
      attr_reader :handle
      attr_accessor :foreseen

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
        @foreseen&.assign(name) ? PuppetShim::Node.notify('assign', @handle, name, value) : ask('assign', name, value)
        @all = nil
        (@fingerprints ||= {})[name] = value.hash
        @variables[name] = value
      end
      alias []= setvar

      def to_hash(recursive = true)
        raise PuppetShim::Unsupported, 'Scope#to_hash(false)' unless recursive

        @all ||= @foreseen&.all_variables || PuppetShim::Compile.complete_variables(*ask('all_variables'))
        @all.dup.tap { |all| @variables.each { |name, value| all[name] = value if all.key?(name) } }
      end

      def with_local_scope(variables)
        outer = [@handle, @variables, @fingerprints, @all, @foreseen]
        @handle = ask('with_variables', variables)
        @variables = @variables.merge(variables)
        @fingerprints = @all = nil
        yield
      ensure
        @handle, @variables, @fingerprints, @all, @foreseen = outer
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
          report_changes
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

      def method_missing(method, *arguments)
        name = method.to_s.delete_prefix('function_')
        method.start_with?('function_') && Functions.function(name) ? __send__(method, *arguments) : super
      end

      # The rest is the shim's own.

      # The copy that Ruby already has of a variable, or else `value`.
      def adopt(name, value)
        @variables.fetch(name) { name == 'facts' ? value : @variables[name] = value }
      end

      # Notes the present content of every variable here, before code that may change one in place.
      def expect_changes
        @fingerprints ||= {}
        @variables.each { |name, value| @fingerprints[name] ||= value.hash }
      end

      def report_changes
        @fingerprints&.each do |name, before|
          now = @variables[name].hash
          next if now == before

          @fingerprints[name] = now
          PuppetShim::Node.notify('replace', @handle, name, @variables[name])
        end
      end

      private

      def ask(operation, *arguments)
        PuppetShim::Node.ask(operation, @handle, *arguments)
      end

      def fetch_variable(name)
        @variables.fetch(name) do
          found = ask('variable', name) or return yield
          value = found.first
          next value if value.equal?(PuppetShim::Compile.facts) && value

          (@fingerprints ||= {})[name] = value.hash
          @variables[name] = value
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
