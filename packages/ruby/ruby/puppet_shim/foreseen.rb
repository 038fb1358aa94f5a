# frozen_string_literal: true

module PuppetShim
  # Answers that came with a template, to questions that its text suggests. They hold only until Ruby next asks Node
  # anything, since that may change the compile.
  class Foreseen
    def initialize(unset_variables, templates, all_variables)
      @unset_variables = unset_variables
      @templates = templates
      @all_variables = all_variables && Compile.complete_variables(*all_variables)
      @questions = Node.questions
    end

    def all_variables
      @all_variables if current?
    end

    def template(name)
      @templates[name] if current?
    end

    # Forgets what the assignment outdates. True when it cannot fail.
    def assign(name)
      @all_variables = nil
      @templates.delete_if { |_, (id)| Template.reads?(id, name) }
      !@unset_variables.delete(name).nil? && current?
    end

    private

    def current?
      @questions == Node.questions
    end
  end
end
