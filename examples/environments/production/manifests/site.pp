# The classifier (nodes.yaml) gives each node its classes, so only defaults are left for this file.
File {
  owner => 'root',
  group => 'root',
  mode  => '0644',
}
