/** Which container or hypervisor we run in. Unlike Facter, this never reads another process's environment. */
import { Hash } from '@bunraku/values';
import { structure, type FactGroup, type Facts, type Machine } from '../machine.ts';
import { firmware } from './hardware.ts';

/** Matched against the firmware's vendors and product; the first that fits wins. */
const HYPERVISORS: readonly (readonly [string, RegExp])[] = [
  ['gce', /Google/],
  ['vmware', /VMware/],
  ['virtualbox', /VirtualBox/],
  ['parallels', /Parallels/],
  ['rhev', /RHEV Hypervisor/],
  ['ovirt', /oVirt/],
  ['xenhvm', /HVM domU/],
  ['kvm', /KVM|QEMU|OpenStack|Amazon EC2(?!.*metal)/],
  ['hyperv', /Virtual Machine/],
  ['bochs', /Bochs/],
  ['bhyve', /BHYVE/],
];

function container(machine: Machine): string | undefined {
  const announced = machine.read('/run/systemd/container');
  if (announced && announced !== 'wsl') return announced.replace('-', '_').replace(/^lxc.*/, 'lxc');
  if (machine.exists('/run/.containerenv')) return 'podman';
  if (machine.exists('/.dockerenv')) return 'docker';
  if (machine.exists('/proc/vz') && !machine.exists('/proc/bc')) return 'openvzve';
  return machine.find('/proc/self/cgroup', /:\/(docker|lxc)\//);
}

export function hypervisor(machine: Machine): string | undefined {
  const described = ['bios_vendor', 'sys_vendor', 'product_name'].map((name) => firmware(machine, name)).join(' ');
  const named = HYPERVISORS.find(([, pattern]) => pattern.test(described))?.[0];
  if (named) return named;
  if (machine.read('/sys/hypervisor/type') === 'xen') {
    return machine.read('/proc/xen/capabilities')?.includes('control_d') ? 'xen0' : 'xenu';
  }
  const clocks = machine.read('/sys/devices/system/clocksource/clocksource0/available_clocksource');
  return clocks?.includes('kvm-clock') ? 'kvm' : undefined;
}

function hypervisorDetails(machine: Machine, name: string): Facts {
  if (name.startsWith('xen')) {
    return { xen: Hash.of({ context: name === 'xenhvm' ? 'hvm' : 'pv', privileged: name === 'xen0' }) };
  }
  if (name !== 'kvm' && name !== 'gce') return { [name]: new Hash() };
  const host = /^(Google|OpenStack|Amazon)/.exec(firmware(machine, 'sys_vendor') ?? '')?.[1];
  return { kvm: Hash.of(host ? { [host.toLowerCase()]: true } : {}) };
}

export function virtualization(machine: Machine): FactGroup {
  const [inner, outer] = [container(machine), hypervisor(machine)];
  const virtual = inner ?? outer ?? 'physical';
  const id = machine.find('/proc/self/cgroup', /:\/docker\/(.+)/);
  return {
    facts: {
      hypervisors: structure({
        ...(inner && { [inner]: Hash.of({ id }) }),
        ...(outer && hypervisorDetails(machine, outer)),
      }),
      is_virtual: virtual !== 'physical' && virtual !== 'xen0',
      virtual,
    },
  };
}
