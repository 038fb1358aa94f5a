# frozen_string_literal: true

require 'puppet_shim/providers/native_provider'

module PuppetShim
  # The providers of a type that Node has providers of. A Ruby one is loaded only when it is named or may be the
  # default: from a module, or else from `bundled`, or else from an installed Puppet.
  module NativeChoice
    # What Puppet's own default has, and so what a module's provider must beat.
    USUAL_SPECIFICITY = Hash.new(0).merge(package: 106, service: 207).freeze

    def load_providers
      providify
    end

    def provider(name)
      super || native_provider(name)
    end

    def serving_provider(name)
      (native_provider(name) unless provider_files.key?(name.to_sym)) || provider(name)
    end

    def defaultprovider
      @defaultprovider ||= begin
        usual = Node.ask('native_providers', name.to_s).last
        rivals = load_rivals.select { |it| it.suitable? && it.default? && it.specificity > USUAL_SPECIFICITY[name] }
        rivals.max_by(&:specificity) || (usual ? serving_provider(usual) : load_all && super)
      end
    end

    def providers_by_source
      [defaultprovider].compact
    end

    def const_missing(constant)
      constant.to_s[/\AProvider(\w+)\z/, 1]&.then { |named| provider(named.downcase) } || super
    end

    private

    def native_provider(name)
      (@native_providers ||= {})[name.to_sym] ||= begin
        names, usual = Node.ask('native_providers', self.name.to_s)
        NativeProvider.serving(self, name) if [*names, usual].include?(name.to_s)
      end
    end

    def load_provider(name, file = provider_files[name.to_sym] || shipped_files[name.to_sym])
      super
    end

    def shipped_files
      @shipped_files ||= provider_files_in([NativeType::BUNDLED, *InstalledPuppet.open])
    end

    # Node's service and package providers can be asked for each step, so they can be a parent. The others have no such steps.
    def parent_provider(name, parent)
      found = parent.nil? || parent.is_a?(Class) ? super : provider(parent)
      return found if found && (%i[service package].include?(self.name) || !(found < NativeProvider))

      raise Unsupported, "Puppet's #{self.name} provider '#{found&.name || parent}', the parent of '#{name}',"
    end

    def load_rivals
      provider_files.select { |_, file| File.binread(file).match?(/^\s*defaultfor\b/n) }.keys.map { |rival| optional(rival) }.compact
    end

    def load_all
      (provider_files.keys | shipped_files.keys).each { |candidate| optional(candidate) }
    end

    # Most are for other systems, and need what only those have.
    def optional(candidate)
      provider(candidate)
    rescue StandardError, ScriptError => e
      Puppet.debug("The #{name} provider '#{candidate}' cannot be loaded: #{e.message}")
      nil
    end
  end
end
