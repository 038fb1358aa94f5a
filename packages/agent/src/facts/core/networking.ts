import os from 'node:os';
import { Hash } from '@bunraku/values';
import { commandOutput, which } from '../../system/command.ts';
import { renamed, structure, type FactGroup, type Facts, type Machine } from '../machine.ts';
import { digitsOf, isLocalOnly, isVersion6, scopeOf, subnetOf, type Address } from './addresses.ts';

const OF_INTERFACES_ALONE = /^(bindings6?|duplex|operational_state|physical|speed)$/;
const DEVICES = '/sys/class/net';
/** A line of `ip -oneline address`: the interface, address, prefix and any label. */
const LISTED_ADDRESS = /^\d+: (\S+)\s+inet6? ([^/\s]+)\/(\d+)(?:.* (\1:[^\s\\]+))?/gm;

/** The kernel's IFA_F_* bits, from the lowest. */
const ADDRESS_FLAGS = [
  'temporary',
  'noad',
  'optimistic',
  'dadfailed',
  'homeaddress',
  'deprecated',
  'tentative',
  'permanent',
];

/** The flat facts of the primary interface. Each interface has them too, with `_NAME` appended. */
const LEGACY_NAMES = {
  ipaddress: 'ip',
  ipaddress6: 'ip6',
  macaddress: 'mac',
  netmask: 'netmask',
  netmask6: 'netmask6',
  network: 'network',
  network6: 'network6',
  scope6: 'scope6',
};

/** Looks where the resolver would before it asks DNS, and then at the search domain. DNS itself is never asked. */
export function hostNames(machine: Machine, name = os.hostname()): Facts {
  const hostname = name.split('.')[0]!;
  const canonical = machine
    .table('/etc/hosts')
    .find((words) => !words[0]!.startsWith('#') && words.includes(name))?.[1];
  const qualified = [name, canonical].find((candidate) => candidate?.startsWith(`${hostname}.`));
  const searched =
    machine.find('/etc/resolv.conf', /^domain\s+(\S+)/m) ?? machine.find('/etc/resolv.conf', /^search\s+(\S+)/m);
  const domain =
    qualified?.slice(hostname.length + 1) || machine.dnsDomain || searched?.replace(/\.$/, '') || undefined;
  return { domain, fqdn: domain ? `${hostname}.${domain}` : hostname, hostname };
}

async function addressesByInterface(machine: Machine): Promise<Map<string, Address[]>> {
  const names = machine.table('/proc/net/dev').flatMap(([first]) => /^(.+):/.exec(first!)?.[1] ?? []);
  const found = new Map<string, Address[]>(names.map((name) => [name, []]));
  for (const [name, entries = []] of Object.entries(os.networkInterfaces())) {
    found.set(
      name,
      entries.map(({ address, cidr }) => ({ address, prefix: Number(cidr?.split('/')[1] ?? 0) })),
    );
  }
  // Node leaves out an interface that is down or has no carrier, such as an idle bridge.
  const idle = names.filter((name) => found.get(name)!.length === 0);
  if (idle.length > 0 && which('ip')) {
    const listing = await commandOutput(['ip', '-oneline', 'address']);
    for (const [, name = '', address = '', prefix, label = name] of listing.matchAll(LISTED_ADDRESS)) {
      if (idle.includes(name)) found.set(label, [...(found.get(label) ?? []), { address, prefix: Number(prefix) }]);
    }
  }
  // Manifests loop over the interfaces, so they keep Facter's order: the kernel's, and then labels such as eth0:1.
  const place = (name: string): number => machine.number(`${DEVICES}/${name}/ifindex`) ?? Number.MAX_SAFE_INTEGER;
  return new Map([...found].sort(([left], [right]) => place(left) - place(right)));
}

function dhcpServer(machine: Machine, name: string): string | undefined {
  const leases = ['/var/lib/dhclient', '/var/lib/dhcp', '/var/lib/NetworkManager'].flatMap((folder) =>
    machine.list(folder).flatMap((file) => (/\.leases?$/.test(file) ? `${folder}/${file}` : [])),
  );
  const own = leases.filter(
    (file) => file.endsWith(`-${name}.lease`) || machine.read(file)?.includes(`interface "${name}"`),
  );
  return [`/run/systemd/netif/leases/${machine.read(`${DEVICES}/${name}/ifindex`)}`, ...own]
    .map((file) => machine.find(file, /(?:SERVER_ADDRESS=|dhcp-server-identifier )([\d.]+)/))
    .find((server) => server !== undefined);
}

function binding(machine: Machine, name: string, entry: Address): Facts {
  const { address } = entry;
  if (!isVersion6(address)) return { address, ...subnetOf(entry) };
  const row = machine.table('/proc/net/if_inet6').find((words) => words[0] === digitsOf(address) && words[5] === name);
  const flags = row && ADDRESS_FLAGS.filter((_, bit) => (parseInt(row[4]!, 16) >> bit) & 1);
  return { address, ...subnetOf(entry), scope6: scopeOf(address), flags };
}

function describeInterface(machine: Machine, name: string, addresses: readonly Address[]): Facts {
  const [four, six] = [false, true].map((wanted) =>
    addresses.filter(({ address }) => isVersion6(address) === wanted).map((entry) => binding(machine, name, entry)),
  ) as [Facts[], Facts[]];
  const [main4, main6] = [four, six].map((all) => all.find(({ address }) => !isLocalOnly(address as string)) ?? all[0]);
  // A bond's members all show the bond's address; Facter gives each one's own.
  const mac =
    machine.read(`${DEVICES}/${name}/bonding_slave/perm_hwaddr`) ?? machine.read(`${DEVICES}/${name}/address`);
  const physical = machine.exists(`${DEVICES}/${name}/device`);
  return {
    bindings: main4 && four.map((entry) => Hash.of(entry)),
    bindings6: main6 && six.map((entry) => Hash.of(entry)),
    dhcp: main4 && dhcpServer(machine, name),
    duplex: physical ? machine.read(`${DEVICES}/${name}/duplex`) : undefined,
    ip: main4?.address,
    ip6: main6?.address,
    mac: /[^0:]/.test(mac ?? '') ? mac : undefined,
    mtu: machine.number(`${DEVICES}/${name}/mtu`),
    netmask: main4?.netmask,
    netmask6: main6?.netmask,
    network: main4?.network,
    network6: main6?.network,
    operational_state: machine.read(`${DEVICES}/${name}/operstate`),
    physical,
    scope6: main6?.scope6,
    speed: physical ? machine.number(`${DEVICES}/${name}/speed`) : undefined,
  };
}

export async function networking(machine: Machine): Promise<FactGroup> {
  const addresses = await addressesByInterface(machine);
  const interfaces = new Map(Array.from(addresses, ([name, own]) => [name, describeInterface(machine, name, own)]));
  const routed = machine
    .table('/proc/net/route')
    .find((row) => row[0] !== '*' && row[1] === '00000000' && row[7] === '00000000');
  const primary =
    routed?.[0] ?? [...addresses].find(([, own]) => own.some(({ address }) => !isLocalOnly(address)))?.[0];
  const main: Facts = Object.fromEntries(
    Object.entries(interfaces.get(primary ?? '') ?? {}).filter(([key]) => !OF_INTERFACES_ALONE.test(key)),
  );
  const names = hostNames(machine);

  const dhcpServers = new Hash().set('system', main.dhcp ?? null);
  const legacy: Facts = { ...names, ...renamed(main, LEGACY_NAMES), dhcp_servers: dhcpServers };
  legacy.interfaces = [...interfaces.keys()].sort().join(',');
  for (const [name, facts] of interfaces) {
    if (facts.dhcp) dhcpServers.set(name, facts.dhcp);
    for (const [flat, key] of Object.entries({ ...LEGACY_NAMES, mtu: 'mtu' })) legacy[`${flat}_${name}`] = facts[key];
  }
  const byName = new Hash(Array.from(interfaces, ([name, facts]) => [name, Hash.of(facts)]));
  const parts = Object.entries({ ...names, ...main, interfaces: byName, primary }).sort(([left], [right]) =>
    left < right ? -1 : 1,
  );
  return { facts: { networking: structure(Object.fromEntries(parts)) }, legacy };
}
