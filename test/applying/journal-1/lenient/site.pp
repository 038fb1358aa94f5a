# Release 57fa104 applied this over a file that held 'old', and wrote the folder `journal`.
file { '/srv/example/file': content => 'new' }
~> service { 'example':
  ensure    => running,
  provider  => base,
  hasstatus => yes,
  status    => '/bin/true',
  start     => '/bin/true',
  restart   => '/bin/cp /srv/example/file /srv/example/by-service',
}
~> exec { '/bin/cp file by-exec': cwd => ['/srv/example'], refreshonly => [true], umask => '077' }
