# The steps that the scripts of both packages share. None of them removes data, certificates or the server's user.
set -e

has_systemd() { [ -d /run/systemd/system ]; }

# The server runs as Puppet Server's user, so that one who migrates can still read the code and the eyaml keys.
add_user() {
  getent group puppet >/dev/null || groupadd --system puppet
  getent passwd puppet >/dev/null ||
    useradd --system --gid puppet --home-dir /var/lib/bunraku-server --no-create-home --shell /usr/sbin/nologin puppet
}

reload_units() {
  if has_systemd; then systemctl daemon-reload || true; fi
}

# These do not wait for the agent, which may be the one that is changing this package.
restart_services() {
  if has_systemd; then systemctl --no-block try-restart bunraku-server.service bunraku-agent.service || true; fi
}

stop_services() {
  systemctl --no-reload disable bunraku-server.service bunraku-agent.service >/dev/null 2>&1 || true
  if has_systemd; then
    systemctl stop bunraku-server.service || true
    systemctl --no-block stop bunraku-agent.service || true
  fi
}
