# frozen_string_literal: true

module Puppet
  class Provider
    # A program that is looked for each time that it is run.
    class Command
      attr_reader :name, :executable

      def initialize(name, executable, resolver, executor, options = {})
        @name = name
        @executable = executable
        @resolver = resolver
        @executor = executor
        @options = options
      end

      def execute(*arguments)
        path = @resolver.which(executable) or raise MissingCommand, "Command #{name} is missing"
        @executor.execute([path, *arguments], @options)
      end
    end
  end
end

module PuppetShim
  # How a provider declares its programs. Each becomes a method of the class and of its instances.
  module Commands
    # What the block of `has_command` may say.
    class Terms
      attr_reader :optional, :variables

      def initialize
        @variables = {}
      end

      def is_optional
        @optional = true
      end

      def environment(more)
        @variables.merge!(more)
      end
    end

    def commands(programs)
      programs.each { |name, program| has_command(name, program) }
    end

    def optional_commands(programs)
      programs.each { |name, program| has_command(name, program) { is_optional } }
    end

    def has_command(name, program, &details)
      terms = Terms.new
      terms.instance_eval(&details) if details
      confine(exists: program, for_binary: true) unless terms.optional
      (@commands ||= {})[name.to_sym] = program
      options = { failonfail: true, combine: true, custom_environment: terms.variables }
      runner = Puppet::Provider::Command.new(name.to_sym, program, Puppet::Util, Puppet::Util::Execution, options)
      define_singleton_method(name) { |*arguments| runner.execute(*arguments) } unless respond_to?(name)
      define_method(name) { |*arguments| self.class.send(name, *arguments) } unless method_defined?(name)
    end

    # The program's whole path; nil if it is not installed.
    def command(name)
      declared = ancestors.map { |owner| owner.instance_variable_get(:@commands)&.[](name.to_sym) }.compact.first
      Puppet::Util.which(declared || raise(Puppet::DevError, "No command #{name} defined for provider #{self.name}"))
    end
  end
end
