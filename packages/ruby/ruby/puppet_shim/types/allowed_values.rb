# frozen_string_literal: true

module Puppet
  class Parameter
    # A word or a pattern that an attribute allows, and what setting a property to it does.
    class Value
      attr_reader :name, :aliases
      attr_accessor :block, :event, :invalidate_refreshes, :method, :required_features

      def initialize(name)
        @name = name.is_a?(Regexp) ? name : Value.word(name)
        @aliases = []
      end

      def self.word(value)
        value == '' ? value : value.to_s.to_sym
      end

      def alias(other)
        @aliases << Value.word(other)
      end

      def regex?
        name.is_a?(Regexp)
      end

      def match?(value)
        regex? ? name.match?(value.to_s) : [name, *aliases].include?(Value.word(value))
      end
    end

    # What `newvalue` and `newvalues` have declared. While it is empty, anything is allowed.
    class ValueCollection
      def initialize
        @declared = []
      end

      def newvalue(name, options = {}, &block)
        value = Value.new(name)
        options.each { |option, given| value.public_send("#{option}=", given) unless option == :call }
        value.event = value.event&.to_sym
        value.block = block
        value.method ||= "set_#{value.name}" if block && !value.regex?
        @declared << value
        value
      end

      def newvalues(*names)
        names.each { |name| newvalue(name) }
      end

      def aliasvalue(name, other)
        (match?(other.to_sym) or raise DevError, "Cannot alias nonexistent value #{other}").alias(name)
      end

      def empty?
        @declared.empty?
      end

      def value(name)
        @declared.reverse_each.find { |value| value.name == name }
      end

      def values
        @declared.reject(&:regex?).map(&:name)
      end

      def regexes
        @declared.select(&:regex?).map { |value| value.name.inspect }
      end

      # A word wins over a pattern.
      def match?(given)
        matching = @declared.select { |value| value.match?(given) }
        matching.find { |value| !value.regex? } || matching.first
      end

      def munge(given)
        found = match?(given)
        found.nil? || found.regex? ? given : found.name
      end

      def validate(given)
        return if empty? || match?(given)

        sentences = ["Invalid value #{given.inspect}."]
        sentences << "Valid values are #{values.join(', ')}." if values.any?
        sentences << "Valid values match #{regexes.join(', ')}." if regexes.any?
        raise ArgumentError, sentences.join(' ')
      end
    end
  end
end
