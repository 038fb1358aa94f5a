/** Systems other than the one that runs the tests, as the files that their facts are read from. */
import { toJson, Hash } from '@bunraku/values';
import { expect, test } from 'vitest';
import { scratch } from '../../../test/support/scratch.ts';
import { subnetOf } from '../src/facts/core/addresses.ts';
import { dmi, memory, processors } from '../src/facts/core/hardware.ts';
import { hostNames } from '../src/facts/core/networking.ts';
import { operatingSystem } from '../src/facts/core/operating-system.ts';
import { disks, partitions } from '../src/facts/core/storage.ts';
import { virtualization } from '../src/facts/core/virtualization.ts';
import { Machine } from '../src/facts/machine.ts';

function factsOf(group, files) {
  const { facts, legacy } = group(new Machine(scratch(files)));
  return JSON.parse(toJson(Hash.of({ ...facts, ...legacy })));
}

test('Ubuntu', () => {
  const files = {
    'etc/os-release': 'NAME="Ubuntu"\nID=ubuntu\nID_LIKE=debian\nVERSION_ID="22.04"\nVERSION_CODENAME=jammy',
    'etc/debian_version': 'bookworm/sid',
  };
  expect(factsOf(operatingSystem, files)).toMatchObject({
    os: { name: 'Ubuntu', family: 'Debian', release: { full: '22.04', major: '22.04' }, distro: { codename: 'jammy' } },
    operatingsystemmajrelease: '22.04',
  });
});

test('Rocky Linux with SELinux', () => {
  const files = {
    'etc/os-release': 'NAME="Rocky Linux"\nID="rocky"\nID_LIKE="rhel centos fedora"\nVERSION_ID="9.3"',
    'etc/redhat-release': 'Rocky Linux release 9.3 (Blue Onyx)',
    'etc/selinux/config': 'SELINUX=enforcing\nSELINUXTYPE=targeted',
    'proc/self/mounts': 'selinuxfs /sys/fs/selinux selinuxfs rw 0 0',
    'sys/fs/selinux/enforce': '0',
  };
  expect(factsOf(operatingSystem, files).os).toMatchObject({
    name: 'Rocky',
    family: 'RedHat',
    release: { full: '9.3', major: '9', minor: '3' },
    selinux: { enabled: true, enforced: false, config_mode: 'enforcing', current_mode: 'permissive' },
  });
});

// The expected values are those that FacterDB has recorded for these systems.
test.each([
  [
    {
      'etc/os-release':
        'NAME="Oracle Linux Server"\nID="ol"\nID_LIKE="fedora"\nVERSION_ID="9.5"\nPRETTY_NAME="Oracle Linux Server 9.5"',
      'etc/redhat-release': 'Red Hat Enterprise Linux release 9.5 (Plow)',
    },
    {
      name: 'OracleLinux',
      family: 'RedHat',
      release: { full: '9.5' },
      distro: { id: 'Ol', codename: 'Plow', description: 'Oracle Linux Server 9.5' },
    },
  ],
  [
    {
      'etc/os-release': 'NAME="Amazon Linux"\nID="amzn"\nVERSION_ID="2"',
      'etc/system-release': 'Amazon Linux release 2 (Karoo)',
    },
    {
      name: 'Amazon',
      family: 'RedHat',
      release: { full: '2', major: '2' },
      distro: { id: 'Amazon', codename: 'Karoo' },
    },
  ],
  [
    {
      'etc/os-release': 'NAME="Amazon Linux"\nID="amzn"\nVERSION_ID="2023"',
      'etc/system-release': 'Amazon Linux release 2023.9.20251020 (Amazon Linux)',
    },
    { name: 'Amazon', release: { full: '2023.0', major: '2023', minor: '0' }, distro: { codename: 'Amazon Linux' } },
  ],
  [
    {
      'etc/os-release': 'NAME="openSUSE Leap"\nID="opensuse-leap"\nVERSION_ID="15.4"\nPRETTY_NAME="openSUSE Leap 15.4"',
    },
    {
      name: 'openSUSE',
      family: 'Suse',
      release: { full: '15.4' },
      distro: { id: 'SUSE', codename: 'n/a', description: 'openSUSE Leap 15.4' },
    },
  ],
])('system %#', (files, os) => {
  expect(factsOf(operatingSystem, files).os).toMatchObject(os);
});

test("a processor's levels", () => {
  const flags = 'fpu cx8 cmov mmx fxsr sse2 syscall lm ssse3 cx16 sse4_1 sse4_2 popcnt lahf_lm avx';
  const { extensions, isa } = factsOf(processors, { 'proc/cpuinfo': `processor : 0\nflags : ${flags}` }).processors;
  expect(extensions).toEqual(isa === 'x86_64' ? [isa, 'x86_64-v1', 'x86_64-v2'] : [isa]);
});

test('a guest, and a container in it', () => {
  const guest = { 'sys/class/dmi/id/sys_vendor': 'VMware, Inc.', 'sys/class/dmi/id/chassis_type': '23' };
  expect(factsOf(dmi, guest)).toMatchObject({ manufacturer: 'VMware, Inc.', chassistype: 'Rack Mount Chassis' });
  expect(factsOf(virtualization, guest)).toMatchObject({ virtual: 'vmware', is_virtual: true });
  expect(factsOf(virtualization, { ...guest, '.dockerenv': '' })).toEqual({
    virtual: 'docker',
    is_virtual: true,
    hypervisors: { docker: {}, vmware: {} },
  });
  expect(factsOf(virtualization, {})).toEqual({ virtual: 'physical', is_virtual: false });
});

test('swap', () => {
  const files = {
    'proc/meminfo': 'MemTotal: 2048 kB\nMemAvailable: 512 kB\nSwapTotal: 1048576 kB\nSwapFree: 786432 kB',
  };
  expect(factsOf(memory, files)).toMatchObject({
    memory: { swap: { total: '1.00 GiB', used: '256.00 MiB', capacity: '25.00%' }, system: { capacity: '75.00%' } },
    swapfree_mb: 768,
  });
});

test('a disk and its partition', () => {
  const files = {
    'sys/block/sda/device/model': 'Disk 9000',
    'sys/block/sda/size': '4194304',
    'sys/block/sda/queue/rotational': '0',
    'sys/block/sda/sda1/size': '2048',
    'sys/block/sda/sda1/dev': '8:1',
    'run/udev/data/b8:1': 'E:ID_FS_TYPE=ext4\nE:ID_FS_LABEL_ENC=my\\x20data',
    'proc/self/mounts': '/dev/sda1 /srv/my\\040data ext4 rw 0 0',
  };
  expect(factsOf(disks, files).disks).toEqual({
    sda: { model: 'Disk 9000', size: '2.00 GiB', size_bytes: 2 ** 31, type: 'ssd' },
  });
  expect(factsOf(partitions, files).partitions).toEqual({
    '/dev/sda1': { filesystem: 'ext4', label: 'my data', mount: '/srv/my data', size: '1.00 MiB', size_bytes: 2 ** 20 },
  });
});

test.each([
  ['web1.a.example', {}, 'web1.a.example'],
  ['web1', { 'etc/hosts': '10.0.0.1 web1.b.example web1', 'etc/resolv.conf': 'search c.example' }, 'web1.b.example'],
  ['web1', { 'etc/hosts': '127.0.0.1 localhost web1', 'etc/resolv.conf': 'search c.example d' }, 'web1.c.example'],
  ['web1', { 'etc/resolv.conf': 'search .' }, 'web1'],
])('the host %s with %j is %s', (name, files, fqdn) => {
  expect(hostNames(new Machine(scratch(files)), name).fqdn).toBe(fqdn);
});

test('subnets', () => {
  expect(subnetOf({ address: '10.1.2.200', prefix: 25 })).toEqual({
    netmask: '255.255.255.128',
    network: '10.1.2.128',
  });
  expect(subnetOf({ address: '2001:db8:a:bcd::1', prefix: 56 })).toEqual({
    netmask: 'ffff:ffff:ffff:ff00::',
    network: '2001:db8:a:b00::',
  });
});
