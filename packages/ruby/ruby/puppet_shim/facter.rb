# frozen_string_literal: true

# While compiling, Facter describes the compiling machine and not the node. Only what types ask as they load is here.
module Facter
  extend PuppetShim::NamesMissingParts

  def self.value(name)
    case name.to_s
    when 'kernel' then Etc.uname[:sysname]
    when 'kernelrelease' then Etc.uname[:release]
    when 'hostname' then Etc.uname[:nodename].split('.').first
    when 'puppetversion' then Puppet.version
    when 'rubyversion' then RUBY_VERSION
    else raise PuppetShim::Unsupported, "Facter.value(#{name.inspect}) while compiling"
    end
  end
end
