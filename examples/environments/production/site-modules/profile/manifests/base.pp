# What every machine has.
class profile::base (
  Array[String[1]]      $packages,
  Hash[String[1], Hash] $administrators,
) {
  package { $packages:
    ensure => installed,
  }

  file { '/etc/motd':
    content => epp('profile/motd.epp', { 'certname' => $trusted['certname'], 'site' => $site }),
  }

  $administrators.each |$login, $options| {
    profile::administrator { $login:
      * => $options,
    }
  }
}
