# frozen_string_literal: true

module Puppet
  module Pops
    # Data types live in Node. Ruby gets a handle with the type's text, and asks.
    module Types
      extend PuppetShim::NamesMissingParts

      class PAnyType < PuppetShim::StandIn
        include PuppetShim::Held

        attr_reader :name, :to_s
        # For a type that was inferred: the value, in an array.
        attr_accessor :bunraku_example

        def initialize(handle, name, text, details)
          @handle = handle
          @name = name
          @to_s = text
          @details = details
        end

        alias simple_name name

        def instance?(value, _guard = nil)
          PuppetShim::Node.ask('is_instance', self, value)
        end
        alias === instance?

        def assignable?(other, _guard = nil)
          PuppetShim::Node.ask('is_assignable', self, other)
        end

        def create(*arguments)
          return PuppetShim::Node.ask('new_instance', self, arguments) unless defined?(PuppetShim::Compile)

          PuppetShim::Compile.global_scope.call_function('new', [self, *arguments])
        end

        def ==(other)
          other.is_a?(PAnyType) && to_s == other.to_s
        end
        alias eql? ==

        def hash
          to_s.hash
        end

        def to_rich
          PuppetShim::Rich.new('type', @handle, to_s)
        end
      end

      %w[
        Array Binary Boolean Callable CatalogEntry Collection Default Enum Float Hash Init Integer Iterable Iterator
        NotUndef Numeric Object Optional Pattern Regexp Runtime Scalar ScalarData SemVer SemVerRange Sensitive String
        Struct Timespan Timestamp Tuple Type TypeAlias Undef URI Variant
      ].each { |name| const_set("P#{name}Type", Class.new(PAnyType)) }

      class PResourceType < PCatalogEntryType
        def type_name
          @details[0]
        end

        def title
          @details[1]
        end
      end

      class PClassType < PCatalogEntryType
        def class_name
          @details[0]
        end
      end

      class PSensitiveType
        class Sensitive
          attr_reader :unwrap

          def initialize(value)
            @unwrap = value
          end

          def to_s
            'Sensitive [value redacted]'
          end

          def inspect
            "#<#{self}>"
          end

          def ==(other)
            other.is_a?(Sensitive) && other.unwrap.eql?(unwrap)
          end
          alias eql? ==

          def hash
            unwrap.hash
          end
        end
      end

      class PBinaryType
        class Binary < PuppetShim::StandIn
          def self.from_binary_string(bytes)
            new(bytes)
          end

          def self.from_string(text)
            new(text.encode(Encoding::UTF_8))
          end

          def self.from_base64(text)
            new(text.unpack1('m'))
          end

          def self.from_base64_strict(text)
            new(text.unpack1('m0'))
          end

          attr_reader :binary_buffer

          def initialize(bytes)
            @binary_buffer = bytes.b
          end

          def to_s
            [binary_buffer].pack('m0')
          end

          def length
            binary_buffer.length
          end

          def ==(other)
            other.is_a?(Binary) && other.binary_buffer == binary_buffer
          end
          alias eql? ==

          def hash
            binary_buffer.hash
          end
        end
      end

      class Deferred < PuppetShim::StandIn
        def self.create(name, arguments = [])
          new(name, arguments)
        end

        attr_reader :name, :arguments

        def initialize(name, arguments)
          @name = name
          @arguments = arguments
        end

        def to_s
          PuppetShim::Node.ask('stringify', self)
        end

        def ==(other)
          other.is_a?(Deferred) && [name, arguments] == [other.name, other.arguments]
        end

        def hash
          [name, arguments].hash
        end

        def to_rich
          PuppetShim::Rich.new('deferred', *Bunraku::Wire.export([name, arguments]))
        end
      end

      def self.build(handle, name, text, details)
        kind = "P#{name}Type"
        known = name.match?(/\A\w+\z/) && const_defined?(kind, false)
        (known ? const_get(kind) : PTypeAliasType).new(handle, name, text, details)
      end

      class TypeParser < PuppetShim::StandIn
        def self.singleton
          new
        end

        def parse(text, _context = nil)
          PuppetShim::Node.ask('parse_type', text)
        end
      end

      class TypeCalculator < PuppetShim::StandIn
        class << self
          def singleton
            self
          end
          alias new singleton

          def instance?(type, value)
            type.instance?(value)
          end

          def assignable?(type, other)
            type.assignable?(other)
          end

          { infer_set: 'detailed', infer: 'reduced', infer_generic: 'generalized' }.each do |method, fidelity|
            define_method(method) { |value| PuppetShim::Node.ask('type_of', value, fidelity).tap { |type| type.bunraku_example = [value] } }
          end
        end
      end

      module TypeFactory
        extend PuppetShim::NamesMissingParts

        def self.deferred
          Deferred
        end

        %w[Any Boolean Data Float Integer Numeric Scalar String Undef].each do |name|
          define_singleton_method(name.downcase) { TypeParser.new.parse(name) }
        end
      end

      module TypeAsserter
        extend PuppetShim::NamesMissingParts

        def self.assert_instance_of(subject, type, value, nil_ok = false)
          return value if (nil_ok && value.nil?) || type.instance?(value)

          subject = yield(subject) if block_given?
          raise TypeAssertionError, "#{subject} has wrong type, #{PuppetShim::Node.ask('describe_mismatch', type, value)}"
        end
      end

      class TypeAssertionError < Puppet::Error; end

      class TypeMismatchDescriber < PuppetShim::StandIn
        def self.singleton
          new
        end

        def describe_mismatch(subject, expected, actual)
          return '' if expected.assignable?(actual)

          example = actual.bunraku_example
          return "#{subject} expects #{expected}, got #{actual}" if example.nil? || expected.instance?(example.first)

          "#{subject} #{PuppetShim::Node.ask('describe_mismatch', expected, example.first)}"
        end
      end

      class StringConverter < PuppetShim::StandIn
        def self.singleton
          self
        end

        def self.convert(value, format = :default)
          TypeParser.new.parse('String').create(value, format)
        end
      end

      module Iterable
        extend PuppetShim::NamesMissingParts

        def self.on(value)
          items = value.is_a?(Array) || value.is_a?(Hash) ? value : listed(value)
          items.each.extend(Breakable).tap { |enumerator| enumerator.define_singleton_method(:hash_style?) { value.is_a?(Hash) } }
        end

        # A lambda's `break()` ends the iteration, and no more.
        module Breakable
          def each
            super
          rescue StopIteration
            self
          end
        end

        def self.asserted_iterable(_caller, value, *)
          on(value)
        end

        def self.listed(value)
          PuppetShim::Compile.global_scope.call_function('map', [value]) { |item| item }
        end
        private_class_method :listed
      end
    end

    module Serialization
      extend PuppetShim::NamesMissingParts

      class ToDataConverter < PuppetShim::StandIn
        def self.convert(value, options = {})
          raise PuppetShim::Unsupported, 'ToDataConverter without rich_data' if options[:rich_data] == false

          PuppetShim::Node.ask('to_rich_data', value)
        end
      end
    end
  end
end

require 'puppet_shim/type_parts'
