# frozen_string_literal: true

require 'helpers/supported_os'

include RspecPuppetFacts

def override_facts(facts, **overrides)
  Marshal.load(Marshal.dump(facts)).tap do |copy|
    overrides.each { |name, value| copy[name] = RspecPuppetFacts.merged(copy[name], value) }
  end
end

def add_mocked_facts!
  add_facts_for_metadata(RspecPuppetFacts.metadata)
end

# The facts that the module's dependencies would add on a node.
def add_facts_for_metadata(metadata)
  names = (metadata&.[]('dependencies') || []).map { |dependency| dependency['name'].to_s.tr('/', '-') }
  add_stdlib_facts if names.include?('puppetlabs-stdlib')
  return if (names & %w[puppet-systemd camptocamp-systemd]).empty?

  add_custom_fact :systemd, ->(_, facts) { facts.transform_keys(&:to_s)['service_provider'] == 'systemd' }
end

def add_stdlib_facts
  add_custom_fact :root_home, '/root'
  add_custom_fact :puppet_vardir, '/opt/puppetlabs/puppet/cache'
  add_custom_fact :puppet_environmentpath, '/etc/puppetlabs/code/environments'
  add_custom_fact(:service_provider, lambda do |_, facts|
    os = facts[:os] || facts['os']
    family = os['family'].downcase
    first_with_systemd = { 'debian' => 0, 'archlinux' => 0, 'redhat' => os['name'] == 'Amazon' ? 0 : 7, 'suse' => 12 }[family]
    next os.dig('release', 'major').to_i >= first_with_systemd ? 'systemd' : 'redhat' if first_with_systemd

    %w[freebsd openbsd windows].include?(family) ? family : { 'darwin' => 'launchd', 'gentoo' => 'openrc' }.fetch(family, 'init')
  end)
end
