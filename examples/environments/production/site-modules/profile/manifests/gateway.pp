# Balances requests over the backends that profile::web exports.
class profile::gateway {
  include profile::nginx

  # A backend that is no longer exported is purged.
  file { '/etc/nginx/backends':
    ensure  => directory,
    recurse => true,
    purge   => true,
    require => Package['nginx'],
    notify  => Service['nginx'],
  }

  File <<| tag == "backend-${site}" |>> ~> Service['nginx']

  file { '/etc/nginx/conf.d/gateway.conf':
    source  => 'puppet:///modules/profile/gateway.conf',
    require => Package['nginx'],
    notify  => Service['nginx'],
  }
}
