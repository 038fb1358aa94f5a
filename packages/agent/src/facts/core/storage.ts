/** Disks, partitions and mounted file systems. */
import fs from 'node:fs';
import { Hash } from '@bunraku/values';
import { runCommand } from '../../system/command.ts';
import { structure, type FactGroup, type Facts, type Machine } from '../machine.ts';
import { humanSize, percentage } from './units.ts';

const BLOCKS = '/sys/block';
const SECTOR_BYTES = 512;

/** Asking one of these for its size can hang for as long as its server is away. */
const REMOTE_FILESYSTEM = /^(?:nfs|cifs|smb|ceph|glusterfs|lustre|afs|fuse\.)/;
const REMOTE_TIMEOUT_SECONDS = 5;

interface Mount {
  readonly device: string;
  readonly folder: string;
  readonly filesystem: string;
  readonly options: readonly string[];
}

/** What udev learnt of a device, which saves running `blkid` and `lsblk`. */
function udev(machine: Machine, device: string, key: string): string | undefined {
  const found = machine.find(`/run/udev/data/b${machine.read(`${device}/dev`)}`, new RegExp(`^E:${key}=(.+)$`, 'm'));
  return found?.replace(/\\x([\da-f]{2})/g, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)));
}

function sizeOf(machine: Machine, device: string): Facts {
  const bytes = (machine.number(`${device}/size`) ?? 0) * SECTOR_BYTES;
  return { size: humanSize(bytes), size_bytes: bytes };
}

export function disks(machine: Machine): FactGroup {
  const names = machine.list(BLOCKS).filter((name) => machine.exists(`${BLOCKS}/${name}/device`));
  const found: Facts = {};
  const legacy: Facts = { blockdevices: names.join(',') || undefined };
  for (const name of names) {
    const device = `${BLOCKS}/${name}`;
    const disk: Facts = {
      model: machine.read(`${device}/device/model`),
      serial:
        udev(machine, device, 'ID_SERIAL_SHORT') ??
        udev(machine, device, 'ID_SERIAL') ??
        machine.read(`${device}/device/serial`),
      ...sizeOf(machine, device),
      type: machine.read(`${device}/queue/rotational`) === '0' ? 'ssd' : 'hdd',
      vendor: machine.read(`${device}/device/vendor`),
      wwn: udev(machine, device, 'ID_WWN_WITH_EXTENSION') ?? udev(machine, device, 'ID_WWN'),
    };
    found[name] = structure(disk);
    legacy[`blockdevice_${name}_model`] = disk.model;
    legacy[`blockdevice_${name}_size`] = disk.size_bytes;
    legacy[`blockdevice_${name}_vendor`] = disk.vendor;
  }
  return { facts: { disks: structure(found) }, legacy };
}

function mountsOf(machine: Machine): Mount[] {
  const unescape = (word: string): string =>
    word.replace(/\\([0-7]{3})/g, (_, octal: string) => String.fromCharCode(parseInt(octal, 8)));
  return machine.table('/proc/self/mounts').map((words) => {
    const [device = '', folder = '', filesystem = '', options = ''] = words.map(unescape);
    // The kernel calls the root `/dev/root` when no initial RAM disk mounted it.
    const numbers = device === '/dev/root' && machine.find('/proc/self/mountinfo', /^\d+ \d+ (\d+:\d+) \S+ \/ /m);
    const real = numbers && machine.find(`/sys/dev/block/${numbers}/uevent`, /^DEVNAME=(.+)$/m);
    return { device: real ? `/dev/${real}` : device, folder, filesystem, options: options.split(',') };
  });
}

export function partitions(machine: Machine): FactGroup {
  const mounts = mountsOf(machine);
  const found = new Hash();
  const add = (name: string, device: string): void => {
    const partition = Hash.of({
      backing_file: machine.read(`${device}/loop/backing_file`),
      filesystem: udev(machine, device, 'ID_FS_TYPE'),
      label: udev(machine, device, 'ID_FS_LABEL_ENC'),
      mount: mounts.find((mount) => mount.device === name)?.folder,
      partlabel: udev(machine, device, 'ID_PART_ENTRY_NAME'),
      parttype: udev(machine, device, 'ID_PART_ENTRY_TYPE'),
      partuuid: udev(machine, device, 'ID_PART_ENTRY_UUID'),
      ...sizeOf(machine, device),
      uuid: udev(machine, device, 'ID_FS_UUID'),
    });
    found.set(name, partition);
  };
  for (const name of machine.list(BLOCKS)) {
    const device = `${BLOCKS}/${name}`;
    const mapped = machine.read(`${device}/dm/name`);
    if (mapped) add(`/dev/mapper/${mapped}`, device);
    else if (machine.exists(`${device}/loop`)) add(`/dev/${name}`, device);
    else if (machine.exists(`${device}/device`)) {
      for (const part of machine.list(device)) if (part.startsWith(name)) add(`/dev/${part}`, `${device}/${part}`);
    }
  }
  return { facts: { partitions: found } };
}

/** The size of a block, then the numbers of all blocks, the free ones and those that a user may fill. */
async function blocksOf(folder: string, filesystem: string): Promise<number[]> {
  try {
    if (!REMOTE_FILESYSTEM.test(filesystem)) {
      const { bsize, blocks, bfree, bavail } = fs.statfsSync(folder);
      return [bsize, blocks, bfree, bavail];
    }
    const command = ['stat', '--file-system', '--format=%S %b %f %a', folder];
    return (await runCommand(command, { timeoutSeconds: REMOTE_TIMEOUT_SECONDS })).stdout.split(' ').map(Number);
  } catch {
    // Like Facter, report a mount that cannot be asked as empty.
    return [];
  }
}

export async function mountpoints(machine: Machine): Promise<FactGroup> {
  const shown = mountsOf(machine).filter(
    ({ folder, filesystem }) => filesystem !== 'autofs' && (filesystem === 'tmpfs' || !/^\/(?:proc|sys)/.test(folder)),
  );
  const entries = shown.map(async ({ device, folder, filesystem, options }) => {
    const [unit = 0, all = 0, free = 0, usable = 0] = await blocksOf(machine.pathOf(folder), filesystem);
    const [size, used, available] = [all * unit, (all - free) * unit, usable * unit];
    const mount = Hash.of({
      available: humanSize(available),
      available_bytes: available,
      capacity: available === 0 ? '100%' : used === 0 ? '0%' : percentage(used, used + available),
      device,
      filesystem,
      options,
      size: humanSize(size),
      size_bytes: size,
      used: humanSize(used),
      used_bytes: used,
    });
    return [folder, mount] as const;
  });
  return { facts: { mountpoints: new Hash(await Promise.all(entries)) } };
}
