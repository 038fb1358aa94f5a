/** The core facts: which there are, and which of them this run reads. */
import { Hash, messageOf, problem } from '@bunraku/values';
import { dmi, memory, processors } from './core/hardware.ts';
import { networking } from './core/networking.ts';
import { operatingSystem } from './core/operating-system.ts';
import { augeas, packagedAgent, ruby, ssh, xen } from './core/software.ts';
import { disks, mountpoints, partitions } from './core/storage.ts';
import { identity, kernel, timezone, uptime } from './core/system.ts';
import { virtualization } from './core/virtualization.ts';
import type { FactCache } from './fact-cache.ts';
import type { FacterConf } from './facter-conf.ts';
import type { FactGroup, Machine } from './machine.ts';

type Reader = (machine: Machine) => FactGroup | Promise<FactGroup>;

/** Each gives the fact of its name, and that fact's legacy names. One that is blocked or cached is not called. */
const SINGLE: Readonly<Record<string, Reader>> = {
  aio_agent_version: packagedAgent,
  augeas,
  disks,
  dmi,
  identity,
  memory,
  mountpoints,
  networking,
  os: operatingSystem,
  partitions,
  processors,
  ruby,
  ssh,
  system_uptime: uptime,
  timezone,
  xen,
};
/** Each gives several facts, and is quicker than a cache. */
const MIXED: Readonly<Record<string, Reader>> = { kernel, virtualization };

/** Throws if a group cannot be read: manifests would take its absence for an answer. */
export async function coreFacts(
  machine: Machine,
  conf: FacterConf,
  cache: FactCache,
): Promise<{ structured: Hash; legacy: Hash }> {
  async function read(name: string, reader: Reader): Promise<readonly [Hash, Hash]> {
    try {
      const { facts, legacy = {} } = await reader(machine);
      return [Hash.of(facts), Hash.of(legacy)];
    } catch (error) {
      throw problem('fact-unavailable', `Could not read the ${name} facts: ${messageOf(error)}`);
    }
  }
  const groups = await Promise.all([
    ...Object.entries(SINGLE)
      .filter(([name]) => !conf.blocked.has(name))
      .map(([name, reader]) => cache.through(name, `core ${name}`, () => read(name, reader))),
    ...Object.entries(MIXED).map(([name, reader]) => read(name, reader)),
  ]);
  const joined = (part: 0 | 1): Hash => conf.withoutBlocked(new Hash(groups.flatMap((group) => [...group[part]])));
  return { structured: joined(0), legacy: joined(1) };
}
