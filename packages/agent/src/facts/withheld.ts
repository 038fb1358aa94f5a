/** The facts of a cloud's metadata service: fetched if the settings allow, and otherwise named as withheld. */
import { Hash, messageOf, WITHHELD_FACTS } from '@bunraku/values';
import { firmware } from './core/hardware.ts';
import { hypervisor } from './core/virtualization.ts';
import type { FactCache } from './fact-cache.ts';
import type { FacterConf } from './facter-conf.ts';
import type { Machine } from './machine.ts';

const EC2 = ['ec2_metadata', 'ec2_userdata'];
/** What tells Azure from any other Hyper-V. */
const AZURE_ASSET_TAG = '7783-7084-3265-9085-8269-3286-77';

/** The cloud that the firmware names, and the facts that Facter would fetch there. */
function namedCloud(machine: Machine): { provider?: string; facts: readonly string[] } | undefined {
  const described = ['sys_vendor', 'bios_vendor', 'bios_version', 'product_name']
    .map((name) => firmware(machine, name))
    .join(' ');
  if (/Amazon EC2|\.amazon/.test(described)) return { provider: 'aws', facts: EC2 };
  if (described.includes('Google Compute Engine')) return { provider: 'gce', facts: ['gce'] };
  if (firmware(machine, 'chassis_asset_tag') === AZURE_ASSET_TAG) return { provider: 'azure', facts: ['az_metadata'] };
  // It may serve EC2's metadata, which only asking tells.
  return described.includes('OpenStack') ? { facts: [...EC2, 'cloud'] } : undefined;
}

export interface CloudContext {
  readonly machine: Machine;
  readonly conf: FacterConf;
  readonly cache: FactCache;
  readonly warn: (message: string) => void;
}

/** Without `url` nothing is asked. A service that fails leaves its facts withheld, not absent. */
export async function cloudFacts(url: string | undefined, { machine, conf, cache, warn }: CloudContext): Promise<Hash> {
  const cloud = namedCloud(machine);
  const platform = hypervisor(machine);
  const main = platform === 'gce' ? 'gce' : platform === 'hyperv' ? 'az_metadata' : 'ec2_metadata';
  if (url !== undefined && !conf.blocked.has(main)) {
    try {
      return await cache.through(main, `cloud ${main}`, async () => {
        const facts = Hash.of(await (await import('./cloud.ts')).askMetadata(url, main));
        if (cloud?.provider !== undefined && facts.size === 0) throw new Error('it gave none');
        return facts;
      });
    } catch (error) {
      warn(`Could not read the cloud metadata at ${url}: ${messageOf(error)}`);
    }
  }
  const withheld = conf.blocked.has(main) ? [] : (cloud?.facts.filter((name) => !conf.blocked.has(name)) ?? []);
  return Hash.of({
    cloud: cloud?.provider && Hash.of({ provider: cloud.provider }),
    [WITHHELD_FACTS]: withheld.length > 0 ? withheld : undefined,
  });
}
