# frozen_string_literal: true

module Puppet
  class Property
    # A set of names, which the provider reads and writes as one delimited string. Unless the parameter named by
    # `membership` is `inclusive`, the names that are already there stay.
    class List < Property
      def membership
        :membership
      end

      def delimiter
        ','
      end

      def inclusive?
        resource[membership] == :inclusive
      end

      def retrieve
        found = provider&.send(name) || :absent
        found.is_a?(String) ? found.split(delimiter) : found
      end

      def should
        dearrayify(inclusive? ? @should : add_should_with_current(@should, retrieve)) if @should
      end

      def add_should_with_current(wanted, current)
        wanted | (current.is_a?(Array) ? current : [])
      end

      def dearrayify(names)
        names.sort.join(delimiter)
      end

      def prepare_is_for_comparison(is)
        dearrayify(is == :absent ? [] : is)
      end

      def insync?(is)
        !is || prepare_is_for_comparison(is) == should
      end

      def is_to_s(value)
        value == :absent ? super : value.join(delimiter)
      end
    end

    class OrderedList < List
      def dearrayify(names)
        names.join(delimiter)
      end
    end

    # The same for a hash, given as one or as `key=value` strings. A key that must go is set to nil.
    class KeyValue < Property
      singleton_class.attr_accessor :log_only_changed_or_new_keys

      validate do |given|
        next if given.is_a?(Hash) || (given.is_a?(String) && given.include?(separator))

        raise ArgumentError, "The #{name} property must be a hash, or key/value pairs separated by '#{separator}'"
      end

      munge { |given| given.is_a?(Hash) ? given.map { |key, value| [key.to_s.strip.to_sym, value.to_s] }.to_h : given }

      def membership
        :key_value_membership
      end

      def separator
        '='
      end

      def delimiter
        ';'
      end

      def inclusive?
        resource[membership] == :inclusive
      end

      def retrieve
        provider&.send(name) || :absent
      end

      def hashify_should
        return @should.first if @should.first.is_a?(Hash)

        @should.map { |pair| pair.split(separator) }.map { |key, value| [key.strip.to_sym, value] }.to_h
      end

      def process_current_hash(current)
        current == :absent ? {} : current.transform_values { |value| value unless inclusive? }
      end

      def should
        process_current_hash(retrieve).merge(hashify_should) if @should
      end

      def insync?(is)
        !is || is == should
      end

      def hash_to_key_value_s(pairs)
        return pairs.to_s unless pairs.is_a?(Hash)

        pairs = pairs.slice(*hashify_should.keys) if self.class.log_only_changed_or_new_keys
        pairs.map { |pair| pair.join(separator) }.join(delimiter)
      end
      alias is_to_s hash_to_key_value_s
      alias should_to_s hash_to_key_value_s
    end
  end
end
