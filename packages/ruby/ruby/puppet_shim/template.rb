# frozen_string_literal: true

module Puppet
  module Parser
    # What `self` is in a template. A method that one template defines is there for the others of that compile.
    class TemplateWrapper
      include PuppetShim::Logging

      def initialize(scope, file = nil)
        @__scope__ = scope
        @__file__ = file
      end

      def scope
        @__scope__
      end

      def file
        PuppetShim::Node.notify('sees_place') if PuppetShim::Code.running
        @__file__
      end

      def file=(name)
        @__file__ = Files.find_template(name) or raise ParseError, "Could not find template '#{name}'"
      end

      # For functions that render a template themselves, perhaps after setting instance variables on this.
      def result(text = nil)
        own = (instance_variables - %i[@__scope__ @__file__]).to_h { |name| [name, instance_variable_get(name)] }
        text ? PuppetShim::Template.render_text(scope, text, own) : PuppetShim::Template.render_file(scope, @__file__, own)
      end

      def has_variable?(name)
        scope.include?(name.to_s)
      end

      def classes
        scope.catalog.classes
      end

      def tags
        raise NotImplementedError, "'tags' is gone from templates; use 'all_tags'"
      end

      def all_tags
        scope.catalog.tags
      end

      def to_s
        "template[#{file || 'inline'}]"
      end
      alias inspect to_s
    end
  end
end

# A binding with no local variables, in which `def` adds to TemplateWrapper.
class Puppet::Parser::TemplateWrapper
  EMPTY_BINDING = binding
end

module PuppetShim
  # An ERB template.
  class Template < Code
    Wrapper = Puppet::Parser::TemplateWrapper
    INLINE_FILE = '(erb)'
    ERB_APPEND = '_erbout.<<'
    Lending = Module.new

    Wrapper.prepend(Lending)
    Wrapper.define_singleton_method(:method_added) do |method|
      super(method)
      Template.lend_variables(method) if equal?(Wrapper) && Code.running.is_a?(Template)
    end

    @method_owners = {}

    class << self
      # Node sends a template only the variables that it names, but a method from another template may name more.
      def lend_variables(method)
        owners = @method_owners
        known = owners.key?(method)
        owners[method] = Code.running
        return if known

        Lending.define_method(method) do |*arguments, &block|
          owners[method].bind_missing(self) unless owners[method].equal?(Code.running)
          super(*arguments, &block)
        end
        Lending.__send__(:ruby2_keywords, method)
      end

      def forget_methods
        @method_owners.each_key { |method| [Lending, Wrapper].each { |owner| owner.remove_method(method) } }
        @method_owners.clear
      end

      # `values` go with the template's names; `read` holds the variables that it asks `scope` for.
      def render(scope, code, values, read, preset = nil)
        Code.fetch(code).render(scope, values, read, preset)
      end

      def render_file(scope, name, preset = nil)
        render(scope, *Node.ask('open_template', scope.handle, name), preset)
      end

      def render_text(scope, text, preset = nil)
        render(scope, *Node.ask('open_inline_template', scope.handle, text), preset)
      end
    end

    # Whether it uses `scope.to_hash` only to look up single keys.
    attr_reader :by_key

    # Without `names`, the template may read any variable.
    def initialize(file, text, names, by_key)
      @names = names&.each(&:freeze)
      @instance_variables = names&.map { |name| :"@#{name}" }
      @by_key = by_key
      source = ruby_of(text)
      # ERB's first line is an encoding comment, so its code is numbered from 0.
      body = eval(source, Wrapper::EMPTY_BINDING.dup, file || INLINE_FILE, 0)
      # A class for each template keeps Ruby's table of instance variables as short as that template's names.
      @wrapper_class = Class.new(Wrapper) { define_method(:__render__, &body) }
      appends = source.b.scan(ERB_APPEND).size - text.b.scan(ERB_APPEND).size
      super(file, text, Isolation::Examination.of_template(RubyVM::InstructionSequence.of(body), appends))
    end

    def render(scope, values, read, preset)
      run do
        wrapper = @wrapper_class.new(scope, @file)
        preset&.each { |name, value| wrapper.instance_variable_set(name, value) }
        @names ? bind_named(wrapper, scope, values) : bind_all(wrapper, scope)
        read&.each { |name, value| scope.adopt(name, value) }
        wrapper.__render__
      end
    end

    def bind_missing(wrapper)
      scope = wrapper.scope
      (@names || scope.to_hash.keys.grep(/\A[a-z_]\w*\z/i)).each do |name|
        next if wrapper.instance_variable_defined?("@#{name}") && name != 'facts'

        wrapper.instance_variable_set("@#{name}", scope[name]) if scope.include?(name)
      end
    end

    private

    def bind_named(wrapper, scope, values)
      values.each_with_index do |value, index|
        next if value.nil?

        name = @names[index]
        # It may have been sent only the facts that it reads, which the scope must not take for all of them.
        own = name == 'facts' ? Compile.current.changes.lend(scope, name, value) : scope.adopt(name, value)
        wrapper.instance_variable_set(@instance_variables[index], own)
      end
    end

    def bind_all(wrapper, scope)
      scope.to_hash.each do |name, value|
        wrapper.instance_variable_set("@#{name.gsub(/\W/, '_')}", value) unless name.match?(/\A\d/)
      end
    end

    # The magic comments stay in front.
    def ruby_of(text)
      erb = RUBY_VERSION < '2.6' ? ERB.new(text, nil, '-') : ERB.new(text, trim_mode: '-')
      erb.src.b.sub(/\A(?:#.*\n)*/) { |comments| "#{comments}proc {" }.concat("\n}").force_encoding(erb.encoding)
    end
  end
end
