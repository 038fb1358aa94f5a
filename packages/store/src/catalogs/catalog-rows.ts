import { CATALOG_FORMAT, referenceTo } from '@bunraku/catalog';
import { sql as raw } from 'kysely';
import type { Session, Sql } from '../database/database.ts';
import { bit, storable, storableOrNull, type Bit, type Origin, type Tables } from '../database/schema.ts';
import { shareContent } from './content-rows.ts';
import { digestOfContent, type PackedCatalog } from './pack.ts';
import { RESOURCE_ID } from './parts.ts';
import { resourceJson } from './resource-json.ts';

export type CatalogRow = Tables['catalogs'];

/** What is known of a compile, beside its result. */
export interface Circumstances {
  /** The classifier's document that it was compiled from, as JSON. */
  readonly classification?: string | undefined;
  readonly transactionUuid?: string | undefined;
  readonly jobId?: string | undefined;
  /** For a run that is to change nothing. It never replaces what a real run published. */
  readonly trial?: boolean | undefined;
}

export interface HeldCatalog {
  readonly content_id: number;
  readonly digest: string | null;
  readonly trial: Bit;
  readonly produced_at: number;
}

export const heldCatalog = (sql: Sql, node: string): Promise<HeldCatalog | undefined> =>
  sql
    .selectFrom('catalogs')
    .innerJoin('contents', 'contents.id', 'content_id')
    .select(['content_id', 'digest', 'trial', 'produced_at'])
    .where('node', '=', node)
    .executeTakeFirst();

export async function putCatalogRow(sql: Sql, row: CatalogRow): Promise<void> {
  const { node: _node, ...columns } = row;
  const insert = sql.insertInto('catalogs').values(row);
  await insert.onConflict((conflict) => conflict.column('node').doUpdateSet(columns)).execute();
}

export async function replaceCatalog(
  session: Session,
  { node, origin, held }: { node: string; origin: Origin; held: HeldCatalog | undefined },
  catalog: Omit<PackedCatalog, 'exports' | 'collected' | 'environment'>,
  { classification, transactionUuid, jobId, trial = false }: Circumstances,
): Promise<void> {
  const digest = digestOfContent(catalog);
  await putCatalogRow(session.sql, {
    node,
    content_id: held?.digest === digest ? held.content_id : await shareContent(session, node, catalog, digest),
    ...origin,
    version: storableOrNull(catalog.version?.toString()),
    numbered: bit(typeof catalog.version === 'number'),
    transaction_uuid: storableOrNull(transactionUuid),
    catalog_uuid: storableOrNull(catalog.uuid),
    code_id: storableOrNull(catalog.codeId),
    job_id: storableOrNull(jobId),
    trial: bit(trial),
    classification: classification ?? null,
  });
}

/** The node's catalog in rich JSON, with its edges in the order of their targets. */
export async function readCatalog(sql: Sql, node: string): Promise<string | undefined> {
  const row = await sql
    .selectFrom('catalogs')
    .innerJoin('contents', 'contents.id', 'content_id')
    .select(['content_id', 'environment', 'version', 'numbered', 'code_id', 'catalog_uuid'])
    .select(['applied', 'tags', 'classes'])
    .where('node', '=', storable(node))
    .executeTakeFirst();
  if (!row) return undefined;
  const position = raw<number>`cp.start + pd.place`;
  const resources = await sql
    .selectFrom('content_parts as cp')
    .innerJoin('part_declarations as pd', 'pd.part_id', 'cp.part_id')
    .innerJoin('declarations', 'declarations.id', 'pd.declaration_id')
    .innerJoin('resources', (join) => join.on('resources.id', '=', RESOURCE_ID))
    .select(['declarations.id', 'type', 'title', 'tags', 'file', 'line', 'exported', 'kind', 'parameters', 'exact'])
    .where('content_id', '=', row.content_id)
    .where(position, '<', row.applied)
    .orderBy(position)
    .execute();
  const containment = await sql
    .selectFrom('content_parts')
    .innerJoin('edges', 'edges.part_id', 'content_parts.part_id')
    .select(['source_id', 'target_id'])
    .where('content_id', '=', row.content_id)
    .where('relationship', '=', 'contains')
    .execute();

  const places = new Map(resources.map(({ id }, place) => [id, place]));
  const references = resources.map((one) =>
    referenceTo(one.exact === null ? one : (JSON.parse(one.exact) as typeof one)),
  );
  const edges = containment
    .filter(({ source_id, target_id }) => places.has(source_id) && places.has(target_id))
    .map(({ source_id, target_id }) => [places.get(source_id)!, places.get(target_id)!] as const)
    .sort((first, second) => first[1] - second[1] || first[0] - second[0])
    .map(([source, target]) => ({ source: references[source], target: references[target] }));
  const { environment, code_id, catalog_uuid } = row;
  const version = row.numbered ? Number(row.version) : row.version;
  const head = { name: node, version, code_id, catalog_uuid, catalog_format: CATALOG_FORMAT, environment };
  const listed = resources.map((resource) => resource.exact ?? resourceJson(resource)).join(',');
  const body = `"resources":[${listed}],"edges":${JSON.stringify(edges)},"classes":${row.classes}`;
  return `{"tags":${row.tags},${JSON.stringify(head).slice(1, -1)},${body}}`;
}
