# The machine before release 57fa104 applied site.pp and wrote the folder `state`.
mkdir -p /srv/example/tree/sub
cd /srv/example
echo old >small
seq 4000 >big
echo leaf >tree/sub/leaf
echo same >access
echo '10.0.0.9 old' >hosts
setfacl -m u:1234:rw,g::- hosts
ln hosts other-name
