# frozen_string_literal: true

# Facter's API, for facts, providers and functions alike. Node gathers the core and external facts.
module Facter
  extend PuppetShim::NamesMissingParts

  module Core
    extend PuppetShim::NamesMissingParts
  end

  module Util
    extend PuppetShim::NamesMissingParts
  end

  %w[fact resolution execution legacy_names].each { |part| require_relative part }
  @facts = {}
  @warned = {}
  @external = {}
  @environment = {}

  class << self
    # Whether modules' facts were resolved by another process, and given to `start` with the rest.
    attr_accessor :on_demand

    # Until this is called, only a few facts of this machine are known, and asking for another is refused.
    def start(core, external = {}, environment = {})
      @started = true
      @core = core
      @external = external
      @environment = environment
      @facts.clear
    end

    def add(name, options = {}, &block)
      define_fact(name).tap { |fact| fact.add(options, &block) }
    end

    def define_fact(name, _options = {}, &block)
      name = name.to_s.downcase
      fact = @facts[name] ||= Util::Fact.new(name, core[name], @external[name], @environment[name])
      fact.instance_eval(&block) if block
      fact
    end

    # Nil for a fact that nothing defines. `os.release.major` reaches into a structured one.
    def fact(query)
      name = query.to_s
      return define_fact(name) if [@facts, core, @external, @environment].any? { |known| known.key?(name.downcase) }

      root, *path = LEGACY_NAMES.fetch(name.downcase, name).split('.')
      part = path.empty? ? nil : path.reduce(value(root)) { |whole, key| part_of(whole, key) }
      return Util::Fact.new(name, part, nil, nil) unless part.nil?
      raise PuppetShim::Unsupported, "Facter.value(#{query.inspect}) while compiling" unless @started

      @facts[name.downcase] if path.empty? && load_definitions(name)
    end
    alias [] fact

    def value(name)
      fact(name)&.value
    end

    def core_value(name)
      core[name.to_s.downcase]
    end

    def custom_names
      @facts.select { |_, fact| fact.custom? }.keys
    end

    def list
      (core.keys | @external.keys | @environment.keys | @facts.keys).sort
    end

    def to_hash
      list.reject { |name| fact(name).resolving? }.to_h { |name| [name, value(name)] }.compact
    end

    def each(&block)
      to_hash.each(&block)
    end

    def flush
      @facts.values.each(&:flush)
    end

    def clear
      [@facts, @warned].each(&:clear)
    end
    alias reset clear

    # The shim's own. A provider may ask for a module's fact that had no value when the run began, or flush one that
    # had. Only then are the files that speak of it loaded.
    def load_definitions(name)
      return false unless on_demand

      @sources ||= PuppetShim::ModuleFiles.folders.flat_map { |folder| Dir.glob('*.rb', base: "#{folder}/facter").sort.map { |file| "#{folder}/facter/#{file}" } }
                                          .to_h { |file| [file, File.binread(file)] }
      mention = /(?:add|define_fact)[ (]+[:'"]+#{Regexp.escape(name)}\b/i
      files = @sources.select { |file, text| File.basename(file, '.rb') == name || text.match?(mention) }.keys
      files.each { |file| require file }.any?
    end

    def version
      core['facterversion']
    end

    def const_missing(name)
      name == :FACTERVERSION ? version : super
    end

    # Node decides which files are loaded, and when.
    %i[loadfacts search search_external].each { |name| define_method(name) { |*| nil } }

    def debugging?
      Puppet.debugging?
    end

    def debug(message)
      log(:debug, message) if debugging?
    end
    alias debugonce debug

    def warn(message)
      log(:warning, message)
    end

    def warnonce(message)
      warn(message) unless @warned.key?(message)
      @warned[message] = nil
    end

    def log_exception(exception, message = nil)
      warn(message.is_a?(String) ? message : exception.message)
    end

    private

    def core
      @core ||= begin
        require_relative 'this_machine'
        ThisMachine.facts
      end
    end

    def log(level, message)
      PuppetShim::Logging.write(level, message, 'Facter')
    end

    def part_of(whole, key)
      case whole
      when Hash then whole[key]
      when Array then whole[key.to_i] if key.match?(/\A\d+\z/)
      end
    end
  end
end
