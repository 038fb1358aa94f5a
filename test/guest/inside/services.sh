# Services of every kind: applied, applied again, and rolled back.
for name in start stop mask unmask conf edited dropin idle tpl@ sock@ alias; do unit $name; done
echo -e '[Install]\nAlias=nick.service' >>/lib/systemd/system/alias.service
unit tick Type=oneshot ExecStart= ExecStart=/bin/true
unit slow 'ExecStartPre=/bin/sleep 5'
unit fails Type=oneshot ExecStart= 'ExecStart=/bin/sh -c "echo the reason; exit 3"'
unit hangs Type=notify TimeoutStartSec=3
unit dead Type=oneshot ExecStart= ExecStart=/bin/false
printf '[Timer]\nOnCalendar=yearly\n[Install]\nWantedBy=timers.target\n' >/lib/systemd/system/tick.timer
printf '[Socket]\nListenStream=/run/sock\nAccept=yes\n[Install]\nWantedBy=sockets.target\n' >/lib/systemd/system/sock.socket
cat >/etc/init.d/sysv <<'END'
#!/bin/sh
### BEGIN INIT INFO
# Provides: sysv
# Default-Start: 2 3 4 5
# Default-Stop: 0 1 6
### END INIT INFO
END
chmod +x /etc/init.d/sysv
mkdir -p deb/DEBIAN deb/lib/systemd/system /etc/systemd/system/dropin.service.d /srv/repo
cp /lib/systemd/system/start.service deb/lib/systemd/system/demo.service
printf 'Package: demo\nVersion: 1\nArchitecture: all\nMaintainer: nobody\nDescription: demo\n' >deb/DEBIAN/control
printf '#!/bin/sh\ndeb-systemd-helper enable demo.service; systemctl daemon-reload; deb-systemd-invoke start demo.service\n' >deb/DEBIAN/postinst
printf '#!/bin/sh\ndeb-systemd-invoke stop demo.service\n' >deb/DEBIAN/prerm
printf '#!/bin/sh\nsystemctl daemon-reload\n' >deb/DEBIAN/postrm
chmod +x deb/DEBIAN/p*
dpkg-deb -Zgzip -b deb /srv/repo/demo.deb
{ cat deb/DEBIAN/control; echo -e "Filename: ./demo.deb\nSize: $(stat -c%s /srv/repo/demo.deb)\nSHA256: $(sha256sum </srv/repo/demo.deb | cut -c-64)"; } >/srv/repo/Packages
echo 'deb [trusted=yes] file:/srv/repo ./' >/etc/apt/sources.list
apt-get -qq update
echo old | tee /etc/conf.conf /etc/idle.conf >/dev/null
systemctl -q --no-reload enable stop mask conf
systemctl -q mask unmask
systemctl -q start stop mask conf edited dropin alias dead
all='start stop mask unmask conf edited dropin idle fresh tpl@a tick.timer sock.socket sysv cron slow alias'
before=$(states $all) linked=$(links)
conf=$(property MainPID conf)

exits 6 apply services.pp
same 'a failed start gives its reason' 1 "$(grep -c 'the reason' /tmp/out)"
same 'what depends on it is skipped' 1 "$(grep -c 'Notify\[after a failure\]: Skipping' /tmp/out)"
started='start unmask tpl@a tick.timer sock.socket sysv slow fresh demo'
same 'services are started' "$(sed 's/[^ ]*/active/g' <<<"$started")" "$(property ActiveState $started)"
same 'and enabled' "$(sed 's/[^ ]*/enabled/g' <<<"$started")" "$(systemctl is-enabled $started 2>/dev/null | xargs)"
same 'others are stopped, and a refresh starts none' 'inactive inactive inactive inactive' "$(property ActiveState stop cron mask idle)"
same 'and disabled or masked' 'disabled disabled masked' "$(property UnitFileState stop cron mask)"
same 'a subscriber is restarted' '' "$(property MainPID conf | grep -x "$conf")"
same 'changed units are reloaded' 'v2 v2' "$(property Description edited dropin)"

exits 0 apply services.pp --noop
same 'only what cannot start is out of sync' 'fails hangs missing' "$(grep -oP 'Service\[\K\w+(?=\]/ensure)' /tmp/out | xargs)"

exits 0 bunraku rollback
same 'every unit is as before' "$before" "$(states $all)"
same 'so is every link' "$linked" "$(links | grep -v demo.service)"
same 'the package has gone' inactive "$(property ActiveState demo)"
