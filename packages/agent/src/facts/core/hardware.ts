/** Processors, memory and what the firmware says of the machine. */
import { Float } from '@bunraku/values';
import { structure, type FactGroup, type Facts, type Machine } from '../machine.ts';
import { instructionSet } from './operating-system.ts';
import { humanSize, percentage } from './units.ts';

/** SMBIOS chassis types, from 1. The second is "unknown". */
const CHASSIS_TYPES = `Other,,Desktop,Low Profile Desktop,Pizza Box,Mini Tower,Tower,Portable,Laptop,Notebook,Hand Held,\
Docking Station,All in One,Sub Notebook,Space-Saving,Lunch Box,Main System Chassis,Expansion Chassis,SubChassis,\
Bus Expansion Chassis,Peripheral Chassis,Storage Chassis,Rack Mount Chassis,Sealed-Case PC,Multi-system,CompactPCI,\
AdvancedTCA,Blade,Blade Enclosure,Tablet,Convertible,Detachable`;

/** The flags that each level of x86-64 adds. */
const X86_LEVELS = [
  'cmov cx8 fpu fxsr lm mmx syscall sse2',
  'cx16 lahf_lm popcnt sse4_1 sse4_2 ssse3',
  'abm avx avx2 bmi1 bmi2 f16c fma movbe xsave',
  'avx512f avx512bw avx512cd avx512dq avx512vl',
];

const CPUS = '/sys/devices/system/cpu';

export function processors(machine: Machine): FactGroup {
  const valuesOf = (key: string): string[] =>
    Array.from(machine.read('/proc/cpuinfo')?.matchAll(new RegExp(`^(?:${key})\\s*: *(.*)$`, 'gm')) ?? [], (line) =>
      line[1]!.trim(),
    );
  const count = valuesOf('processor').length;
  const models = valuesOf('model name|cpu');
  const distinctIn = (file: string): number => {
    const cpus = machine.list(CPUS).filter((name) => /^cpu\d+$/.test(name));
    return new Set(cpus.flatMap((cpu) => machine.read(`${CPUS}/${cpu}/topology/${file}`) ?? [])).size;
  };
  // x86 has all of it in one file; elsewhere it takes a file for each processor.
  const sockets = new Set(valuesOf('physical id')).size || distinctIn('physical_package_id') || 1;
  const cores = Number(valuesOf('cpu cores')[0]) || Math.ceil(distinctIn('thread_siblings_list') / sockets) || count;
  const megahertz = parseInt(valuesOf('cpu MHz|clock').at(-1) ?? '', 10);
  const speed = megahertz >= 1000 ? `${(Math.round(megahertz / 10) / 100).toFixed(2)} GHz` : `${megahertz}.00 MHz`;
  const isa = instructionSet(machine);
  const flags = new Set(isa === 'x86_64' ? valuesOf('flags')[0]?.split(' ') : []);
  const levels = X86_LEVELS.flatMap((needed, at) =>
    needed.split(' ').every((flag) => flags.has(flag)) ? `x86_64-v${at + 1}` : [],
  );
  return {
    facts: {
      processors: structure({
        cores,
        count,
        extensions: [isa, ...levels],
        isa,
        models,
        physicalcount: sockets,
        speed: megahertz > 0 ? speed : undefined,
        threads: Math.round(count / sockets / cores) || 1,
      }),
    },
    legacy: {
      hardwareisa: isa,
      physicalprocessorcount: sockets,
      processorcount: count,
      ...Object.fromEntries(models.map((model, index) => [`processor${index}`, model])),
    },
  };
}

export function memory(machine: Machine): FactGroup {
  const bytesOf = (key: string): number =>
    1024 * Number(machine.find('/proc/meminfo', new RegExp(`^${key}:\\s+(\\d+)`, 'm')) ?? 0);
  const legacy: Facts = {};
  const pool = (name: string, total: number, available: number): Facts[string] => {
    if (total === 0) return undefined;
    for (const [suffix, bytes] of Object.entries({ free: available, size: total })) {
      legacy[name + suffix] = humanSize(bytes);
      legacy[`${name}${suffix}_mb`] = new Float(bytes / 2 ** 20);
    }
    const used = total - available;
    return structure({
      available: humanSize(available),
      available_bytes: available,
      capacity: percentage(used, total),
      total: humanSize(total),
      total_bytes: total,
      used: humanSize(used),
      used_bytes: used,
    });
  };
  const swap = pool('swap', bytesOf('SwapTotal'), bytesOf('SwapFree'));
  const system = pool('memory', bytesOf('MemTotal'), bytesOf('MemAvailable'));
  return { facts: { memory: structure({ swap, system }) }, legacy };
}

export const firmware = (machine: Machine, name: string): string | undefined =>
  machine.read(`/sys/class/dmi/id/${name}`);

export function dmi(machine: Machine): FactGroup {
  const legacy: Facts = {};
  const field = (file: string, legacyName: string): Facts[string] => (legacy[legacyName] = firmware(machine, file));
  legacy.chassistype = CHASSIS_TYPES.split(',')[Number(firmware(machine, 'chassis_type')) - 1] || undefined;
  const parts = {
    bios: structure({
      release_date: field('bios_date', 'bios_release_date'),
      vendor: field('bios_vendor', 'bios_vendor'),
      version: field('bios_version', 'bios_version'),
    }),
    board: structure({
      asset_tag: field('board_asset_tag', 'boardassettag'),
      manufacturer: field('board_vendor', 'boardmanufacturer'),
      product: field('board_name', 'boardproductname'),
      serial_number: field('board_serial', 'boardserialnumber'),
    }),
    chassis: structure({ asset_tag: field('chassis_asset_tag', 'chassisassettag'), type: legacy.chassistype }),
    manufacturer: field('sys_vendor', 'manufacturer'),
    product: structure({
      name: field('product_name', 'productname'),
      serial_number: field('product_serial', 'serialnumber'),
      uuid: field('product_uuid', 'uuid'),
      version: firmware(machine, 'product_version'),
    }),
  };
  return { facts: { dmi: structure(parts) }, legacy };
}
