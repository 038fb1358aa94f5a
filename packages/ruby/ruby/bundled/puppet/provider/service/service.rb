# frozen_string_literal: true

# The parent of most service providers, which give their commands as `startcmd` and so on. The resource's own win.
Puppet::Type.type(:service).provide(:service) do
  def self.instances
    []
  end

  def restartcmd; end

  def restart
    return service_command(:restart) if resource[:restart] || restartcmd

    stop
    start
  end

  def service_command(action, must_succeed = true)
    service_execute(action, [resource[action] || send("#{action}cmd")].flatten, must_succeed)
  end

  def service_execute(action, command, must_succeed = true, squelch = false, combine = true)
    execute(command, failonfail: must_succeed, squelch: squelch, combine: combine, override_locale: false)
  rescue Puppet::ExecutionFailure => e
    raise Puppet::Error, "Could not #{action} #{resource.ref}: #{e.message}"
  end

  # Their older names.
  alias_method :ucommand, :service_command
  alias_method :texecute, :service_execute
end
