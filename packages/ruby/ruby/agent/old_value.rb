# frozen_string_literal: true

module Bunraku
  module Agent
    # A property's value as its provider gave it, in a form that the journal can keep. Providers tell a symbol from a
    # string, and the way to Node does not.
    module OldValue
      module_function

      def keepable?(value)
        case value
        when Array, Hash then value.to_a.all? { |part| keepable?(part) }
        when nil, true, false, Numeric, String, Symbol then true
        else sensitive?(value)
        end
      end

      def dump(value)
        case value
        when Symbol then { 'symbol' => value.to_s }
        when Array then value.map { |item| dump(item) }
        when Hash then { 'pairs' => dump(value.to_a) }
        else sensitive?(value) ? { 'sensitive' => dump(value.unwrap) } : value
        end
      end

      def load(kept)
        return kept.map { |item| load(item) } if kept.is_a?(Array)
        return kept unless kept.is_a?(Hash)

        kind, inner = kept.first
        return inner.to_sym if kind == 'symbol'

        kind == 'pairs' ? load(inner).to_h : Puppet::Pops::Types::PSensitiveType::Sensitive.new(load(inner))
      end

      def none?(value)
        [nil, :absent, [:absent]].include?(value)
      end

      # A provider may read back as text what it was given as a number.
      def same?(one, other)
        comparable(one) == comparable(other)
      end

      def comparable(value)
        return [] if none?(value)
        return comparable(value.unwrap) if sensitive?(value)

        value.is_a?(Hash) ? value.map { |pair| comparable(pair) }.sort : [value].flatten.map(&:to_s)
      end

      def sensitive?(value)
        value.class.name == Wire::SENSITIVE
      end
    end
  end
end
