profile::web::group: nginx
