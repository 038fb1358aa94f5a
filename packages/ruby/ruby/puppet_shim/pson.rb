# frozen_string_literal: true

require 'json'

# Puppet's old name for JSON.
module PSON
  extend PuppetShim::NamesMissingParts

  ParserError = JSON::ParserError

  class << self
    def parse(text, *)
      JSON.parse(text)
    end
    alias load parse

    def generate(value, *)
      value.to_json
    end
    alias dump generate

    def pretty_generate(value, *)
      JSON.pretty_generate(value)
    end
  end
end

class Object
  def to_pson(*)
    to_json
  end
end
