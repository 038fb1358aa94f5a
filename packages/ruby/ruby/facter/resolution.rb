# frozen_string_literal: true

module Facter
  module Core
    # What the block given to `Facter.add` may say, whichever kind of resolution it describes.
    class Resolvable
      attr_reader :name, :fact
      attr_accessor :timeout

      def initialize(name, fact)
        @name = name
        @fact = fact
        @confines = []
      end

      def options(given)
        @weight = given.fetch(:weight, @weight)
        @timeout = given.fetch(:timeout, @timeout)
        @value = given.fetch(:value, @value)
      end

      # Takes `fact => allowed values`, a fact's name and a block to judge its value, or a block alone.
      def confine(facts = nil, &test)
        if facts.is_a?(Hash)
          facts.each { |fact, allowed| confine(fact) { |value| [*allowed].any? { |one| folded(one) === value } } }
        elsif test && facts
          @confines << -> { (value = folded(Facter.value(facts))).nil? ? false : test.call(value) }
        elsif test
          @confines << test
        end
      end

      def has_weight(weight)
        @weight = weight
        self
      end

      def weight
        @weight || @confines.size
      end

      def on_flush(&block)
        @on_flush = block
      end

      def flush
        @on_flush&.call
      end

      def suitable?
        @confines.all?(&:call)
      rescue StandardError => e
        Facter.debug("A confine of '#{fact.name}' raised #{e.class}: #{e.message}")
        false
      end

      def limit
        @timeout || 0
      end

      def value
        plain(limit.zero? ? compute : Timeout.timeout(limit) { compute })
      end

      # Keeps facts' values out of Ruby's error messages.
      def inspect
        "the fact '#{fact.name}'"
      end

      private

      def folded(value)
        value.is_a?(String) || value.is_a?(Symbol) ? value.to_s.downcase : value
      end

      # Facts travel as JSON.
      def plain(value)
        case value
        when nil, true, false, Integer then value
        when Float then value.finite? ? value : raise(ArgumentError, "#{value} is not a valid value for a fact")
        when String then text(value)
        when Symbol then value.to_s
        when Array then value.map { |item| plain(item) }
        when Hash then value.to_h { |key, item| [plain(key).to_s, plain(item)] }
        when Time, Date then value.iso8601
        else raise ArgumentError, "a #{value.class} is not a valid value for a fact"
        end
      end

      def text(string)
        utf8 = string.encoding == Encoding::BINARY ? string.dup.force_encoding('UTF-8') : string.encode('UTF-8')
        utf8.valid_encoding? ? utf8 : raise(ArgumentError, 'its value is not UTF-8 text')
      end
    end

    # A value put together from named chunks, each of which may need others.
    class Aggregate < Resolvable
      def chunk(name, options = {}, &block)
        chunks[name] = [Array(options[:require]), block]
      end

      def aggregate(&block)
        @aggregate = block
      end

      private

      def chunks
        @chunks ||= {}
      end

      def compute
        results = {}
        chunks.each_key { |name| run_chunk(name, results, []) }
        @aggregate ? @aggregate.call(results) : results.values.reduce { |left, right| merge(left, right) }
      end

      def run_chunk(name, results, waiting)
        raise "the chunk '#{name}' depends on itself" if waiting.include?(name)

        needs, block = chunks.fetch(name)
        results.fetch(name) { results[name] = block.call(*needs.map { |need| run_chunk(need, results, [*waiting, name]) }) }
      end

      def merge(left, right)
        return left.merge(right) { |_, mine, theirs| merge(mine, theirs) } if [left, right].all?(Hash)
        return left + right if [left, right].all?(Array)
        return [left, right].compact.first if left.nil? || right.nil?

        raise "chunks of the kinds #{left.class} and #{right.class} cannot be merged without an `aggregate` block"
      end
    end
  end

  module Util
    # A value from a block or a command.
    class Resolution < Core::Resolvable
      attr_writer :value

      class << self
        %i[exec which absolute_path? expand_command with_env search_paths].each do |name|
          define_method(name) { |*arguments, &block| Core::Execution.public_send(name, *arguments, &block) }
        end
      end

      def setcode(command = nil, &block)
        raise ArgumentError, 'setcode needs a command or a block' unless command || block

        @code = block || -> { Core::Execution.exec(command).then { |output| output unless output.to_s.empty? } }
      end

      private

      def compute
        @value.nil? ? @code&.call : @value
      end
    end
  end
end
