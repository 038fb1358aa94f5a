import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { PROJECT, run } from '../support/cli.ts';
import { isolatedMachine } from '../support/machine.ts';
import { describeNeeding } from '../support/needs.ts';

/** What `npm run package` does once dist/ is built. */
const build = (...args: string[]) =>
  run([process.execPath, 'scripts/run-typescript.js', 'scripts/package/main.ts', ...args], { cwd: PROJECT });

const FORMATS = [
  {
    format: 'deb',
    install: 'dpkg -i $package',
    recommended: 'dpkg-deb -f $package Recommends',
    verify: 'dpkg --verify bunraku',
    remove: 'dpkg --purge bunraku',
  },
  {
    format: 'rpm',
    // This machine's libraries are not in RPM's database.
    install: 'rpm -U --nodeps --force $package',
    recommended: 'rpm -qp --recommends $package',
    verify: 'rpm -V --nodeps bunraku',
    remove: 'rpm -e bunraku',
  },
];

describeNeeding(['isolation', 'rpm', 'systemctl', 'manuals'], 'the packages', () => {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'bunraku-packages-'));
  afterAll(() => fs.rmSync(folder, { recursive: true }));
  beforeAll(async () => expect(await build(folder)).toMatchObject({ status: 0 }), 600_000);

  test.each(FORMATS)('$format installs, runs on its own Node, upgrades and goes', { timeout: 600_000 }, async (it) => {
    const machine = isolatedMachine({ 'bin/node': '#!/bin/sh\nexit 99\n' });
    const sh = (command: string) => machine.sh(`package=$(ls ${folder}/*.${it.format}); ${command}`);
    // A machine that keeps manual pages, as images for containers do not, and has never had Puppet.
    await sh(
      `rm -f /etc/dpkg/dpkg.cfg.d/* /var/lib/dpkg/statoverride; userdel puppet || true; groupdel puppet || true; ${it.install}`,
    );
    expect(await sh(it.recommended)).toMatch(/^ruby$/m);
    expect(await sh(`${it.verify} 2>/dev/null`)).toBe('');

    await sh(
      `bunraku apply -e 'file { "@ROOT@/made": content => "x" }'; test -e made; bunraku rollback; test ! -e made`,
    );
    expect(await sh('cat /var/lib/bunraku/state/journal/1/log.jsonl')).toContain('"xattrs":{');
    await sh('systemd-analyze verify --man=no /usr/lib/systemd/system/bunraku-*.service');
    const answer = await sh(`ip link set lo up; unit=/usr/lib/systemd/system/bunraku-server.service
      user=$(sed -n s/^User=//p $unit); install -d -o $user /var/lib/bunraku-server; cd /
      setpriv --reuid $user --regid $user --clear-groups $(sed -n s/^ExecStart=//p $unit) --bind 127.0.0.1 >/dev/null &
      curl -sk --noproxy '*' --retry 60 --retry-delay 1 --retry-connrefused https://127.0.0.1:8140/status/v1/simple; kill $!; wait`);
    expect(answer).toContain('running');

    const render = (page: string) => sh(`zcat /usr/share/man/${page}.gz | groff -man -Tascii -P-cbou -ww`);
    expect(await render('man1/bunraku-rollback.1')).toMatch(/^BUNRAKU-ROLLBACK\(1\)[^]*--force\s+Also overwrite/);
    expect(await render('man5/bunraku.conf.5')).toContain('journal_keep = N');
    expect(await sh('for page in /usr/share/man/man?/bunraku*; do zcat $page | groff -man -Tutf8 -z -ww; done')).toBe(
      '',
    );
    const complete = 'COMP_WORDS=(bunraku roll); COMP_CWORD=1; _bunraku; echo $COMPREPLY';
    expect(await sh(`bash -c '. /usr/share/bash-completion/completions/bunraku; ${complete}'`)).toBe('rollback\n');

    await sh(`printf '[agent]\\nserver = mine\\n' >>/etc/bunraku/bunraku.conf; ${it.install}`);
    expect(await sh('bunraku config print --section agent server')).toBe('mine\n');

    const data = () => sh('find /var/lib/bunraku /var/lib/bunraku-server -type f | sort | xargs sha1sum');
    const before = await data();
    expect(before).toContain('/ssl/');
    await sh(`systemctl enable bunraku-agent; ${it.remove}`);
    expect(await data()).toBe(before);
    expect(await sh('find /usr/bin /usr/lib/ /etc/systemd -maxdepth 3 -name "bunraku*"')).toBe('');
  });

  test('a program that is no Node is refused', async () => {
    const refusal = await build(folder, '--node', '/bin/false');
    expect(refusal).toMatchObject({ status: 1, stderr: 'Error: /bin/false is not a Node that runs on this machine\n' });
  });
});
