/** The totals of `/metrics/v2`, in the envelope of Jolokia, which serves them in PuppetDB. */
import type { Queries } from '@bunraku/store';
import { json, type Reply } from '../http/route.ts';

const DOMAIN = 'puppetlabs.puppetdb.population';

type Total = (count: (query: string) => Promise<number>) => Promise<number>;

const nodes: Total = (count) => count('nodes[count()] {}');
const resources: Total = (count) => count('resources[count()] {}');

const TOTALS = new Map<string, Total>([
  ['name=num-nodes', nodes],
  ['name=num-active-nodes', nodes],
  ['name=num-inactive-nodes', (count) => count('nodes[count()] { node_state = "inactive" }')],
  ['name=num-resources', resources],
  ['name=avg-resources-per-node', async (count) => (await resources(count)) / Math.max(1, await nodes(count))],
]);

const envelope = (request: object, outcome: object): Reply =>
  json({ request, timestamp: Math.floor(Date.now() / 1000), status: 200, ...outcome });

export function listTotals(): Reply {
  const described = { attr: { Value: { rw: false, type: 'java.lang.Object' } } };
  const value = { [DOMAIN]: Object.fromEntries([...TOTALS.keys()].map((name) => [name, described])) };
  return envelope({ type: 'list' }, { value });
}

export async function readTotal(queries: Queries, path: string): Promise<Reply> {
  const mbean = path.replace(/\/Value$/, '');
  const total = mbean.startsWith(`${DOMAIN}:`) ? TOTALS.get(mbean.slice(DOMAIN.length + 1)) : undefined;
  const request = { type: 'read', mbean };
  if (!total) return envelope(request, { status: 404, error: `There is no metric ${mbean}` });
  const value = await total(
    async (query) => (JSON.parse(await queries.json({ query })) as [{ count: number }])[0].count,
  );
  return envelope(request, { value: mbean === path ? { Value: value } : value });
}
