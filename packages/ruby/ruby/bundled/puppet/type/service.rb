# frozen_string_literal: true

# What a service provider in Ruby is asked to do, and when.
PuppetShim::NativeType.define(:service) do
  {
    refreshable: %i[restart], enableable: %i[enable disable enabled?], maskable: %i[mask],
    delayed_startable: %i[delayed_start], manual_startable: %i[manual_start]
  }.each { |name, methods| feature(name, nil, methods: methods) }
  %i[configurable_timeout controllable flaggable manages_logon_credentials].each { |name| feature(name) }

  redefine(:ensure, retrieve: :status) do
    newvalue(:running, event: :service_started, invalidate_refreshes: true) { provider.start }
    newvalue(:stopped, event: :service_stopped) { provider.stop }
    aliasvalue(:true, :running)
    aliasvalue(:false, :stopped)

    # No other property has its turn when `ensure` changes.
    def sync
      super
      enable = resource.property(:enable)
      enable.sync if enable && !enable.safe_insync?(enable.retrieve)
    end
  end

  redefine(:enable, retrieve: :enabled?, required_features: :enableable) do
    newvalue(:true, event: :service_enabled) { provider.enable }
    newvalue(:false, event: :service_disabled) { provider.disable }
    newvalue(:mask, event: :service_disabled, required_features: :maskable) { provider.mask }
    newvalue(:manual, event: :service_manual_start, required_features: :manual_startable) { provider.manual_start }
    newvalue(:delayed, event: :service_delayed_start, required_features: :delayed_startable) { provider.delayed_start }

    def insync?(is)
      provider.respond_to?(:enabled_insync?) ? provider.enabled_insync?(is) : super
    end
  end

  redefine(:flags, required_features: :flaggable)
  redefine(:logonaccount, :logonpassword, required_features: :manages_logon_credentials)
  redefine(:hasrestart) { newvalues(:true, :false) }
  redefine(:hasstatus) do
    newvalues(:true, :false)
    defaultto :true
  end
  redefine(:path) do
    munge { |folders| [folders].flatten.flat_map { |folder| folder.split(':') } }
    defaultto { provider.class.defpath if provider.class.respond_to?(:defpath) }
  end
  redefine(:pattern) { defaultto { resource[:binary] || resource[:name] } }
  redefine(:timeout, required_features: :configurable_timeout) do
    defaultto { provider.respond_to?(:default_timeout) ? provider.default_timeout : 10 }
    munge { |seconds| Integer(seconds) }
  end

  def self.needs_ensure_retrieved
    false
  end

  def refresh
    provider.restart if provider.status == :running
  end
end
