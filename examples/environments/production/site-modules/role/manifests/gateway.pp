# Passes requests on to the web servers of its site.
class role::gateway {
  include profile::base
  include profile::gateway

  Class['profile::base'] -> Class['profile::gateway']
}
