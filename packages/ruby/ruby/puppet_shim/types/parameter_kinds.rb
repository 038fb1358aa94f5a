# frozen_string_literal: true

module Puppet
  module Coercion
    BOOLEANS = { 'true' => true, 'false' => false, 'yes' => true, 'no' => false }.freeze

    def self.boolean(value)
      BOOLEANS.fetch(value.to_s.downcase) { raise 'expected a boolean value' }
    end

    def self.boolean_values
      BOOLEANS.keys
    end
  end

  class Parameter
    class Boolean < Parameter
      def self.initvars
        super
        newvalues(*Coercion.boolean_values)
      end

      def unsafe_munge(given)
        Coercion.boolean(given)
      end
    end

    # One absolute path, or a list of them.
    class Path < Parameter
      def self.accept_arrays(accepts = true)
        @accept_arrays = accepts
      end

      def self.arrays?
        !!@accept_arrays
      end

      def validate_path(paths)
        self.fail "#{name} only accepts a single path, not an array of paths" if paths.is_a?(Array) && !self.class.arrays?
        self.fail "#{name} must be a fully qualified path" unless Array(paths).all? { |path| absolute_path?(path) }
        paths
      end

      def unsafe_validate(paths)
        validate_path(paths)
      end

      def unsafe_munge(paths)
        paths
      end
    end

    # Arguments for a package manager, as strings and hashes. Text with a space in it gets double quotes.
    class PackageOptions < Parameter
      def unsafe_munge(given)
        (given.is_a?(Array) ? given : [given]).map do |option|
          next quote(option) if option.is_a?(String)

          self.fail 'Expected either a string or hash of options' unless option.is_a?(Hash)
          option.map { |pair| pair.map { |part| quote(part) } }.to_h
        end
      end

      def quote(text)
        text.include?(' ') ? %("#{text.gsub('"') { '\"' }}") : text
      end
    end
  end
end
