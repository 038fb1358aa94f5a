# frozen_string_literal: true

module Puppet
  module Util
    autoload :Puppetdb, 'puppet_shim/puppetdb'
    extend PuppetShim::NamesMissingParts

    SEPARATOR = '[\\\\/]'
    SEGMENT = '[^\\\\/]+'
    ABSOLUTE_PATHS = {
      posix: %r{^/},
      # A drive, or a share; `\\?\` fits the second form.
      windows: /^(?:[a-z]:#{SEPARATOR}|#{SEPARATOR}{2}#{SEGMENT}#{SEPARATOR}#{SEGMENT})/i
    }.freeze

    module_function

    def absolute_path?(path, platform = nil)
      path.is_a?(String) && ABSOLUTE_PATHS.fetch(platform || :posix).match?(path)
    end

    def deterministic_rand_int(seed, limit)
      Random.new(seed).rand(limit)
    end

    def deterministic_rand(seed, limit)
      Util.deterministic_rand_int(seed, limit).to_s
    end

    def which(command)
      candidates = command.start_with?('/') ? [command] : ENV.fetch('PATH', '').split(':').map { |folder| File.join(folder, command) }
      candidates.find { |file| File.file?(file) && File.executable?(file) }
    end

    def symbolizehash(hash)
      hash.transform_keys { |key| key.is_a?(String) ? key.to_sym : key }
    end

    def uri_query_encode(text)
      ERB::Util.url_encode(text)
    end

    def uri_unescape(text)
      text.b.gsub(/%(\h\h)/) { Regexp.last_match(1).hex.chr }.force_encoding(text.encoding)
    end

    def withenv(variables)
      before = ENV.to_hash
      ENV.update(variables.transform_keys(&:to_s))
      yield
    ensure
      ENV.replace(before)
    end

    module Package
      extend PuppetShim::NamesMissingParts

      SEPARATOR_RANKS = { '-' => 0, '.' => 1 }.freeze

      # Types call this as they load, when there is no compile to ask.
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

    module Platform
      extend PuppetShim::NamesMissingParts

      %i[windows? solaris? jruby? fips_enabled?].each { |question| define_singleton_method(question) { false } }
    end

    module Json
      extend PuppetShim::NamesMissingParts

      class ParseError < StandardError; end

      def self.load(text, options = {})
        JSON.parse(text, symbolize_names: options[:symbolize_keys] || options[:symbolize_names])
      rescue JSON::ParserError => e
        raise ParseError, e.message
      end

      def self.dump(value, options = {})
        options[:pretty] ? JSON.pretty_generate(value) : value.to_json
      end
    end

    module Yaml
      extend PuppetShim::NamesMissingParts

      class YamlLoadError < Puppet::Error; end

      def self.safe_load(text, classes = [], file = nil)
        YAML.safe_load(text, permitted_classes: classes, aliases: true, filename: file) || false
      rescue Psych::Exception => e
        raise YamlLoadError, e.message
      end

      def self.safe_load_file(file, classes = [])
        safe_load(File.read(file, encoding: 'BOM|UTF-8'), classes, file)
      end
    end

    module Execution
      extend PuppetShim::NamesMissingParts

      OPTIONS = %i[failonfail combine stdinfile custom_environment cwd override_locale squelch sensitive].freeze

      # What a command printed, with how it ended.
      class ProcessOutput < String
        attr_accessor :exitstatus
      end

      # The two defaults hold only when no options are given at all.
      def execute(command, options = { failonfail: true, combine: true })
        unknown = (options.keys - OPTIONS).first
        raise PuppetShim::Unsupported, "The option #{unknown.inspect} of Puppet::Util::Execution.execute" if unknown

        words = Array(command).flatten.map(&:to_s)
        environment = options[:override_locale] == false ? {} : { 'LANG' => 'C', 'LC_ALL' => 'C' }
        environment.merge!((options[:custom_environment] || {}).transform_keys(&:to_s))
        streams = { in: options[:stdinfile] || File::NULL, err: options[:combine] ? %i[child out] : File::NULL }
        text = IO.popen(environment, command.is_a?(Array) ? words : command, chdir: options[:cwd] || '.', **streams, &:read)
        output = ProcessOutput.new(options[:squelch] ? '' : text)
        output.exitstatus = Process.last_status.exitstatus
        return output if output.exitstatus&.zero? || !options[:failonfail]

        shown = options[:sensitive] ? '[redacted]' : words.join(' ')
        raise ExecutionFailure, "Execution of '#{shown}' returned #{output.exitstatus}: #{output.strip}"
      rescue SystemCallError => e
        raise ExecutionFailure, "Could not execute the command: #{e.message}"
      end
      module_function :execute
    end

    module SymbolicFileMode
      CLAUSE = /\A([ugoa]+)(\+|-(?!.*X))([rwxX]*)\z/.freeze
      BITS = { 'u' => 0o700, 'g' => 0o70, 'o' => 0o7, 'a' => 0o777, 'r' => 0o444, 'w' => 0o222, 'x' => 0o111 }.freeze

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

    Logging = PuppetShim::Logging

    # Types mix these in for use on the agent.
    %i[Checksums Diff Errors SELinux Warnings].each { |name| const_set(name, ::Module.new) }
  end
end
