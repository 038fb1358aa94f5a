profile::base::administrators:
  backup-operator: { uid: 2001, shell: /bin/sh }

profile::web::port: 8081
