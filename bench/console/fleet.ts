/** A made-up fleet, written through the store's own methods. Every node has a catalog and facts that no other has. */
import type { CatalogResource } from '../../packages/catalog/src/index.ts';
import { openStore, type Store } from '../../packages/store/src/index.ts';
import { applied, publish, report, resource } from '../../packages/store/test/support/fixtures.ts';
import { progress } from '../support/markdown.ts';

const ROLES = 8;
const CLASSES = 40;
const FILES_PER_CLASS = 4;
const SITES = ['north', 'south', 'east', 'west'];
const [OLD, NEW] = ['aaaaaaaaaaaa-000000000000', 'bbbbbbbbbbbb-111111111111'];

export const nameOf = (index: number): string => `node-${index}.example.com`;
const times = <Item>(length: number, make: (index: number) => Item): Item[] =>
  Array.from({ length }, (_, i) => make(i));

/** Half of the classes are on every node. */
const resourcesOfRole = (role: number): CatalogResource[] =>
  times(CLASSES, (number) => {
    const name = number < CLASSES / 2 ? `Base::Part${number}` : `Role${role}::Part${number}`;
    const tags = ['class', name.toLowerCase()];
    const file = (each: number): CatalogResource =>
      applied(`/etc/${name}/${each}.conf`, tags, { mode: '0644', content: `setting = ${each}\n`.repeat(20) });
    return [applied(name, tags, {}, 'Class'), ...times(FILES_PER_CLASS, file)];
  }).flat();

function factsOf(index: number): object {
  const ip = `10.${index >> 16}.${(index >> 8) & 255}.${index & 255}`;
  const binding = { address: ip, netmask: '255.255.0.0', network: '10.0.0.0' };
  const interfaces = times(6, (number) => [`eth${number}`, { ...binding, mtu: 1500, bindings: [binding] }] as const);
  return {
    ...Object.fromEntries(times(50, (number) => [`custom_${number}`, `value ${index % (number + 1)}`])),
    site: SITES[index % SITES.length],
    fqdn: nameOf(index),
    uptime_seconds: index,
    os: { family: index % 5 ? 'Debian' : 'RedHat', release: { major: String(9 + (index % 4)) } },
    networking: { ip, fqdn: nameOf(index), interfaces: Object.fromEntries(interfaces) },
  };
}

/** One node in 50 gets no catalog, one in 50 fails, and a quarter change five files. */
function runOf(index: number): object {
  const logs = times(8, (line) => ({ level: 'info', source: 'Puppet', message: `Step ${line}` }));
  if (index % 50 === 1) {
    const message = `Could not retrieve catalog from remote server: Unknown variable on node ${nameOf(index)}`;
    return { status: 'failed', logs: [...logs, { level: 'err', source: 'Puppet', message }] };
  }
  const failed = index % 50 === 2;
  if (!failed && index % 4 !== 0) return { logs, metrics: {} };
  const statuses = times(5, (number) => {
    const title = `/etc/Base::Part${number}/0.conf`;
    const event = {
      property: 'content',
      status: failed ? 'failure' : 'success',
      message: `content changed ${index % 7}`,
    };
    return [`File[${title}]`, { resource_type: 'File', title, failed, events: [event] }] as const;
  });
  return { status: failed ? 'failed' : 'changed', logs, resource_statuses: Object.fromEntries(statuses) };
}

async function startRollout(store: Store, nodes: number): Promise<void> {
  const [environment, actor] = ['production', 'bench'];
  for (const id of [OLD, NEW]) await store.deploys.add({ environment, id, recipe: '{"modules":[]}', builtBy: actor });
  await store.deploys.switch({ environment, from: null, to: OLD, actor, kind: 'deploy', detail: OLD });
  const id = await store.rollouts.start({
    environment,
    from: OLD,
    to: NEW,
    actor,
    stages: 3,
    rules: { width: 10, answerSeconds: 60, staleSeconds: 7200, keep: 5 },
    nodes: times(nodes, (index) => ({ node: nameOf(index), stage: 1 + (index % 3), notes: '{}' })),
  });
  await store.rollouts.intervene(id, 'pause', actor);
}

export async function fillStore(file: string, nodes: number): Promise<void> {
  const store = await openStore(file);
  const roles = times(ROLES, resourcesOfRole);
  const collected = [{ exporter: nameOf(0), type: 'Host', title: nameOf(0) }];
  for (let index = 0; index < nodes; index++) {
    if (index % 1000 === 0) progress(`${index} nodes are written`);
    const node = nameOf(index);
    const own = [applied(`/etc/ssl/${node}.pem`, [], { mode: '0644' }), applied('/etc/motd', [], { content: node })];
    await publish(store, node, [resource(node, [], { ip: String(index) }, 'Host')], {
      resources: [...roles[index % ROLES]!, ...own],
      collected,
      facts: JSON.stringify({ name: node, values: factsOf(index) }),
    });
    await report(store, node, runOf(index));
  }
  await startRollout(store, nodes);
  await store.sweep({ nodeTtl: 0, reportTtl: 0 });
  await store.close();
}
