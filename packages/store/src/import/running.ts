/** Reads a running PuppetDB through its queries. Its export would not tell which nodes are inactive, and breaks on some. */
import { Hash, isArray, messageOf, problem, toJson, type Value } from '@bunraku/values';
import { exactValue } from '../database/queryable.ts';
import type { Importer, Inactivity } from './importer.ts';
import { checkShape, type EntryKind } from './shapes.ts';
import { itemsAt, textAt } from './wire.ts';

/** Posts a JSON body to a path below `/pdb/query/v4/`, and gives the text of a good answer. */
export type AskPuppetDb = (entity: string, body: string) => Promise<string>;

const REPORTS_PER_REQUEST = 100;
const ANY_STATE = ['=', 'node_state', 'any'];

async function rowsOf(ask: AskPuppetDb, entity: string, request: object): Promise<readonly Hash[]> {
  const text = await ask(entity, JSON.stringify(request));
  let rows: Value = null;
  try {
    rows = exactValue(text);
  } catch {
    // Refused below.
  }
  if (isArray(rows) && rows.every((row) => row instanceof Hash)) return rows as readonly Hash[];
  throw problem('bad-puppetdb', `PuppetDB's answer for ${entity} is not a whole list in JSON`);
}

export async function listNodes(ask: AskPuppetDb): Promise<{ names: string[]; inactive: Map<string, Inactivity> }> {
  const query = ['extract', ['certname', 'deactivated', 'expired'], ANY_STATE];
  const nodes = await rowsOf(ask, 'nodes', { query });
  const inactive = new Map<string, Inactivity>();
  for (const node of nodes) {
    const [deactivated, expired] = [textAt(node, 'deactivated'), textAt(node, 'expired')];
    const since = deactivated ?? expired;
    if (since) inactive.set(textAt(node, 'certname')!, { since: Date.parse(since), expired: !deactivated });
  }
  return { names: nodes.map((node) => textAt(node, 'certname')!), inactive };
}

/** The rows of a field such as `resources`, which a query gives as `{ data, href }`. */
function expanded(row: Hash, field: string): readonly Hash[] {
  const given = row.get(field);
  if (given instanceof Hash && given.has('data')) return itemsAt(given, 'data');
  throw problem('bad-puppetdb', `PuppetDB gave no ${field} for ${textAt(row, 'certname')}`);
}

function factsOf(row: Hash): Hash {
  const values = new Hash(expanded(row, 'facts').map((fact) => [fact.get('name')!, fact.get('value') ?? null]));
  return row.set('values', values);
}

function catalogOf(row: Hash): Hash {
  const edges = expanded(row, 'edges').map((edge) => {
    const end = (side: string): Hash => Hash.of({ type: edge.get(`${side}_type`), title: edge.get(`${side}_title`) });
    return Hash.of({ source: end('source'), target: end('target'), relationship: edge.get('relationship') });
  });
  return row.set('resources', expanded(row, 'resources')).set('edges', edges);
}

function reportOf(row: Hash): Hash {
  const resources = new Map<string, { first: Hash; events: Hash[] }>();
  for (const event of expanded(row, 'resource_events')) {
    const key = toJson([event.get('resource_type') ?? null, event.get('resource_title') ?? null]);
    if (!resources.has(key)) resources.set(key, { first: event, events: [] });
    resources.get(key)!.events.push(event);
  }
  const listed = Array.from(resources.values(), ({ first, events }) => first.copy().set('events', events));
  return row.set('resources', listed).set('logs', expanded(row, 'logs')).set('metrics', expanded(row, 'metrics'));
}

export async function takeNode(
  ask: AskPuppetDb,
  importer: Importer,
  node: string,
  withReports: boolean,
): Promise<void> {
  async function take(kind: EntryKind, document: Hash): Promise<void> {
    try {
      checkShape(kind, toJson(document));
    } catch (error) {
      throw problem('bad-puppetdb', `Cannot read PuppetDB's ${kind} of ${node}: ${messageOf(error)}`);
    }
    await importer.take(kind, document);
  }
  const own = ['=', 'certname', node];
  for (const row of await rowsOf(ask, 'factsets', { query: ['and', own, ANY_STATE] }))
    await take('facts', factsOf(row));
  for (const row of await rowsOf(ask, 'catalogs', { query: own })) await take('catalogs', catalogOf(row));
  if (!withReports) return;
  // Newest first: a report that arrives meanwhile then repeats one, and an old one that is deleted skips none.
  const order_by = ['producer_timestamp', 'hash'].map((field) => ({ field, order: 'desc' }));
  for (let offset = 0; ; offset += REPORTS_PER_REQUEST) {
    const rows = await rowsOf(ask, 'reports', { query: own, order_by, offset, limit: REPORTS_PER_REQUEST });
    for (const row of rows) await take('reports', reportOf(row));
    if (rows.length < REPORTS_PER_REQUEST) return;
  }
}
