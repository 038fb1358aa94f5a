# frozen_string_literal: true

module Puppet
  module Parser
    # What `self` is in a template. A method that one template defines is there for the others.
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
        @__file__
      end

      def file=(name)
        @__file__ = Files.find_template(name) or raise ParseError, "Could not find template '#{name}'"
      end

      # For functions that render a template themselves, perhaps after setting instance variables on this.
      def result(text = nil)
        own = (instance_variables - %i[@__scope__ @__file__]).to_h { |name| [name, instance_variable_get(name)] }
        text ? PuppetShim::Template.render_text(scope, text, own) : PuppetShim::Template.render_file(scope, file, own)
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
        "template[#{@__file__ || 'inline'}]"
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
  # An ERB template, compiled once. Node numbers the templates and sends each one's text the first time only.
  class Template
    Wrapper = Puppet::Parser::TemplateWrapper
    INLINE_FILE = '(erb)'
    Lending = Module.new

    Wrapper.prepend(Lending)
    Wrapper.define_singleton_method(:method_added) do |method|
      Template.lend_variables(method) if equal?(Wrapper) && Template.running
    end

    @compiled = {}
    @method_owners = {}

    class << self
      # The innermost template being rendered.
      attr_accessor :running

      # Node sends a template only the variables that it names, but a method from another template may name more.
      def lend_variables(method)
        owners = @method_owners
        known = owners.key?(method)
        owners[method] = running
        return if known

        Lending.define_method(method) do |*arguments, &block|
          owners[method].bind_missing(self) unless owners[method].equal?(Template.running)
          super(*arguments, &block)
        end
        Lending.__send__(:ruby2_keywords, method)
      end

      # `values` go with the names in the definition; `read` holds the variables that it asks `scope` for.
      def render(scope, id, definition, values, read, foreseen = nil, preset: nil)
        @compiled[id] = new(*definition) if definition
        scope.foreseen = foreseen if foreseen
        @compiled.fetch(id).render(scope, values, read, preset)
      end

      def render_file(scope, name, preset = nil)
        render(scope, *(scope.foreseen&.template(name) || Node.ask('open_template', scope.handle, name)), preset: preset)
      end

      def render_text(scope, text, preset = nil)
        render(scope, *Node.ask('open_inline_template', scope.handle, text), preset: preset)
      end

      def reads?(id, name)
        @compiled.fetch(id).reads?(name)
      end

      def pure?(id)
        @compiled.fetch(id).pure?
      end

      def forget_all
        @compiled.clear
      end
    end

    # Without `names`, the template may read any variable.
    def initialize(file, text, names, mutates)
      @file = file
      @text = text
      @names = names&.each(&:freeze)
      @instance_variables = names&.map { |name| :"@#{name}" }
      @mutates = mutates
    end

    def render(scope, values, read, preset)
      outer = Template.running
      Template.running = self
      wrapper = wrapper_class.new(scope, @file)
      preset&.each { |name, value| wrapper.instance_variable_set(name, value) }
      @names ? bind_named(wrapper, scope, values) : bind_all(wrapper, scope)
      read&.each { |name, value| scope.adopt(name, value) }
      scope.expect_changes if @mutates
      wrapper.__render__
    ensure
      Template.running = outer
    end

    def reads?(name)
      @names.nil? || @names.include?(name)
    end

    def pure?
      Purity.new(wrapper_class, fresh_self: true).pure_method?(:__render__)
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
        wrapper.instance_variable_set(@instance_variables[index], scope.adopt(@names[index], value)) unless value.nil?
      end
    end

    def bind_all(wrapper, scope)
      scope.to_hash.each do |name, value|
        wrapper.instance_variable_set("@#{name.gsub(/\W/, '_')}", scope.adopt(name, value)) unless name.match?(/\A\d/)
      end
    end

    # A class for each template keeps Ruby's table of instance variables as short as that template's names.
    def wrapper_class
      @wrapper_class ||= begin
        # ERB's first line is an encoding comment, so its code is numbered from 0.
        source = "proc {#{ERB.new(@text, trim_mode: '-').src}\n}".force_encoding(Encoding::UTF_8)
        body = eval(source, Wrapper::EMPTY_BINDING.dup, @file || INLINE_FILE, 0)
        Class.new(Wrapper) { define_method(:__render__, &body) }
      end
    end
  end
end
