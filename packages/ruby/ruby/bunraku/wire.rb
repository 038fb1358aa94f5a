# frozen_string_literal: true

module Bunraku
  autoload :GuardedFacts, 'bunraku/guarded_facts'

  # Turns Ruby objects into what may cross to Node and back: plain data, and a Rich for anything else.
  module Wire
    MAX_DEPTH = 1000
    UNCONVERTED = [Encoding::UTF_8, Encoding::US_ASCII, Encoding::BINARY].freeze
    SENSITIVE = 'Puppet::Pops::Types::PSensitiveType::Sensitive'
    BINARY = 'Puppet::Pops::Types::PBinaryType::Binary'
    REGEXP_FLAGS = Regexp::IGNORECASE | Regexp::EXTENDED | Regexp::MULTILINE

    # A tag and its fields.
    class Rich
      def self._load(bytes)
        tag, *fields = Marshal.load(bytes)
        Wire.builders.fetch(tag).call(*fields)
      end

      def initialize(tag, *fields)
        @marshal_dump = [tag, *fields]
      end

      attr_reader :marshal_dump
    end

    @builders = {
      'symbol' => :to_sym.to_proc,
      'regexp' => ->(source) { Regexp.new(source) },
      'sensitive' => ->(value) { Object.const_get(SENSITIVE).new(value) },
      'binary' => ->(base64) { Object.const_get(BINARY).from_binary_string(base64.unpack1('m')) },
      'deferred' => ->(name, arguments) { Puppet::Pops::Types::TypeFactory.deferred.create(name, arguments) }
    }
    @fallback = :to_s.to_proc

    class << self
      # What makes the Ruby object for each tag.
      attr_reader :builders
      # What exports an object of any class not known here.
      attr_writer :fallback
      # By their identity, the arrays and hashes that Node has already, each with what names it. Mostly nil.
      attr_accessor :stand_ins

      def export(value, depth = 0)
        case value
        when String then export_string(value)
        when nil, true, false, Integer, Float, Rich then value
        when Array, Hash then @stand_ins&.[](value) || export_collection(value, depth + 1)
        when Symbol then Rich.new('symbol', value.to_s)
        when Regexp then Rich.new('regexp', (value.options & REGEXP_FLAGS).zero? ? value.source : value.to_s)
        else export_object(value, depth)
        end
      end

      private

      def export_string(text)
        text = text.encode(Encoding::UTF_8) unless UNCONVERTED.include?(text.encoding)
        # A copy drops any subclass, singleton or instance variable, and shares the bytes.
        String.new(text)
      end

      def export_collection(value, depth)
        raise ArgumentError, "A value contains itself or is nested over #{MAX_DEPTH} deep" if depth > MAX_DEPTH
        return value.map { |item| export(item, depth) } if value.is_a?(Array)

        copy = {}
        value.each_pair { |key, item| copy[export(key, depth)] = export(item, depth) }
        copy
      end

      def export_object(value, depth)
        case value.class.name
        when SENSITIVE then Rich.new('sensitive', export(value.unwrap, depth + 1))
        when BINARY then Rich.new('binary', [value.binary_buffer].pack('m0'))
        else @fallback.call(value)
        end
      end
    end
  end
end
