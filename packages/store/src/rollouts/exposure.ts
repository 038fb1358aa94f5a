/** What a rollout has reached is noted before a catalog is sent, so a turn-back knows every run, reported or not. */
import { problem } from '@bunraku/values';
import type { PackedCatalog } from '../catalogs/pack.ts';
import { insertAll, type Session } from '../database/database.ts';
import type { NodeRow } from '../database/node-row.ts';
import { storableOrNull } from '../database/schema.ts';
import { versionServedTo } from '../deploys.ts';
import { digestOfExports } from '../exports/export-table.ts';
import { isAhead } from './rows.ts';

async function expose(session: Session, rollout: number, nodes: readonly string[]): Promise<void> {
  const rows = nodes.map((node) => ({ rollout, node, state: 'unchanged', exposed: 1 }) as const);
  await insertAll(session, 'rollout_nodes', rows, 'on conflict (rollout, node) do update set exposed = 1');
}

/** It did before the change, which may have taken the export away, or it does now. */
async function collectsChanged(
  { sql, lists }: Session,
  rollout: number,
  node: string,
  catalog: PackedCatalog,
): Promise<boolean> {
  const exporters = [...new Set(catalog.collected.map(({ exporter }) => exporter))];
  const own = sql.selectFrom('rollout_nodes').select('node').where('rollout', '=', rollout).limit(1);
  if (await own.where('node', '=', node).where('exposed', '=', 1).executeTakeFirst()) return true;
  if (exporters.length === 0) return false;
  return (await own.where('exported', '=', 1).where(lists.isAmong('node', exporters)).executeTakeFirst()) !== undefined;
}

async function noteGiven(
  session: Session,
  rollout: number,
  node: string,
  row: NodeRow,
  catalog: PackedCatalog,
): Promise<void> {
  const { sql } = session;
  const changesExports = (row.exports_digest ?? digestOfExports([])) !== digestOfExports(catalog.exports);
  await sql
    .updateTable('rollout_nodes')
    .set({ given: 1, collects: catalog.collected.length > 0 ? 1 : undefined, exported: changesExports ? 1 : undefined })
    .where('rollout', '=', rollout)
    .where('node', '=', node)
    .execute();
  if (!changesExports) return;
  const collectors = await sql
    .selectFrom('exports')
    .innerJoin('collections', 'export_id', 'id')
    .select('collector')
    .distinct()
    .where('node', '=', node)
    .execute();
  await expose(
    session,
    rollout,
    collectors.map(({ collector }) => collector),
  );
}

/** Call it before the catalog takes effect. Throws for one of a version that was turned back while it compiled. */
export async function noteForRollouts(
  session: Session,
  node: string,
  row: NodeRow,
  catalog: PackedCatalog,
  transactionUuid: string | undefined,
): Promise<void> {
  const { sql } = session;
  const { environment, codeId, uuid } = catalog;
  const concerned = await sql
    .selectFrom('rollouts')
    .select(['id', 'to_version as to', 'state'])
    .where((eb) => eb.or([eb('settled', '=', 0), eb.and({ to_version: codeId ?? '', state: 'turned-back' })]))
    .orderBy('id')
    .execute();
  for (const { id, to, state: seen } of concerned) {
    const isNew = to === codeId;
    if (!isNew && !(isAhead(seen) && (await collectsChanged(session, id, node, catalog)))) continue;
    // The lock puts this wholly before a turn-back, or wholly after it.
    const locking = sql.updateTable('rollouts').set({ to_version: to }).where('id', '=', id).returning('state');
    if (isAhead(seen) && isAhead((await locking.executeTakeFirstOrThrow()).state)) {
      await (isNew ? noteGiven(session, id, node, row, catalog) : expose(session, id, [node]));
      const run = { transaction_uuid: storableOrNull(transactionUuid), catalog_uuid: uuid };
      await sql
        .insertInto('rollout_runs')
        .values({ rollout: id, node, ...run })
        .execute();
    } else if (isNew && (await versionServedTo(sql, environment, node)) !== codeId) {
      throw problem('version-withdrawn', `Version ${codeId} of '${environment}' was turned back during the compile`);
    }
  }
}
