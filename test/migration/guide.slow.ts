import { expect, test } from 'vitest';
import { shellBlocks } from '../manual/pages.ts';
import { CLI, PROJECT } from '../support/cli.ts';
import { isolatedMachine } from '../support/machine.ts';
import { describeNeeding } from '../support/needs.ts';

/** No systemd runs here, so this stops Puppet Server and runs our server's unit by hand, as that unit's user. */
const SYSTEMCTL = `#!/bin/bash -e
  unit=${PROJECT}/examples/systemd/bunraku-server.service
  case $* in
    'disable --now puppetserver')
      pid=$(cat puppet-site/run/puppetserver.pid)
      kill $pid
      while ss -Hltn 'sport = :8140' | grep -q .; do sleep 1; done ;;
    'enable --now bunraku-server')
      user=$(sed -n s/^User=//p $unit)
      setpriv --reuid $user --regid $user --init-groups $(sed -n s/^ExecStart=//p $unit) >unit.log 2>&1 &
      curl -sk --retry 120 --retry-delay 1 --retry-connrefused https://localhost:8140/status/v1/simple ;;
  esac`;

const asNode = (node: string) => `--confdir @ROOT@/${node}`;

const fetchKeyAs = (node: string) => `cd ${node}/state
  curl -s -o /dev/null -w '%{http_code}' --cacert certs/ca.pem --cert certs/${node}.pem --key private_keys/${node}.pem \\
    'https://localhost:8140/puppet/v3/file_content/vault/web.key?environment=production'`;

describeNeeding(['isolation', 'puppet', 'puppetserver', 'newerModules'], 'the migration guide', () => {
  test('moves a site under Puppet Server and PuppetDB, and no node changes', { timeout: 3_600_000 }, async () => {
    const machine = isolatedMachine(
      {
        'bin/bunraku': `#!/bin/sh\nexec '${CLI[0]}' '${CLI[1]}' "$@"`,
        'bin/systemctl': SYSTEMCTL,
        'guide.sh': shellBlocks('docs/migrate/migrating.md').join('\n'),
      },
      { no_proxy: 'localhost,127.0.0.1' },
    );
    const sh = (command: string) => machine.sh(command);
    await sh(`${PROJECT}/test/migration/puppet-site`);
    const mount = async () => [await sh(fetchKeyAs('web')), await sh(fetchKeyAs('db'))];
    expect(await mount()).toEqual(['200', '403']);
    expect(await sh('cat witnessed; : >witnessed')).toMatch(/^web changed\ndb changed\n/);

    // The comparison can fail: it sees a change in the code.
    const manifest = 'puppet-site/code/environments/production/manifests/site.pp';
    const trial = `sed -i.was s/443/444/ ${manifest}; bunraku import puppet --noop || echo exit $?; mv ${manifest}.was ${manifest}`;
    expect(await sh(trial)).toMatch(/web:444[^]*3 nodes: 2 changed, 1 unchanged[^]*exit 2/);

    const output = await sh('bash -e guide.sh');
    expect(output.match(/3 nodes: 0 changed, 3 unchanged, 0 failed/g), output).toHaveLength(4);
    expect(output).not.toMatch(/^(Error|Warning): |Only compiled/m);

    // With --test, any change is another exit status than 0. The collector goes first, before any export is renewed.
    for (const node of ['db', 'web']) await sh(`puppet agent --test ${asNode(node)}`);
    for (const node of ['db', 'web']) {
      await sh(
        `bunraku import puppet @ROOT@/${node} --confdir ${node}/ours; bunraku agent --test --confdir ${node}/ours`,
      );
    }
    expect(await sh('cat db/out/web.address')).toBe('web:443');
    expect(await mount()).toEqual(['200', '403']);
    await expect
      .poll(() => sh('cat witnessed'), { timeout: 120_000, interval: 1000 })
      .toMatch(/db unchanged\n[^]*web unchanged\n/);
  });
});
