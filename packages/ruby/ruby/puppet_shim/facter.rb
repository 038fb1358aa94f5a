# frozen_string_literal: true

# While compiling, Facter describes the compiling machine and not the node. Only what types ask as they load is here.
module Facter
  extend PuppetShim::NamesMissingParts

  # By the IDs in os-release.
  FAMILIES = { 'debian' => 'Debian', 'rhel' => 'RedHat', 'fedora' => 'RedHat', 'suse' => 'Suse', 'arch' => 'Archlinux' }.freeze
  NAMES = { 'rhel' => 'RedHat', 'centos' => 'CentOS', 'almalinux' => 'AlmaLinux', 'sles' => 'SLES', 'arch' => 'Archlinux' }.freeze
  LEGACY_NAMES = {
    'operatingsystem' => 'os.name', 'osfamily' => 'os.family',
    'operatingsystemrelease' => 'os.release.full', 'operatingsystemmajrelease' => 'os.release.major'
  }.freeze

  class << self
    def value(name)
      facts.dig(*LEGACY_NAMES.fetch(name.to_s, name.to_s).split('.')) or
        raise PuppetShim::Unsupported, "Facter.value(#{name.inspect}) while compiling"
    end

    private

    def facts
      @facts ||= {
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
