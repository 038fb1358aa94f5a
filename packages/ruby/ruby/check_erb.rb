# frozen_string_literal: true

# Finds syntax errors in ERB templates. Nothing in a template is run.
require 'bunraku/channel'
require 'erb'

# The line and the words of the first error; those after it mostly follow from it.
def first_syntax_error(text)
  # ERB's first line is an encoding comment, so its code is numbered from 0.
  RubyVM::InstructionSequence.compile("proc {#{ERB.new(text, trim_mode: '-').src}\n}", 'erb', 'erb', 0)
  nil
rescue SyntaxError => e
  line, words = e.message.scrub.match(/erb:(\d+): (.*)/)&.captures
  # From Ruby 3.4 on, the reason stands under an excerpt.
  [line.to_i, e.message.scrub[/^ +\| +\^~* (.+)/, 1] || words || e.message]
end

Bunraku::Channel.serve { |_operation, text| first_syntax_error(text) }
