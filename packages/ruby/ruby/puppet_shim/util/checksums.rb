# frozen_string_literal: true

module Puppet
  module Util
    # Digests of text and files, and the form `{sha256}…`.
    module Checksums
      ALGORITHMS = %w[md5 sha1 sha224 sha256 sha384 sha512].freeze
      LITE_BYTES = 512

      module_function

      ALGORITHMS.each do |algorithm|
        digest = -> { OpenSSL::Digest.new(algorithm.upcase) }
        define_method(algorithm) { |text| digest.call.hexdigest(text) }
        define_method("#{algorithm}?") { |text| text.match?(/\A\h{#{digest.call.digest_length * 2}}\z/) }
        define_method("#{algorithm}_file") { |path| digest.call.file(path.to_s).hexdigest }
        define_method("#{algorithm}lite") { |text| digest.call.hexdigest(text.byteslice(0, LITE_BYTES)) }
        define_method("#{algorithm}lite_file") { |path| digest.call.hexdigest(File.binread(path, LITE_BYTES) || '') }
        define_method("#{algorithm}_stream") { |&fill| digest.call.tap(&fill).hexdigest }
        module_function(*['', '?', '_file', 'lite', 'lite_file', '_stream'].map { |suffix| "#{algorithm}#{suffix}" })
      end

      def known_checksum_types
        ALGORITHMS.map(&:to_sym) + %i[md5lite sha1lite sha256lite mtime ctime none]
      end

      def checksum?(text)
        text.is_a?(String) && text.match?(/\A\{\w{3,10}\}\S+/)
      end

      def sumtype(text)
        text[/\A\{(\w+)\}/, 1]
      end

      def sumdata(text)
        text[/\A\{\w+\}(.+)/, 1]
      end
    end
  end
end
