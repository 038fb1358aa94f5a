import { expect, test } from 'vitest';
import { CLI } from '../support/cli.ts';
import { isolatedMachine } from '../support/machine.ts';
import { describeNeeding } from '../support/needs.ts';
import { timeline } from './timeline.ts';

const DEBIAN_TOOLS = {
  // make-deb NAME VERSION [FIELD]
  'bin/make-deb': String.raw`#!/bin/sh -e
tree=$(mktemp -d -p .); chmod 755 $tree; mkdir -p $tree/DEBIAN debs
printf '%s\n' "Package: $1" "Version: $2" 'Architecture: all' 'Maintainer: test' 'Description: test' "$3" > $tree/DEBIAN/control
dpkg-deb -Znone -b $tree debs/$1-$2.deb
{ dpkg-deb -f debs/$1-$2.deb | grep .; echo "Filename: $1-$2.deb"; echo "Size: $(wc -c < debs/$1-$2.deb)"
  echo "SHA256: $(sha256sum debs/$1-$2.deb | cut -d' ' -f1)"; echo; } >> debs/Packages
`,
  // An empty database keeps apt quick, and out of reach of this machine's own packages.
  'bin/use-debs': `#!/bin/sh -e
rm -rf /etc/apt/sources.list.d /var/lib/apt/lists/* /var/lib/dpkg/triggers/* /var/lib/dpkg/updates/*
: > /var/lib/dpkg/status
echo 'deb [trusted=yes] file:@ROOT@/debs ./' > /etc/apt/sources.list
apt-get -qq update
`,
  'bin/apt-get': '#!/bin/sh\necho "$*" >> @ROOT@/calls\nexec /usr/bin/apt-get "$@"\n',
};
const SHOW_DEBS = "dpkg-query -W -f '${Package} ${Version} ${Status}\\n' | grep ' installed$' || true";

describeNeeding(['isolation'], 'Debian packages', () => {
  timeline('apt', {
    files: DEBIAN_TOOLS,
    setUp: `for name in fresh newest pinned ranged unwanted; do for version in 1.0 1.5 2.0; do make-deb $name $version; done; done
      use-debs; dpkg -i debs/newest-1.0.deb debs/pinned-2.0.deb debs/unwanted-1.5.deb`,
    manifest: `package {
      'fresh': ;
      'newest': ensure => latest;
      'pinned': ensure => '1.0', mark => hold;
      'ranged': ensure => '>1.0 <2.0';
      'unwanted': ensure => absent }`,
    show: SHOW_DEBS,
    converged:
      'fresh 2.0 install ok installed\nnewest 2.0 install ok installed\npinned 1.0 hold ok installed\nranged 1.5 install ok installed\n',
    drift: 'dpkg -r fresh; apt-mark unhold pinned',
  });

  timeline('dpkg', {
    files: DEBIAN_TOOLS,
    setUp: 'make-deb tool 1.0; make-deb tool 2.0; use-debs',
    manifest: `package { 'tool': provider => dpkg, ensure => latest, source => '@ROOT@/debs/tool-2.0.deb' }`,
    show: SHOW_DEBS,
    converged: 'tool 2.0 install ok installed\n',
    drift: 'dpkg -i debs/tool-1.0.deb',
  });

  test('neighbours are installed in one call, and one by one when that fails', async () => {
    const machine = isolatedMachine(DEBIAN_TOOLS);
    const installs = async () => (await machine.sh("sed -n 's/.* install //p' calls; : > calls")).trim().split('\n');
    await machine.sh('for name in aa bb cc dd; do make-deb $name 1; done; use-debs');

    await machine.apply(`package { ['aa', 'bb']: }`, 2);
    expect(await installs()).toEqual(['aa bb']);

    const log = await machine.apply(`package { ['cc', 'unknown', 'dd']: }`, 6);
    expect(await installs()).toEqual(['cc unknown dd', 'cc', 'unknown', 'dd']);
    expect(log).toMatch(/Error: \S+Package\[unknown\]\/ensure/);
    expect(await machine.sh(SHOW_DEBS)).toMatch(/cc 1.*\ndd 1/);
  });

  test('a package that something else installed earlier in the run is seen', async () => {
    const machine = isolatedMachine(DEBIAN_TOOLS);
    await machine.sh('make-deb aa 1; use-debs');
    const log = await machine.apply(
      `package { 'other': ensure => absent } -> exec { 'dpkg -i @ROOT@/debs/aa-1.deb': path => $facts['path'] } -> package { 'aa': }`,
      2,
    );
    expect(log).not.toContain('Package[aa]');
  });

  test('an upgrade lifts a hold, as in Puppet, and rollback puts it back', async () => {
    const machine = isolatedMachine(DEBIAN_TOOLS);
    await machine.sh('make-deb aa 1; make-deb aa 2; use-debs; dpkg -i debs/aa-1.deb; apt-mark hold aa');
    await machine.apply(`package { 'aa': ensure => latest }`, 2);
    expect(await machine.sh(SHOW_DEBS)).toBe('aa 2 install ok installed\n');
    await machine.bunraku('rollback');
    expect(await machine.sh(SHOW_DEBS)).toBe('aa 1 hold ok installed\n');
  });

  test('in one call, a package that an earlier one needs has no event, and one that is only an alternative has', async () => {
    const machine = isolatedMachine(DEBIAN_TOOLS);
    await machine.sh(`make-deb app 1 'Depends: middle, old | new'; make-deb middle 1 'Depends: lib (>= 1)'
      for name in lib old new; do make-deb $name 1; done; use-debs; dpkg -i debs/old-1.deb`);
    const log = await machine.apply(`package { ['app', 'lib', 'new']: }`, 2);
    expect(log.match(/Package\[\w+\]/g)).toEqual(['Package[app]', 'Package[new]']);
    expect(await machine.sh('grep -c " install " calls')).toBe('1\n');
  });

  test('neighbouring package files go to dpkg in one call', async () => {
    const spy = '#!/bin/sh\necho "$*" >> @ROOT@/dpkg-calls\nexec /usr/bin/dpkg "$@"\n';
    const machine = isolatedMachine({ ...DEBIAN_TOOLS, 'bin/dpkg': spy });
    await machine.sh('make-deb aa 1; make-deb bb 1; use-debs');
    const manifest = `['aa', 'bb'].each |$it| { package { $it: provider => dpkg, source => "@ROOT@/debs/\${it}-1.deb" } }`;
    expect((await machine.apply(manifest, 2)).match(/ensure: created/g)).toHaveLength(2);
    expect(await machine.sh('grep -e " -i " dpkg-calls')).toMatch(/^.*aa-1.deb .*bb-1.deb\n$/);
  });

  test('an unknown name is not taken for a pattern, nor a final dash for a removal', async () => {
    const machine = isolatedMachine(DEBIAN_TOOLS);
    await machine.sh('make-deb lib3x1 1; make-deb kept 1; use-debs; dpkg -i debs/kept-1.deb');
    await machine.apply(`package { 'lib3.1': }`, 4);
    await machine.apply(`package { 'kept-': }`, 1);
    expect(await machine.sh(SHOW_DEBS)).toBe('kept 1 install ok installed\n');
  });

  test('wildcards stand for the end of a version, or for the packages to remove', async () => {
    const machine = isolatedMachine(DEBIAN_TOOLS);
    await machine.sh(`for name in old-a old-b not-old-c; do make-deb $name 1; done; make-deb aa 1.5; make-deb aa 2.0
      use-debs; dpkg -i debs/*old*.deb`);
    const manifest = `package { 'aa': ensure => '1.*'; 'old-*': ensure => absent }`;
    await machine.apply(manifest, 2);
    await machine.apply(manifest, 0);
    expect(await machine.sh(SHOW_DEBS)).toBe('aa 1.5 install ok installed\nnot-old-c 1 install ok installed\n');
  });

  test('a refresh passes through a package, and a name that stays uninstalled draws a warning', async () => {
    const machine = isolatedMachine(DEBIAN_TOOLS);
    await machine.sh("make-deb real 1 'Provides: virtual'; use-debs; dpkg -i debs/real-1.deb");
    const log = await machine.apply(
      `package { 'virtual': } ~> package { 'real': } ~> exec { '/usr/bin/touch @ROOT@/refreshed': refreshonly => true }`,
      2,
    );
    expect(log).toContain('no package named virtual is installed');
    await machine.sh('test -e refreshed');
  });

  test("dpkg works with cron's PATH, which the path fact completes too", async () => {
    const machine = isolatedMachine(DEBIAN_TOOLS);
    await machine.sh('make-deb aa 1; use-debs');
    const manifest = `package { aa: provider => dpkg, source => '@ROOT@/debs/aa-1.deb' } notice(\\$facts[path])`;
    const log = await machine.sh(
      `PATH=/usr/bin:/bin ${CLI.join(' ')} apply --vardir=var --confdir=conf -e "${manifest}"`,
    );
    expect(log).toContain('/usr/bin:/bin:/usr/sbin:/sbin\n');
    expect(await machine.sh(SHOW_DEBS)).toBe('aa 1 install ok installed\n');
  });

  test('apt waits for the lock, in any locale', async () => {
    // Holds the lock until apt-get has been called, and a moment longer.
    const holder = `#!/usr/bin/perl
      use Fcntl; open my $lock, '>', '/var/lib/dpkg/lock-frontend' or die;
      fcntl $lock, F_SETLK, my $whole = pack('s x30', F_WRLCK) or die; open my $mark, '>', 'locked';
      sleep 1 until -s 'calls'; sleep 2;`;
    const machine = isolatedMachine(
      { ...DEBIAN_TOOLS, 'bin/hold-lock': holder },
      { LANGUAGE: 'de', LC_ALL: 'C.UTF-8' },
    );
    await machine.sh(`make-deb aa 1; make-deb aa 2; use-debs; dpkg -i debs/aa-1.deb; : > calls
      hold-lock & until [ -e locked ]; do sleep 0.1; done`);
    await machine.apply(`package { 'aa': ensure => latest }`, 2);
    expect(await machine.sh(SHOW_DEBS)).toBe('aa 2 install ok installed\n');
  });

  test('environment reaches the scripts of its own package alone, and a Sensitive one stays out of the log', async () => {
    const script = '#!/bin/sh\necho "$DPKG_MAINTSCRIPT_PACKAGE got $WORD" | tee -a @ROOT@/seen\n[ $WORD != hunter2 ]\n';
    const makeDeb = DEBIAN_TOOLS['bin/make-deb'].replace(
      'dpkg-deb -Znone',
      'cp postinst $tree/DEBIAN; dpkg-deb -Znone',
    );
    const machine = isolatedMachine({ ...DEBIAN_TOOLS, 'bin/make-deb': makeDeb, postinst: script });
    await machine.sh('make-deb aa 1; make-deb bb 1; use-debs');
    const log = await machine.apply(
      `package { 'aa': environment => ['WORD=a=b']; 'bb': environment => [Sensitive('WORD=hunter2')] }`,
      6,
    );
    expect(await machine.sh('cat seen')).toBe('aa got a=b\nbb got hunter2\n');
    expect(log).toContain('bb got [redacted]');
  });

  test('a package that is held is no longer one that came by itself', async () => {
    const machine = isolatedMachine(DEBIAN_TOOLS);
    await machine.sh('make-deb aa 1; use-debs; apt-get -qq install aa; apt-mark auto aa');
    await machine.apply(`package { 'aa': mark => hold }`, 2);
    expect(await machine.sh('apt-mark showhold; apt-mark showmanual')).toBe('aa\naa\n');
  });

  test('a rollback marks again what had come by itself, and nothing else', async () => {
    const machine = isolatedMachine(DEBIAN_TOOLS);
    await machine.sh(`for name in held raised removed chosen; do make-deb $name 1; done; make-deb raised 2; use-debs
      dpkg -i debs/*-1.deb; apt-mark auto held raised removed`);
    await machine.apply(
      `package { ['held', 'chosen']: mark => hold; 'raised': ensure => latest; 'removed': ensure => absent }`,
      2,
    );
    expect(await machine.sh('apt-mark showauto')).toBe('');
    expect(await machine.bunraku('rollback')).toMatchObject({ status: 0 });
    expect(await machine.sh('apt-mark showauto')).toBe('held\nraised\nremoved\n');
  });

  test('a package that was only unpacked is not installed', async () => {
    const machine = isolatedMachine(DEBIAN_TOOLS);
    await machine.sh('make-deb aa 1; use-debs; dpkg --unpack debs/aa-1.deb');
    await machine.apply(`package { 'aa': }`, 2);
    expect(await machine.sh(SHOW_DEBS)).toBe('aa 1 install ok installed\n');
  });
});

const RPM_TOOLS = {
  // make-rpm NAME VERSION
  'bin/make-rpm': String.raw`#!/bin/sh -e
printf '%s\n' "Name: $1" "Version: $2" 'Release: 1' 'Summary: test' 'License: none' 'BuildArch: noarch' "Provides: any-$1" '%description' '%files' > spec
rpmbuild --quiet -bb --define "_topdir @ROOT@/build" --define '_rpmdir @ROOT@/rpms' spec
`,
  'bin/use-rpms': String.raw`#!/bin/sh -e
createrepo_c -q rpms
mkdir -p /etc/yum.repos.d /etc/dnf/vars; echo 1 > /etc/dnf/vars/releasever
printf '[local]\nname=local\nbaseurl=file://@ROOT@/rpms\ngpgcheck=0\n' > /etc/yum.repos.d/local.repo
`,
  // Debian's rpm asks for this option before it installs anything.
  'bin/rpm': `#!/bin/sh
case $1 in -i | -U | -e) set -- --force-debian "$@" ;; esac
exec /usr/bin/rpm "$@"
`,
  // As on current Red Hat systems, yum is dnf under another name.
  'bin/yum': '#!/bin/sh\nexec dnf "$@"\n',
};
const SHOW_RPMS = "rpm -qa --qf '%{NAME} %{VERSION}\\n' | sort";

describeNeeding(['isolation', 'rpm'], 'Red Hat packages', () => {
  timeline('rpm', {
    files: RPM_TOOLS,
    setUp: 'make-rpm tool 1.0; make-rpm tool 2.0',
    manifest: `package { 'tool': provider => rpm, ensure => '1.0-1', source => '@ROOT@/rpms/noarch/tool-1.0-1.noarch.rpm' }`,
    show: SHOW_RPMS,
    converged: 'tool 1.0\n',
    drift: 'rpm -U rpms/noarch/tool-2.0-1.noarch.rpm',
  });

  timeline('dnf', {
    files: RPM_TOOLS,
    setUp: `for name in newest pinned ranged; do make-rpm $name 1.0; make-rpm $name 2.0; done; make-rpm unwanted 1.0
      use-rpms; cd rpms/noarch; rpm -i newest-1.0* pinned-2.0* unwanted*`,
    manifest: `Package { provider => dnf }
      package { 'newest': ensure => latest; 'pinned': ensure => '1.0'; 'ranged': ensure => '<2'; 'unwanted': ensure => absent }`,
    show: SHOW_RPMS,
    converged: 'newest 2.0\npinned 1.0\nranged 1.0\n',
    drift: 'rpm -e pinned',
  });

  test('absent removes every version that is installed', async () => {
    const machine = isolatedMachine(RPM_TOOLS);
    await machine.sh('make-rpm tool 1.0; make-rpm tool 2.0; rpm -i rpms/noarch/*');
    await machine.apply(`package { 'tool': provider => rpm, ensure => absent }`, 2);
    expect(await machine.sh(SHOW_RPMS)).toBe('');
  });

  timeline('yum, with a virtual name', {
    files: RPM_TOOLS,
    setUp: 'make-rpm one 1.0; make-rpm two 1.0; use-rpms',
    manifest: `package { ['one', 'any-two']: provider => yum }`,
    show: SHOW_RPMS,
    converged: 'one 1.0\ntwo 1.0\n',
    drift: 'rpm -e two',
  });
});

describeNeeding(['isolation', 'rpm', 'zypper'], 'SUSE packages', () => {
  timeline('zypper, as the default', {
    files: RPM_TOOLS,
    // libzypp looks for rpm at fixed places, and for its database where SUSE keeps it.
    setUp: `for name in newest pinned ranged; do make-rpm $name 1.0; make-rpm $name 2.0; done; make-rpm unwanted 1.0; make-rpm fresh 1.0
      rm /etc/debian_version; echo '%_dbpath /var/lib/rpm' > ~/.rpmmacros; mkdir -p /etc/rpm; cp ~/.rpmmacros /etc/rpm/macros
      createrepo_c -q rpms; zypper -q addrepo --no-gpgcheck file://@ROOT@/rpms local; zypper -q refresh
      cd rpms/noarch; rpm -i newest-1.0* pinned-2.0* unwanted*`,
    manifest: `package { 'newest': ensure => latest; 'pinned': ensure => '1.0-1'; 'ranged': ensure => '<2'; 'unwanted': ensure => absent;
      'any-fresh': install_options => ['--no-gpg-checks', '--no-recommends'] }`,
    show: SHOW_RPMS,
    converged: 'fresh 1.0\nnewest 2.0\npinned 1.0\nranged 1.0\n',
    drift: 'rpm -e pinned',
  });
});
