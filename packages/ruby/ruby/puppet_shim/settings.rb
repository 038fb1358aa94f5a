# frozen_string_literal: true

module Puppet
  # Settings are Node's, and the same for as long as this process lives, but for the environment.
  class Settings < PuppetShim::StandIn
    SYMBOLS = %i[default_file_terminus strict].freeze

    def initialize
      @known = {}
      @changed = {}
    end

    def [](name)
      @changed.fetch(name.to_sym) { given(name.to_sym) }
    end

    def value(name, _environment = nil)
      self[name]
    end
    alias interpolate value

    # Node has already chosen among the sections of the settings file.
    def values(_environment, _section)
      self
    end

    def valid?(name)
      !ask(name.to_sym)&.first.nil?
    end
    alias include? valid?

    # Puppet makes the folders of these sections. Node makes them when it needs them.
    def use(*); end

    # While compiling, functions may only turn `strict` off for a moment, to read a variable that may not exist.
    def []=(name, value)
      name = name.to_sym
      raise PuppetShim::Unsupported, "Changing Puppet[:#{name}]" if PuppetShim.compiling? && name != :strict

      value = value.to_sym if name == :strict
      value == given(name) ? @changed.delete(name) : @changed[name] = value
    end

    # Manifests would not see the change.
    def refuse_lasting_change
      return if @changed.empty?

      @changed.clear
      raise PuppetShim::Unsupported, 'Leaving Puppet[:strict] changed'
    end

    private

    def ask(name)
      @known.fetch(name) { PuppetShim::Node.ask('setting', name.to_s).tap { |found| @known[name] = found unless name == :environment } }
    end

    def given(name)
      found = ask(name) or raise PuppetShim::Unsupported, "The setting Puppet[:#{name}]"
      SYMBOLS.include?(name) ? found.first.to_sym : found.first
    end
  end
end
