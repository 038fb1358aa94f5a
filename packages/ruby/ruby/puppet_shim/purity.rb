# frozen_string_literal: true

module PuppetShim
  # Tells from bytecode whether code can depend on, or change, anything but its input and what it asks of Node.
  # Only what is listed here passes: a clock, a file, a random number or state kept between calls does not.
  class Purity
    def self.table(names)
      names.to_h { |name| [name, true] }.freeze
    end

    DATA_CLASSES = [Array, Comparable, Enumerable, FalseClass, Float, Hash, Integer, MatchData, NilClass, Numeric,
                    Range, Regexp, String, Symbol, TrueClass].freeze
    UNPREDICTABLE = %i[hash sample shuffle shuffle! to_proc].freeze
    METHODS = table(DATA_CLASSES.flat_map { |kind| kind.public_instance_methods(false) } - UNPREDICTABLE + %i[
      ! != !~ call call_function class debug dup equal? escape function_versioncmp instance_of? is_a? kind_of? last_match
      lookupvar message new quote respond_to? tap then version versioncmp with_index with_object
      core#hash_merge_kwd core#hash_merge_ptr core#raise
      decode64 digest encode64 generate hexdigest parse pretty_generate shellescape shelljoin strict_decode64
      strict_encode64 to_json to_yaml unwrap url_encode urlsafe_decode64 urlsafe_encode64
      build ipv4? ipv6? mask to_range
    ])
    METHODS_OF_SELF = table(%i[
      _ Array Float Integer String block_given? call_function closure_scope fail format has_variable? lambda lookupvar
      proc raise require scope sprintf
    ])
    CONSTANTS = table(DATA_CLASSES.map { |kind| kind.name.to_sym } + %i[
      ArgumentError Error NoMethodError ParseError RuntimeError StandardError TypeError
      Base64 Digest ERB IPAddr InvalidAddressError JSON MD5 SHA1 SHA256 SHA512 Shellwords URI Generic
      Package Pops PSensitiveType Puppet Sensitive Types Util
    ])
    STATEFUL_INSTRUCTION = /global|classvariable|\Adefine(?:class|s?method)|setconstant|once|super|builtin/.freeze
    RECEIVER_IS_SELF = 4
    CATCH_TABLE, INSTRUCTIONS = 12, 13

    # `fresh_self` says that each call has its own `self`, as a template does.
    def initialize(owner, fresh_self: false)
      @owner = owner
      @fresh_self = fresh_self
      @verdicts = {}
    end

    def pure_method?(name)
      @verdicts.fetch(name) do
        @verdicts[name] = true # For a method that calls itself.
        method = @owner.instance_method(name)
        code = RubyVM::InstructionSequence.of(method)
        @file ||= method.source_location&.first
        @verdicts[name] = !code.nil? && pure_code?(code.to_a, 0)
      end
    end

    private

    # `depth` counts the blocks around `code` within its method. A local from further out outlives the call.
    def pure_code?(code, depth)
      code[CATCH_TABLE].all? { |_kind, handler| handler.nil? || pure_code?(handler, depth + 1) } &&
        code[INSTRUCTIONS].all? { |step| !step.is_a?(Array) || pure_step?(step, depth) }
    end

    def pure_step?((name, *operands), depth)
      case name
      when STATEFUL_INSTRUCTION then false
      when /instancevariable/ then @fresh_self
      when /\A[gs]et(?:local|blockparam)/ then (operands[1] || name[-1].to_i) <= depth
      when :objtostring, :invokeblock then true
      when :getconstant then CONSTANTS.key?(operands.first)
      when :opt_getconstant_path then operands.first.all? { |segment| segment.empty? || CONSTANTS.key?(segment) }
      when :defined then operands[1].to_s.start_with?('@') ? @fresh_self : CONSTANTS.key?(operands[1])
      else operands.all? { |operand| pure_operand?(operand, depth) }
      end
    end

    def pure_operand?(operand, depth)
      case operand
      when Symbol then !UNPREDICTABLE.include?(operand) && (METHODS.key?(operand) || !Object.method_defined?(operand))
      when Hash then !operand.key?(:mid) || pure_call?(operand[:mid], operand[:flag])
      when Array then !operand.first.to_s.start_with?('YARVInstructionSequence') || pure_code?(operand, depth + 1)
      else true
      end
    end

    def pure_call?(name, flags)
      # `when` marks its comparison in the same way, so that it may be private.
      return METHODS.key?(name) if (flags & RECEIVER_IS_SELF).zero? || name == :===
      return false unless @owner.method_defined?(name) || @owner.private_method_defined?(name)

      @owner.instance_method(name).source_location&.first == @file ? pure_method?(name) : METHODS_OF_SELF.key?(name)
    end
  end
end
