# frozen_string_literal: true

module Facter
  # While compiling, Facter describes the compiling machine and not the node. Only what types ask as they load is here.
  module ThisMachine
    # By the IDs in os-release.
    FAMILIES = { 'debian' => 'Debian', 'rhel' => 'RedHat', 'fedora' => 'RedHat', 'suse' => 'Suse', 'arch' => 'Archlinux' }.freeze
    NAMES = { 'rhel' => 'RedHat', 'centos' => 'CentOS', 'almalinux' => 'AlmaLinux', 'sles' => 'SLES', 'arch' => 'Archlinux' }.freeze

    module_function

    def facts
      {
        'kernel' => Etc.uname[:sysname], 'kernelrelease' => Etc.uname[:release],
        'hostname' => Etc.uname[:nodename].split('.').first,
        'puppetversion' => Puppet.version, 'rubyversion' => RUBY_VERSION, 'os' => os
      }
    end

    def os
      release = File.exist?('/etc/os-release') ? File.read('/etc/os-release').scan(/^(\w+)="?(.*?)"?$/).to_h : {}
      id = release.fetch('ID') { Etc.uname[:sysname] }
      name = NAMES.fetch(id, id.capitalize)
      version = release.fetch('VERSION_ID', '')
      {
        'name' => name,
        'family' => FAMILIES.values_at(id, *release['ID_LIKE']&.split).compact.first || name,
        'release' => { 'full' => version, 'major' => id == 'ubuntu' ? version : version[/\A[^.]*/] }
      }
    end
  end
end
