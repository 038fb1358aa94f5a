# frozen_string_literal: true

# The parent of providers that fall back on the process table. A resource that names `base` is served by Node.
Puppet::Type.type(:service).provide(:base, parent: :service) do
  %i[statuscmd stopcmd].each { |command| define_method(command) {} }

  def startcmd
    resource[:binary] or raise Puppet::Error, 'Services must specify a start command or a binary'
  end

  def status
    running = resource[:status] || statuscmd ? service_command(:status, false).exitstatus.zero? : getpid
    running ? :running : :stopped
  end

  def start
    service_command(:start)
  end

  def stop
    return service_command(:stop) if resource[:stop] || stopcmd

    pid = getpid
    Process.kill(:TERM, pid.to_i) if pid
  end

  private

  def getpid
    execute(%w[ps -ef]).scrub.lines.grep(Regexp.new(resource[:pattern])).first&.split&.at(1)
  end
end
