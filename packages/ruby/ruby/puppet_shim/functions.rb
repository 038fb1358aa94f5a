# frozen_string_literal: true

module PuppetShim
  # One `dispatch` block of a function. Node holds the data types and checks arguments against them.
  class Signature
    include NamesMissingMethods

    attr_reader :names

    def initialize(method, reports_mismatch: false)
      @method = method
      @reports_mismatch = reports_mismatch
      @parameters = []
      @names = []
      # What the method is given besides the call's arguments, by position.
      @injections = {}
    end

    # For a function without `dispatch`, whose method says how many arguments it takes.
    def self.inferred_from(method)
      new(method.name).tap do |signature|
        method.parameters.each do |kind, _name|
          declaration = { req: :param, opt: :optional_param, rest: :repeated_param }[kind]
          signature.public_send(declaration, 'Any', :argument) if declaration
        end
      end
    end

    {
      required: %i[param required_param],
      optional: %i[optional_param],
      repeated: %i[repeated_param optional_repeated_param]
    }.each do |mode, declarations|
      declarations.each do |declaration|
        define_method(declaration) do |type, name|
          @names << name
          @parameters << [mode.to_s, type.to_s]
        end
      end
    end

    def required_repeated_param(type, name)
      param(type, name)
      repeated_param(type, name)
    end

    def block_param(*type_and_name)
      @block = type_and_name.size == 2 ? type_and_name.first.to_s : 'Callable'
    end
    alias required_block_param block_param

    def optional_block_param(*type_and_name)
      @block = "Optional[#{block_param(*type_and_name)}]"
    end

    def return_type(type)
      @returns = type.to_s
    end

    def scope_param
      @injections[@parameters.size + @injections.size] = ->(scope) { scope }
    end

    def cache_param
      @injections[@parameters.size + @injections.size] = ->(_scope) { FunctionCache }
    end

    def description
      [@parameters, @block, @returns]
    end

    def invoke(function, scope, arguments, &block)
      @injections.each { |position, make| arguments.insert([position, arguments.size].min, make.call(scope)) }
      result = function.__send__(@method, *arguments, &block)
      raise ArgumentError, "'#{function.class.name}' #{result}" if @reports_mismatch

      result
    end
  end

  # What `cache_param` injects: a hash for each owner, kept for one compile.
  module FunctionCache
    def self.retrieve(owner)
      Compile.cache([self, owner.__id__])
    end
  end

  # A function's signatures.
  class Dispatcher < StandIn
    attr_reader :dispatchers

    def initialize
      @dispatchers = []
    end

    def dispatch(function, scope, arguments, &block)
      index = Node.ask('choose_signature', function.class.name, arguments, block)
      @dispatchers[index].invoke(function, scope, arguments.dup, &block)
    end
  end

  # The file of a function in the newer API.
  class ModernFunction < FunctionFile
    def description
      run { function.class.description }
    end

    # Node has already chosen the signature, unless the function does its own dispatching.
    def call(scope, signature, arguments, &block)
      arguments.each_with_index { |argument, index| Compile.current.changes.lend(scope, index, argument) }
      run do
        result = Rich.new('no_such_key') # What a Hiera backend throws when it has no value.
        catch(:no_such_key) do
          next result = function.call(scope, *arguments, &block) unless signature

          result = function.class.dispatcher.dispatchers[signature].invoke(function, scope, arguments, &block)
        end
        result
      end
    end

    private

    def function
      @function ||= begin
        created = Puppet::Functions.created_by(@name) { @bytecode.eval }
        created or raise ArgumentError, "#{@file} does not create the function '#{@name}'"
        created.new(nil, nil)
      end
    end
  end

  # Collects the aliases of a `local_types` block.
  LocalTypes = Struct.new(:aliases) do
    def type(assignment)
      aliases << assignment
    end
  end
end

module Puppet
  # The function API that Puppet 4 introduced.
  module Functions
    extend PuppetShim::NamesMissingParts

    class Function
      class << self
        attr_accessor :function_name

        def name
          function_name || super
        end

        def dispatcher
          @dispatcher ||= PuppetShim::Dispatcher.new
        end

        def dispatch(method, &declarations)
          dispatcher.dispatchers << PuppetShim::Signature.new(method).tap { |made| made.instance_eval(&declarations) }
        end

        def argument_mismatch(method, &declarations)
          signature = PuppetShim::Signature.new(method, reports_mismatch: true)
          dispatcher.dispatchers << signature.tap { |made| made.instance_eval(&declarations) }
        end

        def local_types(&declarations)
          PuppetShim::LocalTypes.new(@aliases ||= []).instance_eval(&declarations)
        end

        def description
          [dispatcher.dispatchers.map(&:description), @aliases || [], dispatches_itself?]
        end

        def dispatches_itself?
          instance_method(:call).owner != Function
        end
      end

      def initialize(_closure_scope = nil, _loader = nil); end

      def call(scope, *arguments, &block)
        self.class.dispatcher.dispatch(self, scope, arguments, &block)
      end

      def closure_scope
        PuppetShim::Compile.global_scope
      end

      def call_function(name, *arguments, &block)
        closure_scope.call_function(name, arguments, &block)
      end

      def loader
        closure_scope.compiler.loaders
      end

      def inspect
        "#<function #{self.class.name}>"
      end
    end

    class InternalFunction < Function
      def call_function_with_scope(scope, name, *arguments, &block)
        scope.call_function(name, arguments, &block)
      end
    end

    @created = {}

    class << self
      def create_function(name, base = Function, &definition)
        created = Class.new(base)
        created.function_name = name.to_s
        created.class_eval(&definition)
        infer_signature(created) if created.dispatcher.dispatchers.empty?
        @created[name.to_s] = created
      end

      # The class that the block's file creates under `name`.
      def created_by(name)
        yield
        @created.delete(name)
      end

      private

      def infer_signature(created)
        method = created.name.split('::').last
        raise ArgumentError, "The function '#{created.name}' has no dispatch and no method '#{method}'" unless created.method_defined?(method)

        created.dispatcher.dispatchers << PuppetShim::Signature.inferred_from(created.instance_method(method))
      end
    end
  end
end
