# frozen_string_literal: true

module Puppet
  module Util
    module Package
      extend PuppetShim::NamesMissingParts

      SEPARATOR_RANKS = { '-' => 0, '.' => 1 }.freeze

      def versioncmp(first, second, ignore_trailing_zeroes = false)
        versions = [first, second]
        versions.map! { |version| version.sub(/\A([^-]*?)[.0]*(?=-|\z)/, '\1') } if ignore_trailing_zeroes
        left, right = versions.map { |version| version.scan(/[-.]|\d+|[^-.\d]+/) }
        differing = left.zip(right).find { |ours, theirs| theirs && ours != theirs }
        differing ? Package.compare_parts(*differing) : versions.first <=> versions.last
      end
      module_function :versioncmp

      # A number with a leading zero is compared as text.
      def self.compare_parts(*parts)
        numeric = parts.all?(/\A[1-9]/)
        left, right = parts.map { |part| [SEPARATOR_RANKS.fetch(part, 2), numeric ? part.to_i : part.upcase] }
        left <=> right
      end
    end
  end
end
