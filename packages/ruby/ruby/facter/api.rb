# frozen_string_literal: true

require 'puppet_shim/unsupported'

# The part of Facter's API that facts are written against. Node has already gathered all other facts.
module Facter
  extend PuppetShim::NamesMissingParts

  module Core
    extend PuppetShim::NamesMissingParts
  end

  module Util
    extend PuppetShim::NamesMissingParts
  end

  @facts = {}
  @warned = {}

  class << self
    # `fatal` names the facts that ended an earlier process.
    def start(core, external, environment, fatal)
      @core = core
      @external = external
      @environment = environment
      @fatal = fatal
    end

    def add(name, options = {}, &block)
      define_fact(name).tap { |fact| fact.add(options, &block) }
    end

    def define_fact(name, _options = {}, &block)
      name = name.to_s.downcase
      fact = @facts[name] ||= Util::Fact.new(name, @core[name], @external[name], @environment[name])
      fact.disable if @fatal.include?(name)
      fact.instance_eval(&block) if block
      fact
    end

    # Nil for a fact that nothing defines. `os.release.major` reaches into a structured one.
    def fact(name)
      name = name.to_s
      return define_fact(name) if [@facts, @core, @external, @environment].any? { |known| known.key?(name.downcase) }

      root, *path = name.split('.')
      part = path.empty? ? nil : path.reduce(value(root)) { |whole, key| part_of(whole, key) }
      Util::Fact.new(name, part, nil, nil) unless part.nil?
    end
    alias [] fact

    def value(name)
      fact(name)&.value
    end

    def core_value(name)
      @core[name.to_s.downcase]
    end

    def custom_names
      @facts.select { |_, fact| fact.custom? }.keys
    end

    def list
      (@core.keys | @external.keys | @environment.keys | @facts.keys).sort
    end

    def to_hash
      list.reject { |name| fact(name).resolving? }.to_h { |name| [name, value(name)] }.compact
    end

    def each(&block)
      to_hash.each(&block)
    end

    def flush
      @facts.each_value(&:flush)
    end

    def version
      @core['facterversion']
    end

    def const_missing(name)
      name == :FACTERVERSION ? version : super
    end

    # Every file is loaded before any fact is resolved.
    def loadfacts; end

    def debugging?
      false
    end

    def debug(message)
      log('debug', message)
    end
    alias debugonce debug

    def warn(message)
      log('warning', message)
    end

    def warnonce(message)
      warn(message) unless @warned.key?(message)
      @warned[message] = nil
    end

    def log_exception(exception, message = nil)
      warn(message.is_a?(String) ? message : exception.message)
    end

    private

    def log(level, message)
      Bunraku::Channel.notify('log', level, message.to_s)
    end

    def part_of(whole, key)
      case whole
      when Hash then whole[key]
      when Array then whole[key.to_i] if key.match?(/\A\d+\z/)
      end
    end
  end
end
