/** The steps by which a catalog and its exports take effect and end. Each needs the node's row to be locked. */
import { replaceCatalog, type Circumstances, type HeldCatalog } from './catalogs/catalog-rows.ts';
import type { PackedCatalog } from './catalogs/pack.ts';
import type { Session, Sql } from './database/database.ts';
import type { NodeRow } from './database/node-row.ts';
import type { Origin } from './database/schema.ts';
import { digestOfExports, replaceCollected, replaceExports } from './exports/export-table.ts';
import { rememberExports } from './catalogs/history.ts';
import { digestOf } from './exports/records.ts';

export interface Standing {
  readonly node: string;
  readonly origin: Origin;
  readonly row: NodeRow;
  readonly held: HeldCatalog | undefined;
}

/** It also makes the node active. */
export async function putIntoEffect(
  session: Session,
  standing: Standing,
  catalog: PackedCatalog,
  circumstances: Circumstances,
): Promise<void> {
  const { sql } = session;
  const { node, row } = standing;
  const digests = { exports_digest: digestOfExports(catalog.exports), collected_digest: digestOf(catalog.collected) };
  const exportsChanged = (row.exports_digest ?? digestOfExports([])) !== digests.exports_digest;
  const collectedChanged = (row.collected_digest ?? digestOf([])) !== digests.collected_digest;
  if (exportsChanged) {
    // A run without a UUID cannot be taken back, but it still stands between the present and earlier ones.
    if (standing.held || circumstances.transactionUuid)
      await rememberExports(sql, node, circumstances.transactionUuid ?? '');
    await replaceExports(sql, node, catalog.exports);
  }
  if (collectedChanged) await replaceCollected(sql, node, catalog.collected);
  if (exportsChanged || collectedChanged || row.deactivated_at !== null) {
    const changes = { ...digests, deactivated_at: null, expired: 0 } as const;
    await sql.updateTable('nodes').set(changes).where('name', '=', node).execute();
  }
  await replaceCatalog(session, standing, catalog, circumstances);
}

export async function withdrawExports(sql: Sql, node: string): Promise<void> {
  await sql
    .updateTable('nodes')
    .set({ exports_digest: null, collected_digest: null })
    .where('name', '=', node)
    .execute();
  await replaceExports(sql, node, []);
  await replaceCollected(sql, node, []);
  await sql.deleteFrom('earlier_exports').where('node', '=', node).execute();
}
