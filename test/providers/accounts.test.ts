import { expect, test } from 'vitest';
import { isolatedMachine } from '../support/machine.ts';
import { describeNeeding } from '../support/needs.ts';
import { timeline } from './timeline.ts';

describeNeeding(['isolation'], 'users and groups', () => {
  timeline('group', {
    setUp: 'groupadd -g 7001 crew; groupadd -g 7002 retired; gpasswd -M bin crew; gpasswd -M sys retired',
    manifest: `
      group { 'crew': gid => 7011, members => ['daemon'] }
      group { 'fresh': gid => 7003, members => ['bin'] }
      group { 'retired': ensure => absent }`,
    show: "grep -E '^(crew|fresh|retired):' /etc/group | sort",
    converged: 'crew:x:7011:bin,daemon\nfresh:x:7003:bin\n',
    drift: 'groupmod -g 7020 fresh',
  });

  timeline('user', {
    setUp: `groupadd -g 7001 crew; useradd -u 7101 -g crew -s /bin/sh -p old stays; useradd -u 7102 -G crew -p kept -c Leaving goes`,
    manifest: `
      user { 'stays': shell => '/bin/bash', groups => ['users'], password => 'new', password_max_age => 30, expiry => '2041-03-04' }
      user { 'comes': uid => 7103, gid => 'crew', comment => 'Zoë', home => '/srv/comes', shell => '/bin/sh', password => 'first' }
      user { 'goes': ensure => absent }`,
    show: `for name in comes goes stays; do
      getent passwd $name || continue
      getent shadow $name | cut -d: -f2,5,8; id -Gn $name
    done`,
    converged:
      'comes:x:7103:7001:Zoë:/srv/comes:/bin/sh\nfirst:99999:\ncrew\nstays:x:7101:7001::/home/stays:/bin/bash\nnew:30:25995\ncrew users\n',
    drift: "usermod -p changed -G '' stays",
  });

  test.each([
    ['a file', `file { '/etc/passwd': source => '/etc/passwd.next' }`],
    ['a guard', `exec { '/bin/false': unless => '/bin/cp /etc/passwd.next /etc/passwd' }`],
  ])("a file's owner is looked up again after %s has changed the accounts", async (_, change) => {
    const machine = isolatedMachine();
    await machine.sh(`useradd -u 7101 keeper; touch /srv/a /srv/b; chown 7101 /srv/a /srv/b
      sed s/:7101:/:7102:/ /etc/passwd >/etc/passwd.next`);
    await machine.apply(`file { '/srv/a': owner => keeper } ${change} file { '/srv/b': owner => keeper }`, 2);
    expect(await machine.sh('stat -c %u /srv/a /srv/b')).toBe('7101\n7102\n');
  });

  test('a password reaches neither the log nor the report', async () => {
    const machine = isolatedMachine();
    await machine.sh('useradd -p hash-one keeper');
    const log = await machine.apply(`user { 'keeper': password => 'hash-two' }`, 2, '--debug');
    const report = await machine.sh('cat $(find var -name "last_run_report*")');
    expect(report).toContain('User[keeper]');
    expect(log + report).not.toContain('hash-');
  });

  test('purging spares system users and listed uids', async () => {
    const machine = isolatedMachine();
    await machine.sh('useradd -r service; useradd -u 7101 listed; useradd -u 7102 stray; useradd -u 7103 managed');
    const log = await machine.apply(`user { 'managed': } resources { 'user': purge => true, unless_uid => [7101] }`, 2);
    expect(log).toMatch(/User\[stray\]\/ensure: removed\n.*User\[stray\]\/uid: .*7102/);
    const names = (await machine.sh('cut -d: -f1 /etc/passwd')).split('\n');
    expect(names).toEqual(expect.arrayContaining(['root', 'nobody', 'service', 'listed', 'managed']));
    expect(names).not.toContain('stray');
  });

  test('rollback says that a removed home directory is gone', async () => {
    const machine = isolatedMachine();
    await machine.sh('useradd -m leaver');
    await machine.apply(`user { 'leaver': ensure => absent, managehome => true }`, 2);
    expect((await machine.bunraku('rollback')).output).toContain('userdel removed /home/leaver');
    await machine.sh('id leaver');
  });

  test('an attribute of another system is named, not ignored', async () => {
    const log = await isolatedMachine().apply(`user { 'root': loginclass => 'staff' }`, 0);
    expect(log).toContain("'loginclass' has no effect");
  });
});
