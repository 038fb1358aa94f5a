# frozen_string_literal: true

module Puppet
  # Files by `puppet:` URL or by path. Node knows where a URL leads, be it a module or the server.
  module FileServing
    extend PuppetShim::NamesMissingParts

    # One file, of which there is a copy at `path` for as long as the run lasts.
    class Base < PuppetShim::StandIn
      attr_reader :path
      alias full_path path

      def self.indirection
        self
      end

      # Nil if there is no such file.
      def self.find(source, _options = {})
        raise PuppetShim::Unsupported, "#{self}.indirection while compiling" if PuppetShim.compiling?

        source = source.to_s
        path = source.start_with?('puppet:') ? PuppetShim::Node.ask('fetch', source) : Util.uri_unescape(source.sub(%r{\Afile:/*}, '/'))
        new(path) if path && File.exist?(path)
      end

      def initialize(path)
        @path = path
      end
    end

    class Content < Base
      def content
        File.binread(path)
      end
    end

    class Metadata < Base
      def ftype
        File.ftype(path)
      end

      def checksum_type
        'sha256'
      end

      def checksum
        "{sha256}#{Util::Checksums.sha256_file(path)}"
      end
    end
  end
end
