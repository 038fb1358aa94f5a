# frozen_string_literal: true

module Puppet
  module Pops
    # What a data type is made of, read from what stands between its brackets.
    module Types
      class PAnyType
        def generalize
          PuppetShim::Node.ask('generalized_type', self)
        end

        private

        def parameters
          PuppetShim::Node.ask('type_parameters', self)
        end

        def type_parameter(index)
          parameters.grep(PAnyType)[index] || TypeParser.new.parse('Any')
        end

        def iterate(&block)
          Iterable.on(self).each(&block)
        end
      end

      class PTypeAliasType
        def resolved_type
          PuppetShim::Node.ask('resolved_type', self)
        end

        def method_missing(name, *arguments, &block)
          resolved_type.public_send(name, *arguments, &block)
        end
      end

      class PEnumType
        def values
          parameters.grep(String)
        end

        def each(&block)
          iterate(&block)
        end
      end

      [PIntegerType, PFloatType, PNumericType].each do |kind|
        %i[from to].each_with_index do |bound, index|
          kind.define_method(bound) { parameters[index].then { |value| value if value.is_a?(Numeric) } }
        end
      end
      PIntegerType.define_method(:each) { |&block| iterate(&block) }

      [PVariantType, PTupleType].each { |kind| kind.define_method(:types) { parameters.grep(PAnyType) } }
      [POptionalType, PNotUndefType, PTypeType].each do |kind|
        kind.define_method(:type) do
          parameters.first.tap { |inner| raise PuppetShim::Unsupported, "The type inside #{self}" if inner.is_a?(String) }
        end
      end
      PSensitiveType.define_method(:type) { type_parameter(0) }
      POptionalType.alias_method :optional_type, :type
      PArrayType.define_method(:element_type) { type_parameter(0) }
      PHashType.define_method(:key_type) { type_parameter(0) }
      PHashType.define_method(:value_type) { type_parameter(1) }

      class PStructType
        Element = Struct.new(:name, :value_type)

        def elements
          (parameters.first || {}).map { |key, type| Element.new(key.is_a?(String) ? key : key.to_s[/'(.*)'/m, 1], type) }
        end

        def hashed_elements
          elements.to_h { |element| [element.name, element] }
        end
      end
    end
  end
end
