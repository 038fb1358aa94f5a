# frozen_string_literal: true

module PuppetShim
  # A type's providers and their features, and which provider is the default.
  module ProviderChoice
    Feature = Struct.new(:name, :docs, :methods)

    attr_writer :defaultprovider

    def provide(name, options = {}, &definition)
      providify
      unprovide(name)
      made = Subclassing.declare(parent_provider(name, options[:parent]), name)
      made.include(feature_module).extend(feature_module)
      { resource_type: self }.merge(options).each do |setting, value|
        made.public_send("#{setting}=", value) if made.respond_to?("#{setting}=")
      end
      Subclassing.publish(self, 'Provider', made)
      made.class_eval(&definition) if definition && !PuppetShim.compiling?
      made.postinit if made.respond_to?(:postinit)
      provider_hash[name.to_sym] = made
    end

    def unprovide(name)
      @defaultprovider = nil if @defaultprovider&.name == name.to_sym
      provider_hash.delete(name.to_sym)
    end

    def provider_hash
      @provider_hash ||= {}
    end

    def providers
      provider_hash.keys
    end

    def provider(name)
      load_provider(name) unless provider_hash.key?(name.to_sym)
      provider_hash[name.to_sym]
    end

    def validprovider?(name)
      !!provider_hash[name.to_sym]&.suitable?
    end

    def suitableprovider
      provider_hash.values.select(&:suitable?).reject { |candidate| candidate.name == :fake }
    end

    # Nil while none is suitable. One that claims to be the default goes before one that does not.
    def defaultprovider
      @defaultprovider ||= begin
        suitable = suitableprovider
        claiming = suitable.select(&:default?)
        _, best = (claiming.empty? ? suitable : claiming).group_by(&:specificity).max_by(&:first)
        if best && best.size > 1
          Puppet.warning("Found multiple default providers for #{name}: #{best.map(&:name).join(', ')}; using #{best.first.name}")
        end
        best&.first
      end
    end

    # Providers that read one database, as apt and dpkg do, would list the same things.
    def providers_by_source
      [defaultprovider, *suitableprovider].compact.uniq(&:source)
    end

    def providify
      return if paramclass(:provider)

      newparam(:provider) do
        desc 'Which provider manages the resource.'
        defaultto { resource.class.defaultprovider&.name }
        validate do |given|
          given = given.first if given.is_a?(Array)
          next if given.is_a?(Puppet::Provider) || resource.class.serving_provider(given)

          raise ArgumentError, "Invalid #{resource.type} provider '#{given}'"
        end
        munge do |given|
          resource.provider = given.is_a?(Array) ? given.first : given
          resource.provider.class.name
        end
      end
    end

    # A provider has a feature if it says so, or has all of its `methods`.
    def feature(name, docs = nil, options = {})
      name = name.to_sym
      needed = (feature_table[name] = Feature.new(name, docs, options[:methods])).methods
      feature_module.define_method("#{name}?") do
        owner = is_a?(Class) ? self : self.class
        owner.declared_feature?(name) || (!needed.nil? && needed.all? { |method| owner.public_method_defined?(method) })
      end
    end

    def features
      feature_table.keys
    end

    def provider_feature(name)
      feature_table[name]
    end

    def feature_module
      @feature_module ||= Module.new
    end

    # The rest is the shim's own.

    # The one that a resource gets by naming it.
    def serving_provider(name)
      provider(name)
    end

    def load_providers
      return if PuppetShim.compiling?

      provider_files.each_key { |name| load_provider(name) }
      providify unless providers.empty?
    end

    # By the provider's name. Of two modules, the first wins.
    def provider_files
      @provider_files ||= provider_files_in(ModuleFiles.folders)
    end

    private

    def provider_files_in(libraries)
      libraries.map { |library| "#{library}/puppet/provider/#{name}" }.each_with_object({}) do |folder, files|
        next unless File.directory?(folder)

        Dir.children(folder).grep(/\.rb\z/).sort.each { |file| files[file.chomp('.rb').to_sym] ||= "#{folder}/#{file}" }
      end
    end

    # Once only, although a file may define no provider, or ask for its own.
    def load_provider(name, file = provider_files[name.to_sym])
      return if file.nil? || provider_hash.key?(name.to_sym) || (@provider_files_read ||= []).include?(file)

      @provider_files_read << file
      load file
    end

    def parent_provider(name, parent)
      return parent || Puppet::Provider if parent.nil? || parent.is_a?(Class)

      provider(parent) or raise Puppet::DevError, "Could not find parent provider #{parent} of #{name}"
    end

    def feature_table
      @feature_table ||= {}
    end
  end
end
