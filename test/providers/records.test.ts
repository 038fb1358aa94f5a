import { expect, test } from 'vitest';
import { isolatedMachine } from '../support/machine.ts';
import { describeNeeding } from '../support/needs.ts';
import { timeline } from './timeline.ts';

const WITHOUT_HEADER = "sed '/^# HEADER/d'";

describeNeeding(['isolation'], 'types that are records of a file', () => {
  timeline('host, and resources', {
    setUp: String.raw`printf '# ours\n10.0.0.1  db old\n10.0.0.2 stray\n' > /etc/hosts`,
    manifest: `
      host { 'db': ip => '10.0.0.5' }
      host { 'the cache': name => 'cache', ip => '2001:db8::1', host_aliases => ['c1', 'c2'], comment => 'new' }
      resources { 'host': purge => true }`,
    show: `${WITHOUT_HEADER} /etc/hosts`,
    converged: '# ours\n10.0.0.5\tdb\told\n2001:db8::1\tcache\tc1 c2\t# new\n',
    drift: 'echo 10.0.0.9 another >> /etc/hosts',
  });

  timeline('sshkey', {
    setUp: String.raw`mkdir -p /etc/ssh; printf '@revoked * ssh-rsa BAD\ngit ssh-rsa OLD\nx ssh-rsa X\n' > /etc/ssh/ssh_known_hosts`,
    manifest: `
      sshkey { 'git': type => rsa, key => 'NEW' }
      sshkey { 'git@ssh-ed25519': key => 'ED', host_aliases => ['10.0.0.3'] }
      resources { 'sshkey': purge => true }`,
    show: `${WITHOUT_HEADER} /etc/ssh/ssh_known_hosts`,
    converged: '@revoked * ssh-rsa BAD\ngit ssh-rsa NEW\ngit,10.0.0.3 ssh-ed25519 ED\n',
    drift: 'sed -i s/NEW/FORGED/ /etc/ssh/ssh_known_hosts',
  });

  timeline('mailalias', {
    setUp: String.raw`printf 'team: a,\n  b\nroot: old\n' > /etc/aliases`,
    manifest: `
      mailalias { 'root': recipient => ['ops@example.com', '|/bin/log it'] }
      mailalias { 'team': recipient => ['a', 'b'] }
      mailalias { 'all': file => '/etc/everyone' }`,
    show: `${WITHOUT_HEADER} /etc/aliases`,
    converged: 'team: a,\n  b\nroot: ops@example.com,"|/bin/log it"\nall: :include: /etc/everyone\n',
    drift: 'sed -i s/ops/other/ /etc/aliases',
  });

  timeline('ssh_authorized_key', {
    setUp: 'useradd -m keyed',
    manifest: `
      user { 'keyed': purge_ssh_keys => true }
      ssh_authorized_key { 'work laptop': user => keyed, type => ed25519, key => 'K', options => ['from="a, b"', 'no-pty'] }`,
    show: `cd /home/keyed; if [ -e .ssh ]; then stat -c '%U %a' .ssh .ssh/*; ${WITHOUT_HEADER} .ssh/*; fi`,
    converged: 'keyed 700\nkeyed 600\nfrom="a, b",no-pty ssh-ed25519 K work laptop\n',
    drift: String.raw`printf 'ssh-rsa A\nssh-rsa B stray\nssh-rsa C\n' >> /home/keyed/.ssh/authorized_keys`,
  });

  test('a record moves when its target changes', async () => {
    const machine = isolatedMachine();
    await machine.sh('echo 10.0.0.1 db > /etc/hosts');
    expect(await machine.apply(`host { 'db': target => '@ROOT@/hosts' }`, 2)).toContain('Host[db]/target');
    expect(await machine.sh(`${WITHOUT_HEADER} hosts /etc/hosts`)).toBe('10.0.0.1\tdb\n\n');
  });

  test('a record that cannot be written does not spoil the next', async () => {
    const machine = isolatedMachine();
    const log = await machine.apply(
      `Host { target => '@ROOT@/hosts' } host { 'a': ensure => present; 'b': ip => '::2' }`,
      6,
    );
    expect(log).toContain("'ip' is required");
    expect(await machine.sh(`${WITHOUT_HEADER} hosts`)).toBe('::2\tb\n');
  });

  test('what another resource writes between two records is kept', async () => {
    const machine = isolatedMachine();
    await machine.apply(
      `Host { target => '@ROOT@/hosts' }
       host { 'a': ip => '::1' } -> file_line { 'b': path => '@ROOT@/hosts', line => '# between' } -> host { 'c': ip => '::3' }`,
      2,
    );
    expect(await machine.sh(`${WITHOUT_HEADER} hosts`)).toBe('::1\ta\n# between\n::3\tc\n');
  });

  test("a key is written with its user's rights", async () => {
    const machine = isolatedMachine({ 'roots-own': 'untouched\n' });
    await machine.apply(
      `ssh_authorized_key { 'k': user => nobody, target => '@ROOT@/roots-own', type => rsa, key => 'K' }`,
      6,
    );
    expect(await machine.sh('cat roots-own')).toBe('untouched\n');
  });

  test.each([
    [`host { 'a': ip => '300.1.1.1' }`, 'Invalid IP address'],
    [String.raw`host { 'a': ip => '::1', comment => "x\n::2 b" }`, 'line break'],
    [`ssh_authorized_key { 'a': key => 'K' }`, "'user' or 'target'"],
    [`cron { 'a': command => 'x', hour => 24 }`, '24 is not a valid hour'],
    [`resources { 'ssh_authorized_key': purge => true }`, 'cannot be listed'],
  ])('%s is refused before any change', async (manifest, reason) => {
    const log = await isolatedMachine().apply(`notify { 'ran': } ${manifest}`, 1);
    expect(log).toContain(reason);
    expect(log).not.toContain('Notify[ran]');
  });
});

describeNeeding(['isolation', 'cron'], 'cron', () => {
  timeline('jobs', {
    setUp: String.raw`useradd worker; printf 'MAILTO=ops\n1 2 * * * by-hand\n# Puppet Name: report\n0 5 * * * old\n' | crontab -u worker -`,
    manifest: `
      Cron { user => worker }
      cron { 'report': command => 'new', weekday => ['Mon', 'friday'], environment => 'PATH=/bin' }
      cron { 'boot': command => 'up', special => reboot }
      cron { 'adopted': command => 'by-hand', minute => 1 }`,
    show: `crontab -u worker -l | ${WITHOUT_HEADER}`,
    converged:
      'MAILTO=ops\n1 2 * * * by-hand\n# Puppet Name: report\nPATH=/bin\n0 5 * * 1,5 new\n# Puppet Name: boot\n@reboot up\n',
    drift: 'crontab -u worker -l | sed s/new/edited/ | crontab -u worker -',
  });

  test('a job written by hand is given a name along with its settings, which are then not added again', async () => {
    const machine = isolatedMachine();
    await machine.sh("echo '1 * * * * job' | crontab -");
    const manifest = `cron { 'mine': command => 'job', environment => 'A=1' }`;
    await machine.apply(manifest, 2);
    await machine.apply(manifest, 0);
    expect(await machine.sh(`crontab -l | ${WITHOUT_HEADER}`)).toBe('# Puppet Name: mine\nA=1\n1 * * * * job\n');
  });

  test('purging removes jobs, keeps adopted ones and other bytes, and can be rolled back', async () => {
    const machine = isolatedMachine();
    const tab = String.raw`printf '# caf\351\n1 * * * * kept\n`;
    await machine.sh(String.raw`${tab}2 * * * * stray\n3 * * * * stray\n' | crontab -`);
    await machine.apply(`cron { 'k': command => 'kept' } resources { 'cron': purge => true }`, 2);
    await machine.sh(`crontab -l | ${WITHOUT_HEADER} > now; ${tab}' | cmp - now`);
    await machine.bunraku('rollback');
    expect(await machine.sh('crontab -l | grep -a stray | sort')).toBe('2 * * * * stray\n3 * * * * stray\n');
  });
});
