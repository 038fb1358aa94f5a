# frozen_string_literal: true

require 'rspec_puppet/configuration'

# What specs expect of the rspec-puppet-utils gem.
module RSpecPuppetUtils
  # A function whose calls go to `execute`, which the spec mocks. `stubbed` and `expected` do so with Mocha.
  class MockFunction
    def initialize(name, options = {})
      require 'mocha/api' if Gem::Specification.find_all_by_name('mocha').any?
      mock = self
      Puppet::Parser::Functions.newfunction(name, { type: :rvalue }.merge(options)) { |arguments| mock.call(arguments) }
      yield self if block_given?
    end

    def call(arguments)
      execute(*arguments)
    end

    def execute(*arguments)
      arguments
    end

    { stubbed: :execute, stub: :call }.each { |name, method| define_method(name) { stubs(method) } }

    { expected: :execute, expect: :call }.each do |name, method|
      define_method(name) do |*flags|
        RSpec::Puppet::Support.clear_cache unless flags.include?(:keep_cache)
        expects(method)
      end
    end
  end

  # Renders an ERB file, or ERB text, with the variables that are `set`.
  class TemplateHarness
    Context = Struct.new(:scope) { define_method(:own_binding) { binding } }

    def initialize(template, scope = nil)
      @text = File.file?(template) ? File.read(template) : template
      @context = Context.new(scope)
    end

    def set(name, value)
      @context.instance_variable_set("@#{name.delete_prefix('@')}", value)
    end

    def run
      ERB.new(@text, trim_mode: '-').result(@context.own_binding)
    end
  end
end

include RSpecPuppetUtils
