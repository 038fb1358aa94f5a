# frozen_string_literal: true

module PuppetShim
  # Not a StandardError: a module's `rescue` must not turn a gap of ours into a wrong catalog.
  class Unsupported < NotImplementedError
    def initialize(name)
      super("#{name} is not defined, or is a part of Puppet's Ruby API that bunraku does not provide")
    end
  end

  # For objects that stand in for Puppet's: a missing method is refused by name.
  module NamesMissingMethods
    def method_missing(name, *)
      raise Unsupported, is_a?(Module) ? "#{self}.#{name}" : "#{self.class}##{name}"
    end

    def respond_to_missing?(*)
      false
    end
  end

  # The same for modules and classes, with their constants.
  module NamesMissingParts
    include NamesMissingMethods

    def const_missing(name)
      raise Unsupported, "#{self}::#{name}"
    end
  end

  # The base of a class that stands in for one of Puppet's.
  class StandIn
    extend NamesMissingParts
    include NamesMissingMethods

    # Ruby puts this into error messages, where variables' values do not belong.
    def inspect
      to_s
    end
  end
end
