# Two new files take long, as downloads may.
sed -i -e 's|^file { "/srv/files/f150":|& validate_cmd => "/bin/sleep 65; true %",|' \
  -e 's|^file { "/srv/files/f200":|& validate_cmd => "/bin/sleep 8; true %",|' /srv/site.pp
