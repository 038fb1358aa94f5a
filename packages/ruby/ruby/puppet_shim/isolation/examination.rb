# frozen_string_literal: true

module PuppetShim
  module Isolation
    # Tells from bytecode whether code is pure, contained or open. Whatever the vocabulary lacks makes it open.
    class Examination
      include Vocabulary

      CATCH_TABLE, BODY = 12, 13
      LITERALS = %i[duphash opt_hash_freeze putobject].freeze
      TAKES_BLOCK_ARGUMENT = 2
      flags = %w[a(1) b.a(1)].map { |text| RubyVM::InstructionSequence.compile(text).to_a[BODY].grep(Array)[-2][1][:flag] }
      RECEIVER_IS_SELF = flags.inject(:^)

      # Code runs in one of four places: a `file`'s top level, a function's `class`, a `function`, or a `template`.
      def self.of_file(bytecode)
        new(bytecode, :file, 0)
      end

      # `appends` is how many of its `<<` are ERB's own.
      def self.of_template(bytecode, appends)
        new(bytecode, :template, appends)
      end

      def initialize(bytecode, place, appends)
        @level = TESTED_RUBIES.include?(RUBY_VERSION[/\d+\.\d+/]) ? PURE : OPEN
        @mutations = -appends
        @functions = 0
        @defined = []
        @calls_to_self = []
        catch(:open) do
          examine(bytecode.to_a, place) if contained?
          (@calls_to_self - @defined).each { |name| reach(name.to_s.start_with?('function_') ? PURE : METHODS_OF_SELF[name]) }
        end
      end

      def pure?
        @level == PURE
      end

      def contained?
        @level <= CONTAINED
      end

      def mutates?
        @mutations.positive? || !contained?
      end

      private

      def reach(level)
        @level = level if level > @level
        throw :open if level == OPEN
      end

      def demand(condition)
        reach(OPEN) unless condition
      end

      def loading?(place)
        place == :file || place == :class
      end

      def examine(code, place)
        code[CATCH_TABLE].each do |kind, handler|
          # It would run once more in the lasting process, should a fork begin within.
          demand(kind != :ensure)
          examine(handler, place) if handler && kind == :rescue
        end
        previous = nil
        code[BODY].each do |step|
          next if step.is_a?(Integer) || (step.is_a?(Symbol) && !step.to_s.start_with?('label'))

          examine_step(step, previous, place) if step.is_a?(Array)
          previous = step.is_a?(Array) ? step : nil
        end
      end

      def examine_step((name, *operands), previous, place)
        if INSTRUCTIONS.key?(name)
          calls = LITERALS.include?(name) ? [] : operands.grep(Hash)
          calls.each { |call| examine_call(call, operands, previous, place) }
        elsif %i[defineclass definemethod putiseq].include?(name)
          examine_definition(name, operands, place)
        else
          examine_access(name, operands, place)
        end
      end

      def examine_definition(name, operands, place)
        body = operands.grep(Array).first
        if name == :defineclass
          demand(place == :file && %i[Puppet Parser Functions].include?(operands.first))
          examine(body, :file)
        else
          @defined << (method = body[5].to_sym)
          # The methods of templates are removed when the compile ends, which would not restore one that was replaced.
          reach(place == :template && !Vocabulary.template_method?(method) ? CONTAINED : OPEN) unless place == :class
          examine(body, place == :class ? :function : place)
        end
      end

      def examine_access(name, operands, place)
        case name
        # One that is set as the file loads would outlive each call.
        when /\A(?:[gs]etlocal|getblockparam)/ then demand(!loading?(place))
        when :getinstancevariable, :setinstancevariable, :definedivar then demand(place == :template)
        when :getconstant then examine_constant(operands.first)
        when :opt_getconstant_path then operands.first.each { |segment| examine_constant(segment) unless segment.empty? }
        when :defined then examine_defined(operands[1], place)
        # The methods are `hash`, which is the third, and some that are pure.
        when :opt_newarray_send then reach([:hash, 3].include?(operands[1]) ? CONTAINED : PURE)
        else reach(OPEN)
        end
      end

      def examine_constant(name)
        reach(CONSTANTS[name]) unless name == :InternalFunction
      end

      def examine_defined(subject, place)
        return unless subject.is_a?(Symbol)
        return demand(place == :template) if subject.to_s.match?(/\A@\w/)

        reach([CONSTANTS, METHODS, METHODS_OF_SELF].map { |table| table[subject] }.min)
      end

      def examine_call(call, operands, previous, place)
        name, flags = call.values_at(:mid, :flag)
        block = operands.grep(Array).first
        return examine_declaration(name, block, previous, place) if loading?(place)

        if name == :require then examine_require(previous)
        # Comparisons and conversions that Ruby adds are marked as calls to `self`, so that they may be private.
        elsif (flags & RECEIVER_IS_SELF).nonzero? && name != :=== && name != :to_s then @calls_to_self << name
        elsif name && name != :'core#define_method' then examine_method(name)
        end
        examine_named_method(previous) if names_method?(call, block)
        examine(block, place) if block
      end

      def names_method?(call, block)
        return true if (call[:flag] & TAKES_BLOCK_ARGUMENT).nonzero? || call[:mid] == :respond_to?

        %i[inject reduce].include?(call[:mid]) && !(block && call[:orig_argc] < 2)
      end

      def examine_named_method(previous)
        name, operand = previous
        return if name.to_s.start_with?('getblockparam')

        demand(name == :putobject && !%i[inject reduce].include?(operand))
        examine_method(operand.to_s.to_sym)
      end

      def examine_method(name)
        @mutations += 1 if MUTATORS.match?(name)
        reach(METHODS[name]) unless name.to_s.start_with?('function_')
      end

      def examine_declaration(name, block, previous, place)
        case name
        when :require then examine_require(previous)
        when :create_function, :newfunction then demand((@functions += 1) == 1)
        else reach(DECLARATIONS[name])
        end
        examine(block, { create_function: :class, newfunction: :function }.fetch(name, place)) if block
      end

      def examine_require(previous)
        name, feature = previous
        demand(%i[putstring putchilledstring putobject].include?(name) && feature.is_a?(String))
        demand(Libraries.rubys_own?(feature) || PUPPETS_OWN.include?(feature))
      end
    end
  end
end
