# Lets a node of the fleet converge on a machine with no network, no init and no packet filter. Every resource stays in
# the catalog, and files, users and settings are really managed.
Package <| |> { ensure => absent }
Service <| |> { ensure => undef, enable => undef, provider => base, restart => '/bin/true', status => '/bin/true' }
Exec <| |> { unless => '/bin/true' }
Firewall <| |> { ensure => absent }
