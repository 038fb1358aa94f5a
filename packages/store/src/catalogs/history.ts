/** What nodes exported before, so that a run which is rolled back can take its exports with it. */
import { putCatalogRow, type CatalogRow } from './catalog-rows.ts';
import type { Sql } from '../database/database.ts';
import { storable } from '../database/schema.ts';
import { digestOfExports, replaceExports } from '../exports/export-table.ts';
import type { ExportRecord } from '../exports/records.ts';

const KEPT_SETS = 5;

async function currentExports(sql: Sql, node: string): Promise<ExportRecord[]> {
  const own = sql.selectFrom('exports').where('node', '=', node);
  const rows = await own.select(['id', 'resource', 'type']).orderBy('position').execute();
  const terms = new Map(rows.map(({ id }) => [id, [] as string[]]));
  for (const { id, term } of await own.innerJoin('export_terms', 'export_id', 'id').select(['id', 'term']).execute()) {
    terms.get(id)!.push(term);
  }
  // The column may not hold the title exactly.
  const titleOf = (resource: string): string => (JSON.parse(resource) as { title: string }).title;
  return rows.map(({ id, type, resource }) => ({ type, title: titleOf(resource), resource, terms: terms.get(id)! }));
}

/** Call it before the run with this UUID replaces the node's catalog and exports. */
export async function rememberExports(sql: Sql, node: string, run: string): Promise<void> {
  const catalog = await sql.selectFrom('catalogs').selectAll().where('node', '=', node).executeTakeFirst();
  const row = {
    node,
    replaced_by: storable(run),
    content_id: catalog?.content_id ?? null,
    catalog: catalog ? JSON.stringify(catalog) : null,
    exports: JSON.stringify(await currentExports(sql, node)),
  };
  await sql.insertInto('earlier_exports').values(row).execute();
  const kept = sql.selectFrom('earlier_exports').select('id').where('node', '=', node).orderBy('id', 'desc');
  await sql
    .deleteFrom('earlier_exports')
    .where('node', '=', node)
    .where('id', 'not in', kept.limit(KEPT_SETS))
    .execute();
}

/**
 * Puts back the exports and the catalog from before a run. False if that run did not change the exports, or a later
 * one has. The caller has locked the node.
 */
export async function restoreExports(sql: Sql, node: string, run: string): Promise<boolean> {
  const sets = await sql.selectFrom('earlier_exports').selectAll().where('node', '=', node).orderBy('id').execute();
  // One run may compile more than once.
  const earlier = sets[sets.findLastIndex((set) => set.replaced_by !== storable(run)) + 1];
  if (!earlier) return false;
  const exports = JSON.parse(earlier.exports) as ExportRecord[];
  await replaceExports(sql, node, exports);
  await sql.updateTable('nodes').set('exports_digest', digestOfExports(exports)).where('name', '=', node).execute();
  if (earlier.catalog === null) await sql.deleteFrom('catalogs').where('node', '=', node).execute();
  else await putCatalogRow(sql, JSON.parse(earlier.catalog) as CatalogRow);
  await sql.deleteFrom('earlier_exports').where('node', '=', node).where('id', '>=', earlier.id).execute();
  return true;
}

/**
 * For a run that failed and took itself back. If its report was held up until the node had another catalog, that later
 * run has tried again: the exports stay, and go back only if it is taken back too. The caller has locked the node.
 */
export async function takeBackFailedRun(sql: Sql, node: string, run: string): Promise<void> {
  const last = await sql.selectFrom('catalogs').select('transaction_uuid').where('node', '=', node).executeTakeFirst();
  if (last?.transaction_uuid === storable(run)) {
    await restoreExports(sql, node, run);
    return;
  }
  await sql
    .updateTable('earlier_exports')
    .set('replaced_by', last?.transaction_uuid ?? '')
    .where('node', '=', node)
    .where('replaced_by', '=', storable(run))
    .execute();
}
