# frozen_string_literal: true

module PuppetShim
  autoload :FileWriter, 'puppet_shim/util/file_writer'

  slash = '[\\\\/]'
  segment = '[^\\\\/]+'
  ABSOLUTE_PATHS = {
    posix: %r{^/},
    # A drive, or a share; `\\?\` fits the second form.
    windows: /^(?:[a-z]:#{slash}|#{slash}{2}#{segment}#{slash}#{segment})/i
  }.freeze
end

module Puppet
  # Types, attributes and providers include this, so a constant here hides a module's own of the same name.
  module Util
    autoload :Puppetdb, 'puppet_shim/puppetdb'
    extend PuppetShim::NamesMissingParts

    {
      accounts: %i[POSIX SUIDManager], checksums: %i[Checksums], execution: %i[Execution],
      file_mode: %i[SymbolicFileMode], file_parsing: %i[FileParsing], file_type: %i[FileType], formats: %i[Json Yaml],
      ini_config: %i[IniConfig], mixins: %i[Docs Errors Tagging Warnings], package: %i[Package],
      retry_action: %i[RetryAction], system: %i[CharacterEncoding Diff HttpProxy Log Platform SELinux]
    }.each { |file, names| names.each { |name| autoload name, "puppet_shim/util/#{file}" } }

    Logging = PuppetShim::Logging

    %i[uid gid get_posix_field].each { |name| define_singleton_method(name) { |*arguments| POSIX.public_send(name, *arguments) } }

    # Modules add their own helpers here, and some use another's without a `require`, trusting that it has been loaded.
    def self.const_missing(name)
      file = PuppetShim::ModuleFiles.find("puppet/util/#{name.to_s.gsub(/(?<=[a-z])(?=[A-Z])/, '_').downcase}.rb")
      file && require(file) && const_defined?(name, false) ? const_get(name, false) : super
    end

    module_function

    def absolute_path?(path, platform = nil)
      path.is_a?(String) && PuppetShim::ABSOLUTE_PATHS.fetch(platform || :posix).match?(path)
    end

    def deterministic_rand_int(seed, limit)
      Random.new(seed).rand(limit)
    end

    def deterministic_rand(seed, limit)
      Util.deterministic_rand_int(seed, limit).to_s
    end

    def which(command)
      command = command.to_s
      candidates = command.start_with?('/') ? [command] : ENV.fetch('PATH', '').split(':').map { |folder| File.join(folder, command) }
      candidates.find { |file| File.file?(file) && File.executable?(file) }
    end

    def symbolizehash(hash)
      hash.transform_keys { |key| key.is_a?(String) ? key.to_sym : key }
    end

    # Everything but what a path may hold. A query's values are encoded one by one.
    def uri_encode(text, options = {})
      rest, mark, fragment = options[:allow_fragment] ? text.partition('#') : [text, '', '']
      path, question, query = rest.partition('?')
      encode = ->(part) { part.b.gsub(%r{[^\w\-.!~*'();/?:@&=+$,\[\]]}n) { |byte| format('%%%02X', byte.ord) } }
      pairs = query.split('&').map { |pair| pair.split('=', 2).map { |part| Util.uri_query_encode(part) }.join('=') }
      "#{encode.call(path)}#{question}#{pairs.join('&')}#{mark}#{encode.call(fragment)}".force_encoding(Encoding::UTF_8)
    end

    def uri_query_encode(text)
      ERB::Util.url_encode(text)
    end

    def uri_unescape(text)
      text.b.gsub(/%(\h\h)/) { Regexp.last_match(1).hex.chr }.force_encoding(text.encoding)
    end

    def uri_to_path(uri)
      Util.uri_unescape(uri.path) if uri.is_a?(URI)
    end

    def path_to_uri(path)
      URI::Generic.build(scheme: 'file', path: Util.uri_encode(path)) if path
    end

    def get_env(name, _platform = nil)
      ENV[name]
    end

    def set_env(name, value = nil, _platform = nil)
      ENV[name] = value
    end

    def withenv(variables, _platform = nil)
      before = ENV.to_hash
      variables.each { |name, value| ENV[name.to_s] = value }
      yield
    ensure
      ENV.replace(before)
    end

    def withumask(mask)
      before = File.umask(mask)
      yield
    ensure
      File.umask(before)
    end

    def replace_file(path, mode, options = {}, &fill)
      PuppetShim::FileWriter.replace(path, (mode.is_a?(String) ? mode.to_i(8) : mode) || 0o644, options[:staging_location], &fill)
    end

    def thinmark
      start = Time.now
      yield
      Time.now - start
    end
  end
end
