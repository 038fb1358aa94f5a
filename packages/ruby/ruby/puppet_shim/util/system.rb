# frozen_string_literal: true

module Puppet
  module Util
    module Platform
      extend PuppetShim::NamesMissingParts

      %i[windows? solaris? jruby? jruby_fips? fips_enabled?].each { |question| define_singleton_method(question) { false } }
    end

    module Diff
      def diff(old, new)
        Execution.execute([Puppet[:diff], *Puppet[:diff_args].split, old, new], failonfail: false)
      end
      module_function :diff

      def string_file_diff(path, text)
        Tempfile.create('diff') do |file|
          File.write(file, text)
          notice("\n#{diff(path, file.path)}")
        end
      end
    end

    # Through the system's tools, so that Ruby needs no binding.
    module SELinux
      def selinux_support?
        File.exist?('/sys/fs/selinux/enforce')
      end

      def get_selinux_current_context(path)
        Execution.execute(['stat', '--format=%C', path]).chomp if selinux_support?
      end

      def get_selinux_default_context(path, _kind = nil)
        Execution.execute(['matchpathcon', '-n', path]).chomp if selinux_support?
      end

      def set_selinux_default_context(path, _kind = nil)
        Execution.execute(['restorecon', path]) if selinux_support?
      end
    end

    class Log < PuppetShim::StandIn
      class << self
        def levels
          PuppetShim::LOG_LEVELS.dup
        end

        def level
          Puppet.debugging? ? :debug : :info
        end

        def sendlevel?(wanted)
          levels.index(wanted) >= levels.index(level)
        end

        def create(entry)
          source = entry[:source].respond_to?(:path) ? entry[:source].path : entry[:source]&.to_s
          PuppetShim::Logging.write(entry[:level], entry[:message], source) if sendlevel?(entry[:level].to_sym)
        end
      end
    end

    module CharacterEncoding
      extend PuppetShim::NamesMissingParts

      # Text that cannot be converted is returned as it is.
      def self.convert_to_utf_8(text)
        text.encoding == Encoding::BINARY ? override_encoding_to_utf_8(text) : text.encode(Encoding::UTF_8)
      rescue EncodingError
        text
      end

      def self.override_encoding_to_utf_8(text)
        marked = text.dup.force_encoding(Encoding::UTF_8)
        marked.valid_encoding? ? marked : text
      end
    end

    # The environment wins over the settings.
    module HttpProxy
      extend PuppetShim::NamesMissingParts

      class << self
        def http_proxy_env
          given = ENV.values_at('http_proxy', 'HTTP_PROXY').compact.first
          URI.parse(given) if given
        end

        %i[host port user password].each do |part|
          define_method("http_proxy_#{part}") do
            next http_proxy_env.public_send(part) if http_proxy_env

            Puppet["http_proxy_#{part}"].then { |value| value unless value == 'none' }
          end
        end

        def no_proxy?(destination)
          host = URI(destination).host.to_s
          (ENV['no_proxy'] || ENV['NO_PROXY'] || Puppet[:no_proxy]).split(/\s*,\s*/).any? { |ending| host.end_with?(ending.delete('*')) }
        end
      end
    end
  end
end
