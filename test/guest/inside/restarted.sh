soon 'after a restart the server listens' listening
soon 'and the agent applies its catalog' eval 'test -e /run/applied || ! { systemctl reload bunraku-agent; sleep 20; }'
same 'the managed service has started' active "$(property ActiveState web)"
soon 'the server knows the node' eval 'bunraku node list | grep node1'
old=$(property MainPID bunraku-server)
kill -KILL "$old"
soon 'the server comes back after a kill' eval '[[ $(property MainPID bunraku-server) != "$old" ]] && listening'
exits 0 systemctl disable --now bunraku-agent bunraku-server
same 'both stop cleanly' 'success success' "$(property Result bunraku-agent bunraku-server)"
# Enabled but at rest, so that removal has something to disable and later steps have the machine to themselves.
systemctl -q --no-reload enable bunraku-agent
printf '[Unit]\nConditionPathExists=/nowhere\n' | install -D -m 644 /dev/stdin /etc/systemd/system/bunraku-agent.service.d/rest.conf
