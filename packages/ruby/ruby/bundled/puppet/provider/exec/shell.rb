# frozen_string_literal: true

Puppet::Type.type(:exec).provide(:shell, parent: :posix) do
  def run(command, check = false)
    super(['/bin/sh', '-c', command], check)
  end

  def validatecmd(_command); end
end
