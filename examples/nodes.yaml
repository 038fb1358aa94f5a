# The classifier. Groups apply from top to bottom, and classes are evaluated in the order given.
environment: production
parameters:
  site: north
classes:
  - profile::base
groups:
  - name: web servers
    match:
      name: ['node.example.com', 'web*']
    classes:
      role::web:
  - name: gateways
    match:
      name: 'gateway*'
    classes:
      role::gateway:
