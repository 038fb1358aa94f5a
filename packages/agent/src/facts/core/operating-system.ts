import os from 'node:os';
import { capitalizeWord, type Hash } from '@bunraku/values';
import { renamed, structure, type FactGroup, type Facts, type Machine } from '../machine.ts';

const FAMILIES: readonly (readonly [string, RegExp])[] = [
  [
    'RedHat',
    /redhat|rhel|fedora|centos|scientific|cloudlinux|oracle|amazon|amzn|xenserver|xcp-ng|virtuozzo|photon|mariner|azurelinux/i,
  ],
  ['Debian', /debian|ubuntu|linuxmint|devuan/i],
  ['Suse', /sles|sled|suse/i],
  ['Archlinux', /arch|manjaro/i],
];

/** Where Facter's name for a system is not the first word of its own. */
const NAMES: Readonly<Record<string, string>> = {
  rhel: 'RedHat',
  ol: 'OracleLinux',
  linuxmint: 'Linuxmint',
  arch: 'Archlinux',
  sles_sap: 'SLES',
  azurelinux: 'AzureLinux',
  virtuozzo: 'VirtuozzoLinux',
};

interface Release {
  readonly full: string;
  readonly major: string;
  readonly minor?: string | undefined;
}

interface Distribution {
  readonly id?: string | undefined;
  readonly codename?: string | undefined;
  readonly description?: string | undefined;
  readonly release?: Release | undefined;
}

function releaseOf(full: string | undefined): Release | undefined {
  if (full === undefined) return undefined;
  const [major = full, minor] = full.split('.');
  return { full, major, minor };
}

function osRelease(machine: Machine, key: string): string | undefined {
  const file = machine.exists('/etc/os-release') ? '/etc/os-release' : '/usr/lib/os-release';
  return machine.find(file, new RegExp(`^${key}=["']?(.*?)["']?\\s*$`, 'm')) || undefined;
}

function debianDistribution(machine: Machine, id: string): Distribution {
  const version = osRelease(machine, 'VERSION_ID');
  const isUbuntuLike = /ubuntu/.test(`${id} ${osRelease(machine, 'ID_LIKE')}`);
  const pointRelease = id === 'devuan' ? version : (machine.read('/etc/debian_version') ?? version);
  return {
    id: capitalizeWord(id),
    codename: osRelease(machine, 'VERSION_CODENAME') ?? /\((\w+)\)/.exec(osRelease(machine, 'VERSION') ?? '')?.[1],
    description: osRelease(machine, 'PRETTY_NAME'),
    // Both numbers of 22.04 make Ubuntu's major release.
    release:
      id === 'ubuntu' && version ? { full: version, major: version } : releaseOf(isUbuntuLike ? version : pointRelease),
  };
}

/** Facter writes a version of one number with a zero after it. */
const versionId = (machine: Machine): string | undefined => osRelease(machine, 'VERSION_ID')?.replace(/^\d+$/, '$&.0');

function redHatDistribution(machine: Machine, id: string): Distribution {
  const line = machine.read('/etc/redhat-release') ?? machine.read('/etc/system-release');
  const [, product, version] = /^(.*?) release (\d[\d.]*)/.exec(line ?? '') ?? [];
  const distribution = {
    id: product?.replace(/\bLinux\b| /g, ''),
    codename: /\((.+)\)/.exec(line ?? '')?.[1],
    description: line,
    release: releaseOf(version ?? versionId(machine)),
  };
  // Oracle's /etc/redhat-release is Red Hat's own, and gives only the code name.
  if (id === 'ol')
    return {
      ...distribution,
      id: 'Ol',
      description: osRelease(machine, 'PRETTY_NAME'),
      release: releaseOf(versionId(machine)),
    };
  return id === 'amzn' && version !== '2' ? { ...distribution, release: releaseOf(versionId(machine)) } : distribution;
}

const suseDistribution = (machine: Machine): Distribution => ({
  id: versionId(machine)?.startsWith('12') ? 'SUSE LINUX' : 'SUSE',
  codename: osRelease(machine, 'VERSION_CODENAME') ?? 'n/a',
  description: osRelease(machine, 'PRETTY_NAME'),
  release: releaseOf(versionId(machine)),
});

const otherDistribution = (machine: Machine): Distribution => ({
  release: releaseOf(machine.read('/etc/alpine-release') ?? osRelease(machine, 'VERSION_ID')),
});

const DISTRIBUTIONS: Readonly<Record<string, (machine: Machine, id: string) => Distribution>> = {
  Debian: debianDistribution,
  RedHat: redHatDistribution,
  Suse: suseDistribution,
};

function selinux(machine: Machine): Facts {
  const mount = machine.table('/proc/self/mounts').find(([, , type]) => type === 'selinuxfs')?.[1];
  if (mount === undefined || !machine.exists('/etc/selinux/config')) return { enabled: false };
  const enforced = machine.read(`${mount}/enforce`) === '1';
  return {
    config_mode: machine.find('/etc/selinux/config', /^SELINUX=(\S+)/m),
    config_policy: machine.find('/etc/selinux/config', /^SELINUXTYPE=(\S+)/m),
    current_mode: enforced ? 'enforcing' : 'permissive',
    enabled: true,
    enforced,
    policy_version: machine.read(`${mount}/policyvers`),
  };
}

export function operatingSystem(machine: Machine): FactGroup {
  const id = osRelease(machine, 'ID') ?? 'linux';
  const name = NAMES[id] ?? osRelease(machine, 'NAME')?.split(' ')[0] ?? os.type();
  const family =
    FAMILIES.find(([, pattern]) => pattern.test(`${id} ${osRelease(machine, 'ID_LIKE') ?? ''}`))?.[0] ?? name;
  const distribution = (DISTRIBUTIONS[family] ?? otherDistribution)(machine, id);
  const { codename, description, release } = distribution;
  const releaseFact: Hash | undefined = structure({ ...release });
  const hardware = os.machine();
  const architecture = family === 'Debian' && hardware === 'x86_64' ? 'amd64' : hardware.replace(/^i\d86$/, 'i386');
  const security = selinux(machine);
  const distro = structure({ codename, description, id: distribution.id, release: releaseFact });
  return {
    facts: {
      os: structure({
        architecture,
        distro,
        family,
        hardware,
        name,
        release: releaseFact,
        selinux: structure(security),
      }),
    },
    legacy: {
      architecture,
      hardwaremodel: hardware,
      lsbdistcodename: codename,
      lsbdistdescription: description,
      lsbdistid: distribution.id,
      lsbdistrelease: release?.full,
      lsbmajdistrelease: release?.major,
      lsbminordistrelease: release?.minor,
      operatingsystem: name,
      operatingsystemmajrelease: release?.major,
      operatingsystemrelease: release?.full,
      osfamily: family,
      ...renamed(security, {
        selinux: 'enabled',
        selinux_config_mode: 'config_mode',
        selinux_config_policy: 'config_policy',
        selinux_current_mode: 'current_mode',
        selinux_enforced: 'enforced',
        selinux_policyversion: 'policy_version',
      }),
    },
  };
}

/** What `uname -p` prints: Debian's build of it does not know. */
export const instructionSet = (machine: Machine): string =>
  /^(?:debian|devuan|raspbian)$/.test(osRelease(machine, 'ID') ?? '') ? 'unknown' : os.machine();
