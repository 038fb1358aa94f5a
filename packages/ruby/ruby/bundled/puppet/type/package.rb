# frozen_string_literal: true

# What a package provider in Ruby is asked to do, and when.
PuppetShim::NativeType.define(:package) do
  {
    installable: %i[install], uninstallable: %i[uninstall], reinstallable: %i[reinstall], upgradeable: %i[update latest],
    purgeable: %i[purge], holdable: %i[hold unhold], disableable: %i[disable],
    package_settings: %i[package_settings package_settings= package_settings_insync?]
  }.each { |name, methods| feature(name, nil, methods: methods) }
  %i[install_only install_options supports_flavors targetable uninstall_options version_ranges versionable virtual_packages].each { |name| feature(name) }

  gone = %i[absent purged]
  paramclass(:provider).isnamevar

  redefine(:ensure, parent: Puppet::Property::Ensure) do
    newvalue(:present, event: :package_installed) { provider.install }
    newvalue(:absent, event: :package_removed) { provider.uninstall }
    newvalue(:purged, event: :package_purged, required_features: :purgeable) { provider.purge }
    newvalue(:disabled, required_features: :disableable) { provider.disable }
    newvalue(:latest, required_features: :upgradeable) { provider.update }
    newvalue(/./, required_features: :versionable) { provider.install }
    aliasvalue(:installed, :present)
    defaultto :present

    def retrieve
      provider.properties[:ensure]
    end

    def latest
      @latest ||= provider.latest
    end

    define_method(:property_matches?) do |is, wanted|
      case wanted
      when :present then ![*gone, :disabled].include?(is)
      when :absent then gone.include?(is)
      when :latest then !gone.include?(is) && (Array(is).include?(latest) || is == :present)
      else Array(is).include?(wanted) || (wanted != :purged && provider.respond_to?(:insync?) && provider.insync?(is))
      end
    end

    def should_to_s(wanted)
      super(@latest || wanted)
    end

    define_method(:change_to_s) do |before, after|
      next 'purged' if after == :purged

      super(before == :purged && !gone.include?(after) ? :absent : before, after)
    end
  end

  redefine(:mark, required_features: :holdable) do
    newvalue(:hold) { provider.hold }
    newvalue(:none) { provider.unhold }

    def retrieve
      provider.properties[:mark]
    end
  end

  # The provider may take over any step, under the property's name.
  redefine(:package_settings, required_features: :package_settings) do
    validate { |value| provider.package_settings_validate(value) if provider.respond_to?(:package_settings_validate) }
    munge { |value| provider.respond_to?(:package_settings_munge) ? provider.package_settings_munge(value) : value }

    def insync?(is)
      provider.package_settings_insync?(should, is)
    end

    %i[is_to_s should_to_s change_to_s].each do |step|
      define_method(step) do |*values|
        own = "package_settings_#{step}"
        provider.respond_to?(own) ? provider.send(own, *[should, *values].last(2)) : super(*values)
      end
    end
  end

  redefine(:command, required_features: :targetable) { defaultto :default }
  redefine(:flavor, required_features: :supports_flavors)
  redefine(:source) { validate { |source| provider.validate_source(source) if provider.respond_to?(:validate_source) } }
  redefine(:allowcdrom) { newvalues(:true, :false) }
  redefine(:enable_only, parent: Puppet::Parameter::Boolean)
  redefine(:install_only, parent: Puppet::Parameter::Boolean, required_features: :install_only)
  %i[install_options uninstall_options].each { |name| redefine(name, parent: Puppet::Parameter::PackageOptions, required_features: name) }
  { configfiles: %i[keep replace], reinstall_on_refresh: %i[false true] }.each do |name, values|
    redefine(name) do
      newvalues(*values)
      defaultto values.first
    end
  end
  redefine(:allow_virtual, boolean: true, parent: Puppet::Parameter::Boolean, required_features: :virtual_packages) do
    defaultto { !provider.class.respond_to?(:defaultto_allow_virtual) || provider.class.defaultto_allow_virtual }
  end

  validate do
    raise ArgumentError, "A package that is #{self[:ensure]} cannot have a mark" if self[:mark] && gone.include?(self[:ensure])
  end

  define_method(:present?) { |current| !gone.include?(current[:ensure]) }

  define_method(:refresh) do
    provider.reinstall if self[:reinstall_on_refresh] == :true && provider.reinstallable? && !gone.include?(self[:ensure])
  end
end
