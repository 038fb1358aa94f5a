# frozen_string_literal: true

module RSpec::Puppet
  # Text that goes into the manifest as it is.
  class RawString
    attr_reader :inspect
    alias to_s inspect

    def initialize(text)
      @inspect = text
    end
  end

  # As a parameter, it is written as Sensitive. As an expectation, it compares what is inside.
  class Sensitive < Puppet::Pops::Types::PSensitiveType::Sensitive
    def inspect
      "Sensitive(#{unwrap.inspect})"
    end
    alias to_s inspect

    def sensitive?
      true
    end

    def to_rich
      PuppetShim::Rich.new('sensitive', Bunraku::Wire.export(unwrap))
    end

    def ==(other)
      other.respond_to?(:unwrap) && (unwrap.is_a?(Regexp) ? unwrap.match?(other.unwrap.to_s) : unwrap == other.unwrap)
    end
  end

  # Writes Ruby's values in Puppet's language.
  module Manifest
    module_function

    def literal(value)
      case value
      when :undef, :default then value.to_s
      when Symbol then literal(value.to_s)
      when Array then "[#{value.map { |item| literal(item) }.join(', ')}]"
      when Hash then "{ #{value.map { |key, item| "#{literal(key)} => #{literal(item)}" }.join(', ')} }"
      when Puppet::Pops::Types::PSensitiveType::Sensitive then "Sensitive(#{literal(value.unwrap)})"
      # Specs rely on this for nil too, which thus becomes the string 'nil'.
      else value.inspect.gsub('$') { '\$' }
      end
    end

    def resource(type, title, parameters)
      titles = Array(title).map { |one| one.to_s.include?("'") ? one.inspect : "'#{one}'" }.join(', ')
      attributes = (parameters || {}).map { |name, value| "#{name} => #{literal(value)}" }.join(', ')
      "#{type} { #{title.is_a?(Array) ? "[#{titles}]" : titles}: #{attributes} }"
    end

    def site(path)
      files = File.directory?(path) ? Dir.glob("#{path}/*.pp").sort : Dir.glob(path)
      files.map { |file| File.read(file, encoding: 'bom|utf-8') }
    end
  end
end
