# 500 files, in blocks of 25 that exist and 100 that do not, and 100 edits of two files. Every fifth file is too large
# to go inline in the journal.
mkdir /srv/files /srv/wanted
awk 'BEGIN {
  for (n = 0; n < 500; n++) {
    old = "old " n "\n"; new = "new " n "\n"
    for (doubled = 0; doubled < (n % 5 ? 4 : 12); doubled++) { old = old old; new = new new }
    if (n % 125 < 25) { printf "%s", old >("/srv/files/f" n); close("/srv/files/f" n) }
    printf "%s", new >("/srv/wanted/f" n); close("/srv/wanted/f" n)
    printf "file { \"/srv/files/f%d\": %s }\n", n, n % 2 ? "source => \"/srv/wanted/f" n "\"" : "content => \047" new "\047"
  }
  for (n = 0; n < 100; n++)
    printf "file_line { \"l%d\": path => \"/srv/files/edited%d\", line => \"added %d\", after => \"^1$\" }\n", n, n % 2, n
}' >/srv/site.pp
seq 20000 | tee /srv/files/edited{0,1} >/dev/null
chmod 600 /srv/files/*
cp -a /srv/files /srv/old
