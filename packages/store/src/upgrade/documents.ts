/** Each turns a batch of version 1's documents into rows, deletes them, and gives their number. */
import { gunzipSync } from 'node:zlib';
import type { CatalogEdge } from '@bunraku/catalog';
import { Hash, toJson } from '@bunraku/values';
import { sql as raw } from 'kysely';
import { replaceCatalog } from '../catalogs/catalog-rows.ts';
import { edgesOf } from '../catalogs/edges.ts';
import { packTexts, type PackedCatalog } from '../catalogs/pack.ts';
import { linkedOf, wireResource } from '../catalogs/resource-json.ts';
import type { Session } from '../database/database.ts';
import { listOrigin, originOf } from '../database/node-row.ts';
import { exactValue } from '../database/queryable.ts';
import { publicHash } from '../database/shared-rows.ts';
import { replaceFacts } from '../facts/fact-rows.ts';
import { parseFacts } from '../facts/fact-set.ts';
import { parseReport } from '../reports/parse.ts';
import { insertReport, makeLatest, reportRows } from '../reports/report-rows.ts';
import type { Reader } from './unreadable.ts';

export type Converter = (session: Session, read: Reader) => Promise<number>;

const NODES_PER_BATCH = 20;
const REPORTS_PER_BATCH = 200;

async function remove({ sql, lists }: Session, table: string, key: string, values: string[]): Promise<number> {
  await raw`delete from ${raw.table(table)} where ${lists.isAmong(key, values)}`.execute(sql);
  return values.length;
}

const convertFacts: Converter = async (session, read) => {
  const { rows } = await raw<{ node: string; document: string; received_at: number; environment: string | null }>`
    select node, document, received_at, (select environment from nodes where name = node) as environment
    from v1_facts order by node limit ${NODES_PER_BATCH}`.execute(session.sql);
  for (const { node, document, received_at, environment } of rows) {
    const old = { node, kind: 'facts', content: document, details: { received_at, environment } } as const;
    const set = await read(old, () => parseFacts(node, document, undefined));
    if (!set) continue;
    const origin = originOf(environment ?? '', null, received_at);
    await listOrigin(session.sql, origin);
    await replaceFacts(session, node, origin, set);
  }
  return remove(
    session,
    'v1_facts',
    'node',
    rows.map((row) => row.node),
  );
};

function packStored(gzipped: Uint8Array, exports: readonly string[]): Omit<PackedCatalog, 'exports' | 'collected'> {
  const catalog = exactValue(gunzipSync(gzipped).toString()) as Hash;
  const resources = catalog.get('resources') as Hash[];
  const nameOf = (resource: Hash): string => toJson([resource.get('type')!, resource.get('title')!]);
  const applied = new Set(resources.filter((resource) => resource.get('exported')).map(nameOf));
  const unapplied = exports.map((json) => exactValue(json) as Hash).filter((one) => !applied.has(nameOf(one)));
  const containment = (catalog.get('edges') as Hash[]).map((edge) => Object.fromEntries(edge) as CatalogEdge);
  return {
    environment: catalog.get('environment') as string,
    version: catalog.get('version') as string | number | null,
    codeId: catalog.get('code_id') as string | null,
    uuid: catalog.get('catalog_uuid') as string | null,
    tags: catalog.get('tags') as string[],
    classes: catalog.get('classes') as string[],
    ...packTexts(
      resources.map(wireResource),
      unapplied.map((resource) => wireResource(resource.set('exported', true))),
      edgesOf(resources.map(linkedOf), containment),
    ),
  };
}

interface StoredCatalog {
  node: string;
  gzipped: Uint8Array;
  classification: string | null;
  time: number;
  /** Null for a node with no report. */
  only_noop: number | null;
}

const convertCatalogs: Converter = async (session, read) => {
  const { sql } = session;
  const { rows } = await raw<StoredCatalog>`
    select node, gzipped, classification, (select coalesce(compiled_at, seen_at) from nodes where name = node) as time,
      (select min(noop) from v1_reports where v1_reports.node = v1_catalogs.node) as only_noop
    from v1_catalogs order by node limit ${NODES_PER_BATCH}`.execute(sql);
  for (const { node, gzipped, classification, time, only_noop } of rows) {
    const stored = await sql
      .selectFrom('exports')
      .select('resource')
      .where('node', '=', node)
      .orderBy('position')
      .execute();
    const exports = stored.map((row) => row.resource);
    const old = { node, kind: 'catalog', content: gzipped, details: { classification, compiled_at: time } } as const;
    const catalog = await read(old, () => packStored(gzipped, exports));
    if (!catalog) continue;
    const origin = originOf(catalog.environment, null, time);
    await listOrigin(sql, origin);
    await replaceCatalog(session, { node, origin, held: undefined }, catalog, {
      classification: classification ?? undefined,
      // Otherwise the exports of a node that never runs for real would stay as they are for good.
      trial: only_noop === 1,
    });
  }
  return remove(
    session,
    'v1_catalogs',
    'node',
    rows.map((row) => row.node),
  );
};

interface StoredReport {
  id: string;
  node: string;
  environment: string;
  received_at: number;
  gzipped: Uint8Array;
  latest: string | null;
}

/** A report keeps its body as it was, with the resources that were in sync. */
const convertReports: Converter = async (session, read) => {
  const { rows } = await raw<StoredReport>`select *,
    (select gzipped from v1_report_bodies where report_id = id) as gzipped,
    (select latest_report from nodes where name = node) as latest
    from v1_reports order by received_at limit ${REPORTS_PER_BATCH}`.execute(session.sql);
  for (const { node, gzipped, latest, ...details } of rows) {
    const { id, environment, received_at } = details;
    const origin = originOf(environment, null, received_at);
    const converted = await read({ node, kind: 'report', content: gzipped, details }, () => {
      const report = parseReport(node, new TextDecoder().decode(gunzipSync(gzipped)));
      return reportRows({ node, hash: publicHash(id), ...origin }, report, Buffer.from(gzipped));
    });
    if (!converted) continue;
    await listOrigin(session.sql, origin);
    const added = await insertReport(session, converted);
    if (id === latest) await makeLatest(session, node, added!);
  }
  return remove(
    session,
    'v1_reports',
    'id',
    rows.map((row) => row.id),
  );
};

export const CONVERTERS = [
  { table: 'v1_facts', what: 'fact sets', convert: convertFacts },
  { table: 'v1_catalogs', what: 'catalogs', convert: convertCatalogs },
  { table: 'v1_reports', what: 'reports', convert: convertReports },
] as const;
