data() { find /etc/bunraku/ssl /var/lib/bunraku* -type f ! -name '*-wal' ! -name '*-shm' ! -name '*.pid' 2>/dev/null | sort; }
before=$(data)
exits 0 dpkg --purge bunraku
same 'purging leaves the data' "${before:-some data}" "$(data)"
soon 'removal stops the services' eval '! pgrep -f /usr/lib/bunraku'
same 'removal leaves no unit enabled' '' "$(links | grep bunraku)"
