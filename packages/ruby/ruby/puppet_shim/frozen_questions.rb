# frozen_string_literal: true

module PuppetShim
  module Frozen
    # The methods whose result, short of an error, depends on whether a value is frozen.
    module Questions
      def frozen?
        Node.ask('thaw') if Frozen.include?(self)
        super
      end
    end

    module StringQuestions
      def +@
        Node.ask('thaw') if Frozen.include?(self)
        super
      end
    end

    [Array, Hash, String].each { |kind| kind.prepend(Questions) }
    String.prepend(StringQuestions)
  end
end
