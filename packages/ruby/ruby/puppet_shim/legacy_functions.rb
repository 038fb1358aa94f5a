# frozen_string_literal: true

module PuppetShim
  # What `newfunction` defines. Its body runs as a method of the scope, and takes one array.
  class LegacyDefinition
    attr_reader :arity, :returns_value

    def initialize(name, options, &body)
      @name = name
      @arity = options[:arity] || -1
      @returns_value = options[:type] == :rvalue
      @method = Module.new { define_method(:legacy_function, &body) }.instance_method(:legacy_function)
    end

    def call(scope, arguments)
      unless arity.negative? ? arguments.size >= -arity - 1 : arguments.size == arity
        wanted = arity.negative? ? "at least #{-arity - 1}" : arity
        raise ArgumentError, "#{@name}(): Wrong number of arguments given (#{arguments.size} for #{wanted})"
      end

      result = @method.bind(scope).call(arguments)
      result if returns_value
    end

    def definition
      self
    end
  end

  # The file of a function in Puppet 3's API.
  class LegacyFunction < FunctionFile
    def definition
      run { load_once }
    end

    def call(scope, arguments)
      run { with_state(scope) { load_once.call(scope, arguments) } }
    end

    private

    def load_once
      @definition ||= Puppet::Parser::Functions.defined_by(@name) { @bytecode.eval }
      @definition or raise ArgumentError, "#{@file} does not define the function '#{@name}'"
    end

    # A function's instance variables are the scope's, of which each call gets a new view.
    def with_state(scope)
      return yield if @verdict.contained?

      state = Compile.cache([LegacyFunction, Node.ask('scope_identity', scope.handle)])
      state.each { |name, value| scope.instance_variable_set(name, value) unless scope.instance_variable_defined?(name) }
      yield.tap do
        (scope.instance_variables - scope.class::OWN_VARIABLES).each { |name| state[name] = scope.instance_variable_get(name) }
      end
    end
  end
end

module Puppet
  module Parser
    # The function API of Puppet 3.
    module Functions
      extend PuppetShim::NamesMissingParts

      # Puppet's own functions that answer to `function_NAME`.
      CORE = (PuppetShim::LOG_LEVELS.map(&:to_s) + %w[
        contain create_resources digest fail file fqdn_rand generate include inline_template md5 realize require
        scanf sha1 sha256 shellquote sprintf tag tagged template
      ]).freeze
      # Those that exist under that name only to refuse.
      MOVED = %w[
        assert_type binary_file break defined dig each epp filter find_file hiera hiera_array hiera_hash hiera_include
        inline_epp lest lookup map match new next reduce regsubst return reverse_each slice split step strftime then
        type with
      ].freeze

      # What older functions call before they use another.
      module Autoloader
        extend PuppetShim::NamesMissingParts

        def self.load(name, _environment = nil)
          !!Functions.function(name)
        end

        def self.loaded?(name)
          load(name)
        end

        # Every function is loaded when it is first called.
        def self.loadall(_environment = nil); end
      end

      @own = {}
      @stowaways = {}

      class << self
        def newfunction(name, options = {}, &body)
          definition = PuppetShim::LegacyDefinition.new(name, options, &body)
          if name.to_s == @awaited
            @defined = definition
          else
            PuppetShim::Isolation::Patches.patch
            @stowaways[name.to_s] = definition
          end
          { name: "function_#{name}" }
        end

        def function(name, _environment = nil)
          find(name.to_s) ? "function_#{name}" : false
        end

        def rvalue?(name, _environment = nil)
          !!find(name.to_s)&.definition&.returns_value
        end

        def arity(name, _environment = nil)
          find(name.to_s)&.definition&.arity || -1
        end

        def autoloader
          Autoloader
        end

        # The rest is the shim's own.

        def find(name)
          code = PuppetShim::Compile.remembered('legacy_function', name)
          code ? PuppetShim::Code.fetch(code).tap(&:definition) : @stowaways[name] || own(name)
        end

        # What the block's file defines under `name`.
        def defined_by(name)
          outer = [@awaited, @defined]
          @awaited = name
          @defined = nil
          yield
          @defined
        ensure
          @awaited, @defined = outer
        end

        # One that another function's file defines in passing, where Node cannot find it.
        def stowaway?(name)
          @stowaways.key?(name) && !PuppetShim::Node.ask('has_function', name)
        end

        def without_undef(value)
          case value
          when :undef then nil
          when Array then value.map { |item| without_undef(item) }
          when Hash then value.to_h { |key, item| [without_undef(key), without_undef(item)] }
          else value
          end
        end

        private

        def own(name)
          @own[name] ||=
            if name == 'versioncmp' # Templates ask this often enough to save the round trip.
              PuppetShim::LegacyDefinition.new(name, type: :rvalue, arity: 2) { |versions| Util::Package.versioncmp(*versions) }
            elsif CORE.include?(name)
              PuppetShim::LegacyDefinition.new(name, type: :rvalue) { |arguments| call_function(name, arguments) }
            elsif MOVED.include?(name)
              PuppetShim::LegacyDefinition.new(name, {}) do |_|
                raise ParseError, "'#{name}' can only be called with call_function('#{name}', [...])"
              end
            end
        end
      end
    end
  end
end
