# Changes that take a service down, and units that are overridden, masked, linked or removed; then their rollback.
unit app 'ExecStartPre=/bin/grep -q good /etc/app.conf'
unit simple ExecStart= 'ExecStart=/bin/sh -c "grep -q good /etc/simple.conf && exec sleep infinity"'
unit looping Restart=always StartLimitInterval=1h ExecStart= 'ExecStart=/bin/sh -c "grep -q good /etc/simple.conf && exec sleep infinity"'
for name in override newdropin both gone local maskrun linked runtime; do unit $name; done
mv /lib/systemd/system/{local,gone}.service /etc/systemd/system
mv /lib/systemd/system/linked.service /opt
echo good | tee /etc/{app,simple,both}.conf >/dev/null
systemctl -q --no-reload enable local gone
systemctl -q --no-reload enable --runtime runtime
systemctl -q link /opt/linked.service
systemctl start app simple looping override newdropin both gone local maskrun linked
all='app simple looping override newdropin both gone local maskrun linked runtime'
before=$(states $all) linked=$(links)

exits 6 apply recovery.pp
soon 'bad files take three services down' eval '[[ $(property ActiveState app simple looping) == "failed failed failed" ]]'
exits 0 bunraku rollback
same 'the services are back, and every unit is as before' "$before" "$(states $all)"
same 'so is every link' "$linked" "$(links)"

exits 6 apply --rollback_on_failure -e "file { '/etc/app.conf': content => 'bad' } ~> service { 'app': ensure => running }"
same 'a failed run brings its service back at once' 'good active' "$(</etc/app.conf) $(property ActiveState app)"
