# The power is cut at one of the numbered lines.
sync
bunraku apply /srv/site.pp 2>&1 | awk -W interactive '{ if (NR % 20 == 0 || NR == 203) print "change " NR "." }'
same 'the power is cut during the run' cut 'not cut'
