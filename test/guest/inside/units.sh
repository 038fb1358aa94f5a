# The server and an agent, both from the package's units.
site=/etc/bunraku/code/environments/production/manifests/site.pp
runs() { journalctl -q -u bunraku-agent -o cat | grep -c 'Applied catalog'; }
has_run() { (($(runs) > $1)); }
agent() { property MainPID bunraku-agent; }
# run_agent NAME: has the service run now, and waits for the end.
run_agent() { local seen=$(runs); systemctl reload bunraku-agent; soon "$1" has_run "$seen"; }

mkdir -p "${site%/*}"
printf '[server]\ncertname = localhost\n[agent]\nserver = localhost\ncertname = node1\nsplaylimit = 1\nkey_type = ec\nwaitforcert = 10\n' \
  >>/etc/bunraku/bunraku.conf
unit web 'ExecStartPre=/bin/grep -q good /etc/web.conf'
declare_web() { echo "file { '/etc/web.conf': content => '$1' } ~> service { 'web': ensure => running, enable => true }" >$site; }
declare_web good

exits 0 systemctl enable --now bunraku-server
soon 'the server listens' listening
same 'the server does not run as root' puppet "$(ps -o user= -p "$(property MainPID bunraku-server)")"
exits 0 systemctl enable --now bunraku-agent
soon 'the agent asks for a certificate, which is signed' bunraku ca sign node1
soon 'the agent applies its catalog' has_run 0
same 'the service is running and enabled' 'active enabled' "$(property ActiveState web) $(property UnitFileState web)"

declare_web bad
run_agent 'a reload makes the agent run'
same 'the bad file takes the service down' failed "$(property ActiveState web)"
soon 'the run ends' eval '! pgrep -P "$(agent)"'
exits 0 bunraku rollback
same 'the service is back after the rollback' 'good active' "$(</etc/web.conf) $(property ActiveState web)"
run_agent 'the agent runs again'
same 'it is held' 'good active' "$(</etc/web.conf) $(property ActiveState web)"

restarted() { [[ $(agent) != "$1" && $(property ActiveState bunraku-agent) == active && -e $2 ]]; }
for how in "service { 'bunraku-agent': ensure => running }" "exec { '/bin/systemctl restart bunraku-agent': refreshonly => true }"; do
  soon 'the agent is idle' eval '! pgrep -P "$(agent)"'
  old=$(agent) seen=$(runs)
  echo "file { '/etc/trigger': content => '$old' } ~> $how -> file { '/run/after-$old': content => '' }" >$site
  systemctl reload bunraku-agent
  soon "the agent restarts itself through ${how%% *}, and the run goes on" restarted "$old" "/run/after-$old"
  soon 'that run ends' has_run "$seen"
done

declare_web good
echo "file { '/run/applied': content => '' }" >>$site
old=$(agent)
exits 0 dpkg -i bunraku.deb
soon 'an upgrade restarts the agent, which keeps its settings' eval 'systemctl reload bunraku-agent; sleep 20; restarted "$old" /run/applied'
