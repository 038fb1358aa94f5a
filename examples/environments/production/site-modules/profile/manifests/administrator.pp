# An account with a group of its own.
define profile::administrator (
  Integer[1000] $uid,
  String[1]     $shell = '/bin/bash',
) {
  group { $title:
    ensure => present,
    gid    => $uid,
  }

  user { $title:
    ensure     => present,
    uid        => $uid,
    gid        => $title,
    shell      => $shell,
    managehome => true,
  }
}
