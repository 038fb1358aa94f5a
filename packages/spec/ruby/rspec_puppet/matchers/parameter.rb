# frozen_string_literal: true

module RSpec::Puppet
  # One `with` or, if not `wanted`, one `without`. Values are compared as text, as specs have come to expect.
  class ExpectedParameter
    attr_reader :name, :wanted

    def initialize(name, expected, wanted)
      @name = name.to_sym
      @expected = expected
      @wanted = wanted
    end

    # Without a value, either form says that the parameter is not set. With one, either form needs it to be set.
    def met_by?(actual)
      return actual.nil? if @expected.nil?
      return @expected.call(actual) == wanted if @expected.is_a?(Proc)

      !actual.nil? && alike?(@expected, @expected.is_a?(Array) && !actual.is_a?(Array) ? [actual] : actual) == wanted
    end

    def fault(actual)
      return "#{name} undefined but it is set to #{actual.inspect}" if @expected.nil?

      "#{name} #{'not ' unless wanted}#{@expected.is_a?(Regexp) ? 'matching' : 'set to'} #{@expected.inspect} but it is set to #{actual.inspect}"
    end

    def to_s
      return "#{name} undefined" if @expected.nil?
      return "#{name} #{'not ' unless wanted}supplied string" if name == :content && @expected.is_a?(String)

      "#{name} #{wanted ? '=' : '!'}#{@expected.is_a?(Regexp) ? '~' : '>'} #{@expected.inspect}"
    end

    private

    def alike?(expected, actual)
      return expected.call(actual) == true if expected.is_a?(Proc)
      return expected.nil? if actual.nil?

      case expected
      when Regexp then expected.match?(actual.to_s)
      when Sensitive then expected == actual
      when Hash then actual.is_a?(Hash) && actual.size == expected.size && expected.all? { |key, item| alike?(item, actual[key]) }
      when Array then actual.is_a?(Array) && actual.size == expected.size && expected.zip(actual).all? { |pair| alike?(*pair) }
      else expected.to_s == actual.to_s
      end
    end
  end
end
