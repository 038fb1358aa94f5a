import { expect, test } from 'vitest';
import { CLI, PROJECT } from '../support/cli.ts';
import { isolatedMachine } from '../support/machine.ts';
import { describeNeeding } from '../support/needs.ts';
import { MAKE_CADIR } from '../support/puppet-ca.ts';
import { shellBlocks } from './pages.ts';

/** One machine that is both a Puppet server, of which only the files exist, and its agent `web`. */
const PUPPET_SITE = `
  ip link set lo up
  mkdir -p cadir npm/lib/node_modules ssl/certs ssl/private_keys var/client_data/catalog
  ln -s '${PROJECT}' npm/lib/node_modules/bunraku
  (cd cadir; ${MAKE_CADIR})
  cp cadir/web.crt ssl/certs/web.pem; cp cadir/web.key ssl/private_keys/web.pem
  cp cadir/ca_crt.pem ssl/certs/ca.pem; cp cadir/ca_crl.pem ssl/crl.pem
  cp puppet.conf /etc/puppet/
  echo {} >facts.json
  '${PROJECT}/scripts/reference/reference-compile' web --facts facts.json >var/client_data/catalog/web.json`;

/** No systemd runs here, so this runs the server's unit by hand and does nothing for the others. */
const SYSTEMCTL = `#!/bin/bash -e
  [[ $* == 'enable --now bunraku-server' ]] || exit 0
  $(sed -n s/^ExecStart=//p /etc/systemd/system/bunraku-server.service) >@ROOT@/unit.log 2>&1 &
  curl -sk --retry 60 --retry-delay 1 --retry-connrefused https://localhost:8140/status/v1/simple`;

describeNeeding(['isolation', 'puppet'], 'the migration guide', () => {
  test('works as written', { timeout: 600_000 }, async () => {
    const machine = isolatedMachine({
      'puppet.conf': `[main]\nssldir = @ROOT@/ssl\nvardir = @ROOT@/var\nenvironmentpath = @ROOT@/environments
        [server]\ncertname = localhost\ncadir = @ROOT@/cadir
        [agent]\ncertname = web\nserver = localhost`,
      'environments/production/manifests/site.pp': `file { '@ROOT@/out': content => inline_template('<%= 6 * 7 %>') }`,
      'bin/bunraku': `#!/bin/sh\nexec '${CLI[0]}' '${CLI[1]}' "$@"`,
      'bin/systemctl': SYSTEMCTL,
      'guide.sh': shellBlocks('docs/migrate/migrating.md').join('\n'),
    });
    await machine.sh(PUPPET_SITE);
    const output = await machine.sh('HOME=/root no_proxy=localhost npm_config_prefix=@ROOT@/npm bash -e guide.sh');

    expect(output).toContain('1 node: 0 changed, 1 unchanged, 0 failed');
    expect(output).toMatch(/^web +noop /m);
    expect(output).toContain('https://localhost:8141/console/login?token=');
    // Once by Puppet's agent, and once by ours.
    expect(output.match(/File\[@ROOT@\/out\]\/ensure: .*\(noop\)/g)).toHaveLength(2);
    expect(output).not.toContain('Error: ');
    await machine.sh('test ! -e out');
  });
});
