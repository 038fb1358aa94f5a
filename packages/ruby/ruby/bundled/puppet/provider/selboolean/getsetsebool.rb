# frozen_string_literal: true

Puppet::Type.type(:selboolean).provide(:getsetsebool) do
  commands getsebool: 'getsebool', setsebool: 'setsebool'

  def self.instances
    getsebool('-a').scan(/^(\S+) --> /).flatten.map { |name| new(name: name) }
  end

  # A value that is set but not yet committed follows the active one, as `pending`.
  def value
    answer = getsebool(name)
    answer[/ --> (on|off)\b/, 1]&.to_sym or raise Puppet::Error, "Invalid response '#{answer.strip}' returned from getsebool"
  end

  def value=(wanted)
    setsebool(*('-P' if resource.persistent?), name, wanted)
  end
end
