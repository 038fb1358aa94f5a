import { expect, test } from 'vitest';
import { isolatedMachine } from '../support/machine.ts';
import { describeNeeding } from '../support/needs.ts';
import { timeline } from './timeline.ts';

const BECOME_ALPINE =
  'rm /etc/debian_version /usr/sbin/useradd /usr/sbin/usermod /usr/sbin/userdel /usr/sbin/group???; echo 3.20.0 >/etc/alpine-release';

// Debian has no apk. This stand-in follows apk-add(8), apk-del(8), apk-policy(8) and apk-v2(5), with two versions of any name.
const APK = String.raw`#!/bin/sh -e
[ $1 = --wait ] && shift 2
verb=$1; shift; cd @ROOT@/apk
for word; do
  name=$(echo $word | cut -d= -f1)
  case $verb/$word in
    */--upgrade) upgrade=yes ;;
    policy/*) printf '%s policy:\n  1.9-r0:\n    /main\n  1.10-r0:\n    /main\n  2.0-r0:\n    @edge /edge\n' $name ;;
    add/*=*) echo $word | cut -d= -f2 >$name ;;
    add/*) [ -e $name -a -z "$upgrade" ] || echo 1.10-r0 >$name ;;
    del/needed) ;;
    del/*) rm $name ;;
  esac
done
[ $verb = policy ] || for name in *; do printf 'P:%s\nV:%s\np:cmd:%s=1\n\n' $name $(cat $name) $name; done >/lib/apk/db/installed
`;
const USE_APK = `${BECOME_ALPINE}; mkdir -p apk /lib/apk/db; apk add needed`;

describeNeeding(['isolation'], 'Alpine', () => {
  timeline('apk', {
    files: { 'bin/apk': APK },
    setUp: `${USE_APK} newest=1.9-r0 pinned unwanted`,
    manifest: `package { 'cmd:needed': ; 'fresh': ; 'newest': ensure => latest; 'pinned': ensure => '<1.10'; 'unwanted': ensure => absent }`,
    show: 'cd apk; grep . *',
    converged: 'fresh:1.10-r0\nneeded:1.10-r0\nnewest:1.10-r0\npinned:1.9-r0\n',
    drift: 'apk del fresh',
  });

  test('a package that apk keeps for another is not reported as removed', async () => {
    const machine = isolatedMachine({ 'bin/apk': APK });
    await machine.sh(USE_APK);
    expect(await machine.apply(`package { 'needed': ensure => absent }`, 4)).toContain('still need');
  });

  timeline('users and groups, without the shadow suite', {
    setUp: `groupadd -g 7001 crew; groupadd -g 7002 retired; useradd -m -u 7101 -g crew -s /bin/sh -p old stays
      useradd -u 7102 -G crew -p kept -c Leaving goes; ${BECOME_ALPINE}`,
    manifest: `
      group { 'crew': gid => 7011; 'fresh': gid => 7003, members => ['bin']; 'retired': ensure => absent }
      user { 'stays': uid => 7111, shell => '/bin/bash', groups => ['users'], password => 'new', password_max_age => 30, expiry => '2041-03-04' }
      user { 'comes': uid => 7103, comment => 'Zoë', password => 'first' }
      user { 'goes': ensure => absent }`,
    show: `grpck -r; pwck -qr; stat -c %u /home/stays/.profile; getent group crew fresh retired goes || true
      for name in comes goes stays; do getent passwd $name || continue; getent shadow $name | cut -d: -f2,5,8; id -Gn $name; done`,
    converged: `7111
crew:x:7011:
fresh:x:7003:bin
comes:x:7103:7103:Zoë:/home/comes:/bin/sh
first:99999:
comes
stays:x:7111:7011::/home/stays:/bin/bash
new:30:25995
crew users
`,
    drift: 'echo stays:changed | chpasswd -e',
  });

  test('a home is made and removed, and what would damage the files is refused', async () => {
    const machine = isolatedMachine();
    await machine.sh(BECOME_ALPINE);
    await machine.apply(`user { 'a': ensure => present, managehome => true, system => true }`, 2);
    expect(await machine.sh('stat -c %U:%G /home/a/.profile; [ $(id -u a) -le 999 ]; cp /etc/passwd before')).toBe(
      'a:a\n',
    );
    const log = await machine.apply(
      `user { 'a': comment => 'x:0'; 'b': uid => 0; 'c': groups => ['none'] } group { 'root': ensure => absent }`,
      4,
    );
    expect(log.match(/^Error/gm)).toHaveLength(4);
    await machine.sh('cmp before /etc/passwd');
    await machine.apply(`user { 'a': ensure => absent, managehome => true }`, 2);
    await machine.sh('test ! -e /home/a; ! getent group a');
  });
});

const SCRIPT = '#!/sbin/openrc-run\nstart() { touch @ROOT@/up/$RC_SVCNAME; }\nstop() { rm @ROOT@/up/$RC_SVCNAME; }\n';
const USE_OPENRC = `cache=$HOME/.cache/bunraku-openrc
  cp -a $cache/bin $cache/sbin $cache/lib /usr; rm -r /etc/init.d; mkdir -p up /etc/init.d /etc/runlevels/boot /etc/runlevels/default /run/openrc
  echo 'rc_controller_cgroups=NO; rc_cgroup_mode=none' >/etc/rc.conf; for name in wanted unwanted; do cp script /etc/init.d/$name; done
  openrc default; echo default >/run/openrc/softlevel`;

describeNeeding(['isolation', 'openrc', 'ruby'], 'OpenRC', () => {
  timeline('services', {
    files: { script: SCRIPT },
    setUp: `${USE_OPENRC}; rc-update add unwanted boot; rc-service unwanted start`,
    manifest: `service { 'wanted': ensure => running, enable => true; 'unwanted': ensure => stopped, enable => false }`,
    show: 'ls up; cd /etc/runlevels; echo */*',
    converged: 'wanted\ndefault/wanted\n',
    drift: 'rc-service wanted stop',
  });

  test("modules are told the machine's service provider", async () => {
    const fact = "Facter.add(:manager) { setcode { Puppet::Type.type(:service).new(name: 'a')[:provider].to_s } }";
    const machine = isolatedMachine({ script: SCRIPT, 'var/facts/a.rb': fact });
    const told = async () => (await machine.bunraku('facts', 'manager', '--value-only')).output;
    expect(await told()).toBe('debian\n');
    await machine.sh(USE_OPENRC);
    expect(await told()).toBe('openrc\n');
  });

  test("a process is found with BusyBox's ps", async () => {
    const machine = isolatedMachine();
    await machine.sh('mkdir -p bin; ln -s $(command -v busybox) bin/ps');
    const manifest = `service { 'nap': ensure => running, provider => base, start => 'sleep 987 &', pattern => 'sleep 987' }`;
    await machine.apply(manifest, 2);
    await machine.apply(manifest, 0);
  });
});
