# frozen_string_literal: true

module Facter
  # Ruby code may use the old names even where `include_legacy_facts` keeps them from manifests.
  LEGACY_NAMES = {
    'architecture' => 'os.architecture', 'hardwaremodel' => 'os.hardware', 'operatingsystem' => 'os.name',
    'operatingsystemmajrelease' => 'os.release.major', 'operatingsystemrelease' => 'os.release.full',
    'osfamily' => 'os.family', 'selinux' => 'os.selinux.enabled', 'selinux_current_mode' => 'os.selinux.current_mode',
    'lsbdistcodename' => 'os.distro.codename', 'lsbdistid' => 'os.distro.id', 'lsbdistrelease' => 'os.distro.release.full',
    'lsbmajdistrelease' => 'os.distro.release.major', 'domain' => 'networking.domain', 'fqdn' => 'networking.fqdn',
    'hostname' => 'networking.hostname', 'ipaddress' => 'networking.ip', 'ipaddress6' => 'networking.ip6',
    'macaddress' => 'networking.mac', 'id' => 'identity.user', 'gid' => 'identity.group',
    'processorcount' => 'processors.count', 'rubyversion' => 'ruby.version', 'augeasversion' => 'augeas.version'
  }.freeze
end
