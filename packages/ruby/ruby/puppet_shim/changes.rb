# frozen_string_literal: true

module PuppetShim
  # Finds what one call changes in place among the variables and arguments that Node sent copies of.
  class Changes
    # One value, as it was. Its parts are numbered as `ruby/changes.ts` in the compiler numbers them.
    class Snapshot
      # The members of a part are left out if the block gives nil for it.
      def self.each_part(value, &block)
        case value
        when String then yield value
        when Array then yield(value)&.each { |item| each_part(item, &block) }
        when Hash then yield(value)&.each_value { |item| each_part(item, &block) }
        else each_part(value.unwrap, &block) if value.class.name == Bunraku::Wire::SENSITIVE
        end
      end

      def initialize(value)
        @parts = []
        @frozen = []
        @before = []
        @hashes = []
        Snapshot.each_part(value) { |part| add(part) }
        @keys = @hashes.map(&:keys)
      end

      # The numbers of the parts that cannot change, whose members have none.
      attr_reader :frozen

      def size
        @parts.size
      end

      # The new content of each part that has changed, by its number. Members that were parts stay so.
      def changes
        # Members that are the same object are not looked into, which keeps this linear.
        return if @parts.eql?(@before) && @hashes.map(&:keys).eql?(@keys)

        numbers = {}.compare_by_identity
        @parts.each_with_index { |part, index| numbers[part] ||= index }
        changed = @parts.each_index.select { |index| !@parts[index].eql?(@before[index]) || reordered?(index) }
        changed.map { |index| [index, members(@parts[index], numbers)] }
      end

      private

      def add(part)
        @parts << part
        if Frozen.include?(part)
          @frozen << @before.size
          @before << part
          return
        end
        @before << part.dup
        @hashes << part if part.is_a?(Hash)
        part
      end

      def reordered?(index)
        part, before = @parts[index], @before[index]
        part.is_a?(Hash) && !part.equal?(before) && !part.keys.eql?(before.keys)
      end

      def members(value, numbers, depth = 0)
        raise ArgumentError, 'A value contains itself' if depth > Bunraku::Wire::MAX_DEPTH

        member = ->(item) { numbers.key?(item) ? Rich.new('part', numbers[item]) : members(item, numbers, depth + 1) }
        case value
        when Array then value.map(&member)
        when Hash then value.transform_values(&member)
        else value
        end
      end
    end

    Lent = Struct.new(:scope, :name, :value, :snapshot)

    def initialize
      @lent = []
    end

    # `name` is a variable's, or the position of an argument.
    def lend(scope, name, value)
      return value if value.nil? || value == true || value == false

      @lent << Lent.new(scope, name, value, @expected && Compile.snapshot_of(value))
      value
    end

    # To be called before code that may change something in place. Other code pays nothing.
    def expect
      @lent.each { |lent| lent.snapshot = Compile.snapshot_of(lent.value) } unless @expected
      @expected = true
    end

    def report
      return unless @expected

      found = @lent.map do |lent|
        changes = lent.snapshot.changes or next
        before, lent.snapshot = lent.snapshot, Snapshot.new(lent.value)
        [lent.scope.handle, lent.name, before.size, before.frozen, changes]
      end.compact
      return if found.empty?

      Compile.forget_kept
      Node.ask('changed', found)
    end
  end
end
