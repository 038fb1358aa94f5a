// The types that come with Puppet's packages, with no module that has them.
import { expect, test } from 'vitest';
import { describeNeeding } from '../support/needs.ts';
import { machineWithoutPuppet } from './support.ts';

const FSTAB = '# by hand\r\nLABEL=old   /srv/old  ext4  defaults  0 0\nLABEL=a\\040b /srv/with\\040space ext4 rw 0 2';
const REPO =
  '# ours\n[base]\nname = Base\nbaseurl=http://a.example/\n  http://b.example/\nenabled=1\n\n[stray]\nname=Stray\n';
const SSHD = '# ours\nPort 22\nPermitRootLogin yes\nAllowUsers ana bo\n';

describeNeeding(['isolation', 'ruby'], 'mount, yumrepo and SELinux', () => {
  test('mount edits only its own lines, mounts, remounts, and is rolled back', async () => {
    const machine = await machineWithoutPuppet({ fstab: FSTAB });
    await machine.sh('cp fstab /etc/fstab; mkdir -p /srv/new');
    const manifest = (options: string) => `
      file { '/srv/new/inside': ensure => file }
      mount { '/srv/new/': ensure => mounted, device => 'tmpfs', fstype => 'tmpfs', options => '${options}';
              '/srv/old': ensure => absent;
              '/srv/with space': ensure => present, device => 'LABEL=a b', pass => 2 }`;
    const size = () => machine.sh('findmnt -no SIZE /srv/new; ls /srv/new');
    await machine.apply(manifest('size=1m'), 2);
    const changed = await machine.sh('cat /etc/fstab');
    expect(changed).toBe(`${FSTAB.replace(/LABEL=old.*\n/, '')}\ntmpfs\t/srv/new\ttmpfs\tsize=1m\t0\t0\n`);
    expect(await size()).toMatch(/1M\ninside/);
    await machine.apply(manifest('size=1m'), 0);
    await machine.apply(manifest('size=2m'), 2);
    expect(await size()).toMatch(/2M/);

    await machine.rollback(0, '2');
    expect([await machine.sh('cat /etc/fstab'), await size()]).toEqual([changed, expect.stringMatching(/1M/)]);
    await machine.rollback(0, '1');
    await machine.sh('cmp fstab /etc/fstab; ! findmnt /srv/new');
  });

  test('yumrepo creates, changes, moves and purges, hides a password, and is rolled back', async () => {
    const machine = await machineWithoutPuppet({ 'repos/base.repo': REPO, 'repos/old.repo': '[moved]\ncost=5\n' });
    await machine.sh('rm -rf /etc/yum.repos.d; cp -r repos /etc/yum.repos.d');
    const manifest = `
      yumrepo { 'base': descr => 'Base', enabled => absent, gpgcheck => true, password => 'hunter2';
                'new': baseurl => 'https://c.example/$releasever/', priority => 10;
                'moved': ensure => present, target => 'elsewhere' }
      resources { 'yumrepo': purge => true }`;
    expect(await machine.apply(manifest, 2)).not.toContain('hunter2');
    expect(await machine.sh('cd /etc/yum.repos.d; stat -c %a new.repo; tail -n +1 *')).toBe(
      [
        '644\n==> base.repo <==\n# ours\n[base]\nname=Base\nbaseurl=http://a.example/\n  http://b.example/\n',
        'gpgcheck=True\npassword=hunter2\n\n==> elsewhere.repo <==\n[moved]\ncost=5\n',
        '==> new.repo <==\n[new]\nbaseurl=https://c.example/$releasever/\npriority=10\n',
      ].join('\n'),
    );
    await machine.apply(manifest, 0);
    expect(await machine.apply(`yumrepo { 'x': baseurl => 'c.example' }`, 1)).toContain('baseurl');
    await machine.rollback(0);
    await machine.sh('diff -r repos /etc/yum.repos.d');
  });

  test('selboolean and selmodule drive their tools, and a module that was replaced has no undo', async () => {
    const machine = await machineWithoutPuppet({
      value: 'off',
      loaded: 'base\nold 1.0\n',
      'bin/getsebool': '#!/bin/sh\necho "$1 --> $(cat @ROOT@/value)"',
      'bin/setsebool': '#!/bin/sh\n[ "$1" = -P ] && echo $3 >@ROOT@/value',
      'bin/semodule': `#!/bin/sh\ncase $1 in
        --list) cat @ROOT@/loaded;; --install) basename $2 .pp >>@ROOT@/loaded;; --remove) sed -i "/^$2/d" @ROOT@/loaded;; esac`,
    });
    const manifest = `selboolean { 'web': value => true, persistent => true } selmodule { 'new': ensure => present }`;
    await machine.apply(manifest, 2);
    expect(await machine.sh('cat value loaded')).toBe('on\nbase\nold 1.0\nnew\n');
    await machine.apply(manifest, 0);
    await machine.rollback(0);
    expect(await machine.sh('cat value loaded')).toBe('off\nbase\nold 1.0\n');

    const header = `[0xF97CFF8F, 1, 1, 16, 0xF97CFF8D, 15, 'SE Linux Module', 2, 19, 1, 8, 0, 3, 'old', 3, '1.0']`;
    await machine.sh(`ruby -e "File.binwrite('old.pp', ${header}.pack('V6a*V6a*Va*'))"`);
    const synced = `selmodule { 'old': selmoduledir => '@ROOT@', syncversion => true }`;
    await machine.apply(synced, 0);
    await machine.sh('sed -i s/1.0/1.1/ old.pp');
    await machine.apply(synced, 2);
    expect(await machine.rollback(2)).toContain('what it replaces is not kept');
  });
});

describeNeeding(['isolation', 'augeas'], 'augeas', () => {
  const SSH = `Augeas { incl => '@ROOT@/sshd', lens => 'Sshd.lns' }`;

  test('changes follow their conditions, show a diff, and are rolled back', async () => {
    const machine = await machineWithoutPuppet({ sshd: SSHD });
    const manifest = `${SSH}
      augeas { 'root': changes => ['set PermitRootLogin no', 'set Banner "/etc/a\\'b"', 'rm AllowUsers/*[. = "bo"]'];
               'user': changes => "ins 01 before AllowUsers/1\nset AllowUsers/01 cy", onlyif => 'match AllowUsers/*[. = "cy"] size == 0';
               'port': changes => 'set Port 2222', onlyif => 'get Port > 100';
               'list': changes => 'set Port 23', onlyif => "values AllowUsers/* == ['cy', 'ana']" }`;
    expect(await machine.apply(manifest, 0, '--noop', '--show_diff')).toContain('+PermitRootLogin no');
    expect(await machine.sh('cat sshd*')).toBe(SSHD);
    await machine.apply(manifest, 2);
    expect(await machine.sh('cat sshd')).toBe(
      "# ours\nPort 23\nPermitRootLogin no\nAllowUsers cy ana\nBanner /etc/a'b\n",
    );
    await machine.apply(manifest, 0);
    await machine.rollback(0);
    expect(await machine.sh('cat sshd')).toBe(SSHD);
  });

  test('a context alone finds its file, and a change that cannot be read or saved says why', async () => {
    const machine = await machineWithoutPuppet({ sshd: SSHD });
    await machine.apply(
      `augeas { 'a': context => '/files/etc/hosts', changes => 'set *[1]/alias[last()+1] extra' }`,
      2,
    );
    await machine.sh('grep -q extra /etc/hosts');
    const log = await machine.apply(
      `${SSH} augeas { 'a': changes => 'set Port/child x'; 'b': changes => 'set Port[1 x'; 'c': changes => 'put a b' }`,
      4,
    );
    for (const words of ['Could not save @ROOT@/sshd', 'Expected a path', 'Expected a known command'])
      expect(log).toContain(words);
  });
});
