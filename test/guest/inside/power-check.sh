sums() { (cd "$1" && sha256sum f*); }
listing() { (cd "$1" && find . -type f -printf '%p %m %U %n %Ts\n' -o -printf '%p %y\n' | sort && sha256sum ./*); }

changed=$(sums /srv/files | grep -vxFf <(sums /srv/old))
same 'the cut came in the middle of the run' 'begun unfinished' \
  "$([[ $changed ]] && echo begun) $( (($(cat /srv/files/edited? | grep -c added) < 100)) && echo unfinished)"
same 'no file is empty or torn' '' "$(grep -vxFf <(sums /srv/wanted) <<<"$changed")"
for name in edited0 edited1; do
  exits 0 cmp <(grep -vx 'added [0-9]*' /srv/files/$name) /srv/old/$name
done
exits 0 bunraku rollback
grep ' restored, ' /tmp/out
same 'everything is as before' "$(listing /srv/old)" "$(listing /srv/files)"
