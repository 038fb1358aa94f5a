/** `issue FILE NAME ISSUER SERIAL IS_CA` signs a certificate, and `crl ISSUER [FILE]` revokes one and prints the list. */
export const CA_FUNCTIONS = `
  issue() {
    openssl req -new -newkey rsa:2048 -nodes -keyout $1.key -subj "/CN=$2" -out $1.csr
    printf "basicConstraints=critical,CA:$5\\nsubjectKeyIdentifier=hash" >extensions
    openssl x509 -req -in $1.csr -CA $3.crt -CAkey $3.key -set_serial $4 -days 90 -extfile extensions -out $1.crt
  }
  crl() {
    printf '[ca]\\ndefault_ca=d\\n[d]\\ndatabase=%s.index\\ndefault_md=sha256\\ndefault_crl_days=1' $1 >$1.cnf
    touch $1.index
    [ -z "$2" ] || openssl ca -config $1.cnf -cert $1.crt -keyfile $1.key -revoke $2.crt >&2
    openssl ca -config $1.cnf -cert $1.crt -keyfile $1.key -gencrl
  }`;

/** A shell script that makes a `cadir` with an intermediate CA under a root, as `puppetserver ca setup` lays it out. */
export const MAKE_CADIR = `${CA_FUNCTIONS}
  mkdir signed requests
  openssl req -x509 -newkey rsa:2048 -nodes -keyout root.key -subj /CN=Root -days 90 -out root.crt
  issue ca 'Puppet CA: old' root 1 TRUE
  issue web web ca 2 FALSE; issue gone gone ca 129 FALSE; issue earlier web ca 4 FALSE; issue sibling web root 9 FALSE
  openssl req -new -newkey rsa:2048 -nodes -keyout new.key -subj /CN=new -out requests/new.pem
  cp web.crt signed/web.pem; cp gone.crt signed/gone.pem; cp ca.key ca_key.pem
  cat ca.crt root.crt >ca_crt.pem
  { crl ca gone; crl root; } >ca_crl.pem
  echo '0x0004 2020-01-01T00:00:00UTC 2045-01-01T00:00:00UTC /CN=web' >inventory.txt`;
