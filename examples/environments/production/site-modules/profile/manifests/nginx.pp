# The web server that both roles configure.
class profile::nginx {
  package { 'nginx':
    ensure => installed,
  }
  ~> service { 'nginx':
    ensure => running,
    enable => true,
  }
}
