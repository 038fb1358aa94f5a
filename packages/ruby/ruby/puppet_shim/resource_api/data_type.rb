# frozen_string_literal: true

require 'puppet_shim/resource_api/data_type_reader'

module Puppet
  module ResourceApi
    # The data type of an attribute. An agent has no modules' type aliases, so only Puppet's own types are allowed.
    class DataType
      SIMPLE = {
        'Any' => [BasicObject], 'Boolean' => [true, false], 'Default' => [:default], 'Regexp' => [Regexp], 'Undef' => [nil],
        'Scalar' => [String, Numeric, true, false, Regexp], 'ScalarData' => [String, Numeric, true, false]
      }.freeze
      NUMBERS = { 'Integer' => Integer, 'Float' => Float, 'Numeric' => Numeric }.freeze
      # These reach a provider as text.
      TEXTUAL = %w[SemVer SemVerRange Timespan Timestamp URI].freeze
      COMPOSITE = %w[Array Binary Collection Data Enum Hash NotUndef Optional Pattern RichData Sensitive String Struct Tuple Variant].freeze

      attr_reader :name, :parameters

      def self.parse(text)
        DataTypeReader.new(text).whole
      end

      def initialize(name, parameters, text)
        known = SIMPLE.key?(name) || NUMBERS.key?(name) || TEXTUAL.include?(name) || COMPOSITE.include?(name)
        raise PuppetShim::Unsupported, "The data type #{name} in the Resource API" unless known

        @name = name
        @parameters = parameters
        @text = text
      end

      def to_s
        @text.gsub(/\s+/, ' ')
      end

      def omissible?
        name == 'Optional'
      end

      def instance?(value)
        return SIMPLE[name].any? { |kind| kind === value } if SIMPLE.key?(name)
        return value.is_a?(NUMBERS[name]) && within?(value, parameters) if NUMBERS.key?(name)

        TEXTUAL.include?(name) || send("#{name.downcase}?", value)
      end
      alias === instance?

      private

      def within?(number, (least, most))
        (!least.is_a?(Numeric) || number >= least) && (!most.is_a?(Numeric) || number <= most)
      end

      def types
        parameters.grep(DataType)
      end

      def sizes
        parameters.drop(types.size)
      end

      # A string stands for itself, and no parameter for anything.
      def inner?(value)
        parameters.empty? || parameters.first === value
      end

      def optional?(value)
        value.nil? || inner?(value)
      end

      def notundef?(value)
        !value.nil? && inner?(value)
      end

      def sensitive?(value)
        value.is_a?(Pops::Types::PSensitiveType::Sensitive) && inner?(value.unwrap)
      end

      def binary?(value)
        value.is_a?(Pops::Types::PBinaryType::Binary)
      end

      def variant?(value)
        types.any? { |type| type.instance?(value) }
      end

      def string?(value)
        value.is_a?(String) && within?(value.size, parameters)
      end

      def enum?(value)
        words = parameters.grep(String)
        value.is_a?(String) && (words.empty? || words.any? { |word| parameters.last == true ? word.casecmp?(value) : word == value })
      end

      def pattern?(value)
        value.is_a?(String) && (parameters.empty? || parameters.any? { |pattern| value.scrub.match?(pattern) })
      end

      def collection?(value)
        (value.is_a?(Array) || value.is_a?(Hash)) && within?(value.size, sizes)
      end

      def array?(value)
        value.is_a?(Array) && collection?(value) && (types.empty? || value.all?(types.first))
      end

      def hash?(value)
        value.is_a?(Hash) && collection?(value) && (types.empty? || (value.keys.all?(types[0]) && value.values.all?(types[1])))
      end

      def tuple?(value)
        return value.is_a?(Array) if types.empty?
        return false unless value.is_a?(Array) && within?(value.size, sizes.empty? ? [types.size] * 2 : sizes)

        value.each_with_index.all? { |item, index| (types[index] || types.last).instance?(item) }
      end

      def struct?(value)
        return value.is_a?(Hash) if parameters.empty? || !value.is_a?(Hash)

        members = parameters.first.map { |key, type| [key.is_a?(DataType) ? key.parameters.first : key, key, type] }
        (value.keys - members.map(&:first)).empty? && members.all? do |word, key, type|
          next type.instance?(value[word]) if value.key?(word)

          key.is_a?(DataType) ? key.omissible? : type.instance?(nil)
        end
      end

      def data?(value)
        return value.all? { |item| data?(item) } if value.is_a?(Array)
        return value.keys.all?(String) && data?(value.values) if value.is_a?(Hash)

        value.nil? || SIMPLE['ScalarData'].any? { |kind| kind === value }
      end

      def richdata?(_value)
        true
      end
    end
  end
end
