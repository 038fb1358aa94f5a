# Serves the application, and tells the gateways of its site where to find it.
class profile::web (
  Integer[1, 65535] $port,
  String[1]         $group,
  String[1]         $root = '/srv/app',
) {
  include profile::nginx

  file { $root:
    ensure => directory,
  }

  file { "${root}/index.html":
    source => 'puppet:///modules/profile/index.html',
  }

  file { '/etc/nginx/conf.d/app.conf':
    content => epp('profile/app.conf.epp', { 'port' => $port, 'root' => $root }),
    require => Package['nginx'],
    notify  => Service['nginx'],
  }

  # The agent reads the machine's ID on each run. It is never in the catalog.
  file { '/etc/app.yaml':
    group   => $group,
    mode    => '0640',
    content => Deferred('to_yaml', [{ 'port' => $port, 'instance' => Deferred('file', ['/etc/machine-id']) }]),
    require => Package['nginx'],
  }

  # Not applied here: profile::gateway collects it.
  @@file { "/etc/nginx/backends/${trusted['certname']}.conf":
    content => "server ${trusted['certname']}:${port};\n",
    tag     => "backend-${site}",
  }
}
