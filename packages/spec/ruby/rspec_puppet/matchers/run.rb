# frozen_string_literal: true

module RSpec::Puppet
  # `run`, for functions.
  class Run
    include Matcher

    def with_params(*arguments)
      @arguments = arguments
      self
    end

    def with_lambda(&block)
      @block = block
      self
    end

    def and_return(value)
      @returns = [value]
      self
    end

    def and_raise_error(kind, message = nil)
      @raises = kind.is_a?(Module) ? [kind, message] : [Exception, kind]
      self
    end

    def matches?(function)
      raise ArgumentError, 'There is no function of the name that this spec describes' unless function

      @name = function.func_name
      perform(function)
      return @error.is_a?(@raises.first) && message_matches?(@raises.last, @error.message) if @raises

      @error.nil? && (@returns.nil? || returned?(@returns.first))
    end

    def description
      expectation = @raises ? "raise #{@raises.compact.map(&:inspect).join(' with ')}" : @returns && "return #{@returns.first.inspect}"
      "run #{@name}(#{Array(@arguments).inspect[1..-2]}) #{expectation ? "and #{expectation}" : 'without error'}"
    end

    def failure_message
      "expected to #{description}, but it #{@error ? "raised #{@error.class}: #{@error.message}" : "returned #{@result.inspect}"}"
    end

    def failure_message_when_negated
      "expected not to #{description}"
    end

    private

    # A gap of ours, or a mock's complaint, is never the error that a spec expects.
    def perform(function)
      @result = function.execute(*@arguments, &@block)
    rescue PuppetShim::Unsupported
      raise
    rescue StandardError, ScriptError => e
      @error = e
    end

    def returned?(expected)
      return @result.is_a?(String) && expected.match?(@result) if expected.is_a?(Regexp)

      is_matcher = RSpec::Support.is_a_matcher?(expected)
      is_matcher ? expected === @result : expected == @result
    end
  end
end
