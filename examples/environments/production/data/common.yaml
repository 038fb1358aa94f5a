lookup_options:
  profile::base::administrators: { merge: deep }

profile::base::packages: [curl, rsync]
profile::base::administrators:
  deploy: { uid: 2000 }

profile::web::port: 8080
profile::web::group: www-data
