# frozen_string_literal: true

module Puppet
  module Util
    module SymbolicFileMode
      CLAUSE = /\A([ugoa]+)(\+|-(?!.*X))([rwxX]*)\z/.freeze
      BITS = { 'u' => 0o700, 'g' => 0o70, 'o' => 0o7, 'a' => 0o777, 'r' => 0o444, 'w' => 0o222, 'x' => 0o111 }.freeze

      def valid_symbolic_mode?(mode)
        mode.is_a?(Integer) || mode.to_s.match?(/\A(?:0?[0-7]{1,4}|[ugoa]*[-=+][-=+rstwxXugo]*(?:,[ugoa]*[-=+][-=+rstwxXugo]*)*)\z/)
      end

      def normalize_symbolic_mode(mode)
        mode.is_a?(Integer) ? mode.to_s(8) : mode&.sub(/\A0+(?=[0-7]+\z)/, '')
      end

      def display_mode(mode)
        mode.match?(/\A[0-7]+\z/) ? mode.rjust(4, '0') : mode
      end

      def symbolic_mode_to_int(text, current = 0, directory = false)
        return text.to_i(8) if text.match?(/\A[0-7]+\z/)

        searchable = directory || current.anybits?(0o111)
        text.split(',').reduce(current & 0o7777) do |mode, clause|
          who, operator, rights = CLAUSE.match(clause)&.captures || raise(PuppetShim::Unsupported, "The mode '#{clause}'")
          masks = [who, rights.gsub('X', searchable ? 'x' : '')].map { |letters| BITS.values_at(*letters.chars).reduce(0, :|) }
          operator == '+' ? mode | masks.reduce(:&) : mode & ~masks.reduce(:&)
        end
      end
    end
  end
end
