# frozen_string_literal: true

module Puppet
  module Parser
    # The function API of Puppet 3. A function's body is a method of the scope, and takes one array.
    module Functions
      extend PuppetShim::NamesMissingParts

      Definition = Struct.new(:body, :arity, :returns_value)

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

      @definitions = {}
      @looked_up = []

      class << self
        def newfunction(name, options = {}, &body)
          name = name.to_s
          Scope.define_method("real_function_#{name}", &body)
          Scope.define_method("function_#{name}") do |*arguments|
            unless arguments.first.is_a?(Array)
              raise ArgumentError, "function_#{name} takes its arguments as one array, as in function_#{name}([1])"
            end

            Functions.without_undef(Functions.run(name, self, arguments.first))
          end
          @definitions[name] = Definition.new(:"real_function_#{name}", options[:arity] || -1, options[:type] == :rvalue)
          { name: "function_#{name}" }
        end

        def function(name, _environment = nil)
          definition(name.to_s) ? "function_#{name}" : false
        end

        def rvalue?(name, _environment = nil)
          !!definition(name.to_s)&.returns_value
        end

        def arity(name, _environment = nil)
          definition(name.to_s)&.arity || -1
        end

        def autoloader
          Autoloader
        end

        # The rest is the shim's own.

        def run(name, scope, arguments)
          found = definition(name)
          check_arity(name, found.arity, arguments.size)
          result = scope.__send__(found.body, arguments)
          result if found.returns_value
        end

        # One that another function's file defines in passing, where Node cannot find it.
        def stowaway?(name)
          @definitions.key?(name) && !@looked_up.include?(name) && !PuppetShim::Node.ask('has_function', name)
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

        def definition(name)
          @definitions.fetch(name) do
            file = PuppetShim::Node.ask('legacy_function_file', name)
            file ? load(file) : define_core(name)
            @looked_up << name if @definitions.key?(name)
            @definitions.fetch(name) { raise ArgumentError, "#{file} does not define the function '#{name}'" if file }
          end
        end

        def define_core(name)
          if name == 'versioncmp' # Templates ask this often enough to save the round trip.
            newfunction(name, type: :rvalue, arity: 2) { |versions| Util::Package.versioncmp(*versions) }
          elsif CORE.include?(name)
            newfunction(name, type: :rvalue) { |arguments| call_function(name, arguments) }
          elsif MOVED.include?(name)
            newfunction(name) { |_| raise ParseError, "'#{name}' can only be called with call_function('#{name}', [...])" }
          end
        end

        def check_arity(name, arity, given)
          return if arity.negative? ? given >= -arity - 1 : given == arity

          wanted = arity.negative? ? "at least #{-arity - 1}" : arity
          raise ArgumentError, "#{name}(): Wrong number of arguments given (#{given} for #{wanted})"
        end
      end
    end
  end
end
