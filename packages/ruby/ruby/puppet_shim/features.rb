# frozen_string_literal: true

module PuppetShim
  # Puppet.features: whether a library can be loaded. Only a yes is remembered, as the run may install the library.
  class Features
    FIXED = { posix: true, microsoft_windows: false, root: Process.euid.zero?, manages_symlinks: true }.freeze
    LIBRARIES = { libshadow: 'shadow', diff: 'diff/lcs', ssh: 'net/ssh', telnet: 'net/telnet' }.freeze

    def initialize
      @tests = FIXED.transform_values { |answer| -> { answer } }
      @tests[:libuser] = -> { %w[/usr/sbin/lgroupadd /usr/sbin/luseradd].all? { |tool| File.executable?(tool) } }
      @results = {}
    end

    def add(name, options = {}, &test)
      @results.delete(name.to_sym)
      @tests[name.to_sym] = -> { Array(options[:libs]).all? { |library| loadable?(library) } && passes?(name, test) }
    end

    # Modules define tests of their own with this, and keep the answers in `@results`.
    alias meta_def define_singleton_method

    def method_missing(method, *)
      return super unless method.to_s.end_with?('?')

      name = method.to_s.chop.to_sym
      ModuleFiles.load_first("puppet/feature/#{name}.rb") unless @tests.key?(name)
      @results[name] ||= @tests.key?(name) ? !!@tests[name].call : loadable?(LIBRARIES.fetch(name, name.to_s))
    end

    def respond_to_missing?(method, *)
      method.to_s.end_with?('?')
    end

    private

    def passes?(name, test)
      test.nil? || test.call
    rescue StandardError, LoadError => e
      Puppet.debug("The test of the feature #{name} failed: #{e.message}")
      false
    end

    def loadable?(library)
      Gem.clear_paths if @missed && !Object.autoload?(:Gem)
      require library
      true
    rescue LoadError
      @missed = true
      false
    end
  end
end
