file { '/srv/example/small': content => "new\n" } ~> exec { '/bin/cp /srv/example/small /srv/loaded': refreshonly => true }
file { '/srv/example/big': ensure => link, target => 'small' }
file { '/srv/example/tree': ensure => absent, force => true }
file { '/srv/example/access': mode => '0600', audit => content }
file { ['/srv/example/made', '/srv/example/made-too']: content => "made\n" }
host { 'one': ip => '10.0.0.1', target => '/srv/example/hosts' }
host { 'two': ip => '10.0.0.2', target => '/srv/example/hosts' }
group { 'example': ensure => present, gid => 4321 }
