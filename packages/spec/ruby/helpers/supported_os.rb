# frozen_string_literal: true

autoload :FacterDB, 'facterdb'

RSpec.configure do |config|
  config.add_setting :default_facter_version
  config.add_setting :facterdb_string_keys, default: false
end

# `on_supported_os`, under the names of the rspec-puppet-facts gem.
module RspecPuppetFacts
  def on_supported_os(options = {})
    systems = Bunraku::Spec::FactSets.of(
      options[:supported_os] || RspecPuppetFacts.meta_supported_os,
      hardware: Array(options[:hardwaremodels] || 'x86_64'),
      facter: options[:facterversion] || RSpec.configuration.default_facter_version
    )
    warn 'facterdb has no facts for any of the systems that a spec asks for' if systems.empty? && !ENV['SPEC_FACTS_OS']
    systems.to_h { |name, facts| [name, RspecPuppetFacts.completed(name, facts)] }
  rescue Bunraku::Spec::MissingGem => e
    # RSpec would repeat it for each spec file.
    Bunraku::Spec::Node.ask('missing_gem', e.message)
  end

  def add_custom_fact(name, value, options = {})
    RspecPuppetFacts.register_custom_fact(name, value, options)
  end

  class << self
    def register_custom_fact(name, value, options)
      custom_facts[name.to_s] = { value: value, options: options }
    end

    def custom_facts
      @custom_facts ||= {}
    end

    def metadata
      @metadata ||= JSON.parse(File.read('metadata.json', encoding: 'bom|utf-8'))
    end

    def meta_supported_os
      metadata['operatingsystem_support'] or raise 'metadata.json has no operatingsystem_support'
    end

    def common_facts
      @common_facts ||= { puppetversion: Puppet.version, rubysitedir: RbConfig::CONFIG['sitelibdir'], rubyversion: RUBY_VERSION }
    end

    def reset
      @custom_facts = @metadata = @common_facts = nil
    end

    # A copy that the spec may change.
    def completed(system, recorded)
      key = RSpec.configuration.facterdb_string_keys ? :to_s : :to_sym
      facts = Marshal.load(Marshal.dump(recorded)).merge(common_facts).transform_keys(&key)
      custom_facts.each do |name, fact|
        confine, exclude, merges = fact[:options].values_at(:confine, :exclude, :merge_facts)
        next if (confine && !Array(confine).include?(system)) || Array(exclude).include?(system)

        value = fact[:value].respond_to?(:call) ? fact[:value].call(system, facts) : fact[:value]
        facts[name.public_send(key)] = merges ? merged(facts[name.public_send(key)], value) : value
      end
      facts
    end

    # At every depth. The keys within a fact are strings.
    def merged(old, new)
      return new unless new.is_a?(Hash)

      new.each_with_object(old.is_a?(Hash) ? old.dup : {}) { |(key, value), all| all[key.to_s] = merged(all[key.to_s], value) }
    end
  end
end
