import type { CollectedExport } from '@bunraku/catalog';
import type { Database, Sql } from './database/database.ts';
import { storable, type Tables } from './database/schema.ts';
import { replaceCollected, replaceExports } from './exports/export-table.ts';
import { digestOf, type ExportRecord } from './exports/records.ts';

/** What a good compile leaves in the store. */
export interface Publication {
  readonly node: string;
  readonly environment: string;
  readonly exports: readonly ExportRecord[];
  readonly collected: readonly CollectedExport[];
  /** The catalog's JSON, gzipped. */
  readonly catalog: Uint8Array;
  /** The classifier's document that it was compiled from, as JSON. */
  readonly classification?: string | undefined;
  /** The facts that it was compiled from, unless they are the stored ones. */
  readonly facts?: string | undefined;
}

export interface StoredFacts {
  /** JSON, as it was saved. */
  readonly document: string;
  readonly receivedAt: number;
}

type Digests = Pick<Tables['nodes'], 'exports_digest' | 'collected_digest'>;

/** Notes that a node was heard from, making it known if it is new. It locks the node's row for the transaction. */
export function touchNode(sql: Sql, name: string, now: number, changes: Partial<Tables['nodes']>): Promise<Digests> {
  return sql
    .insertInto('nodes')
    .values({ name, first_seen_at: now, seen_at: now, ...changes })
    .onConflict((conflict) => conflict.column('name').doUpdateSet({ seen_at: now, ...changes }))
    .returning(['exports_digest', 'collected_digest'])
    .executeTakeFirstOrThrow();
}

async function replaceFacts(transaction: Sql, node: string, document: string, now: number): Promise<void> {
  await transaction
    .insertInto('facts')
    .values({ node, document, received_at: now })
    .onConflict((conflict) =>
      conflict.column('node').doUpdateSet((eb) => ({ document: eb.ref('excluded.document'), received_at: now })),
    )
    .execute();
}

/** What is kept of each node: its facts, its last catalog, and whether its exports count. */
export class Nodes {
  constructor(
    private readonly database: Database,
    private readonly now: () => number,
  ) {}

  /** Unlike `publish`, this does not reactivate a node. */
  async saveFacts(node: string, environment: string, document: string): Promise<void> {
    const now = this.now();
    await this.database.sql.transaction().execute(async (transaction) => {
      await touchNode(transaction, node, now, { environment: storable(environment) });
      await replaceFacts(transaction, node, document, now);
    });
  }

  facts(node: string): Promise<StoredFacts | undefined> {
    const facts = this.database.sql.selectFrom('facts').select(['document', 'received_at as receivedAt']);
    return facts.where('node', '=', storable(node)).executeTakeFirst();
  }

  /** Active nodes only, by name. */
  async namesWithFacts(): Promise<string[]> {
    const nodes = this.database.sql.selectFrom('nodes').innerJoin('facts', 'facts.node', 'nodes.name');
    const rows = await nodes.select('name').where('deactivated_at', 'is', null).orderBy('name').execute();
    return rows.map((row) => row.name);
  }

  /** Replaces the node's facts, exports and catalog in one transaction. Nothing else reactivates a node. */
  async publish({ node, environment, exports, collected, catalog, classification, facts }: Publication): Promise<void> {
    const now = this.now();
    const digests = {
      exports_digest: digestOf(exports.map((record) => record.resource)),
      collected_digest: digestOf(collected),
    };
    await this.database.sql.transaction().execute(async (transaction) => {
      const before = await touchNode(transaction, node, now, { environment, compiled_at: now, deactivated_at: null });
      if (facts !== undefined) await replaceFacts(transaction, node, facts, now);
      const exportsChanged = before.exports_digest !== digests.exports_digest;
      const collectedChanged = before.collected_digest !== digests.collected_digest;
      if (exportsChanged) await replaceExports(transaction, node, exports);
      if (collectedChanged) await replaceCollected(transaction, node, collected);
      if (exportsChanged || collectedChanged) {
        await transaction.updateTable('nodes').set(digests).where('name', '=', node).execute();
      }
      await transaction
        .insertInto('catalogs')
        .values({ node, gzipped: catalog, classification: classification ?? null })
        .onConflict((conflict) =>
          conflict.column('node').doUpdateSet((eb) => ({
            gzipped: eb.ref('excluded.gzipped'),
            classification: eb.ref('excluded.classification'),
          })),
        )
        .execute();
    });
  }

  /** The last catalog, gzipped. It holds Sensitive values in the clear, as it did on the wire. */
  async catalog(node: string): Promise<Buffer | undefined> {
    const catalogs = this.database.sql.selectFrom('catalogs').select('gzipped');
    const row = await catalogs.where('node', '=', storable(node)).executeTakeFirst();
    return row && Buffer.from(row.gzipped);
  }

  /** The classifier's document that the last catalog was compiled from. */
  async lastClassification(node: string): Promise<string | undefined> {
    const catalogs = this.database.sql.selectFrom('catalogs').select('classification');
    return (await catalogs.where('node', '=', storable(node)).executeTakeFirst())?.classification ?? undefined;
  }

  /** Withdraws the node's exports until its next good compile. False if the node is unknown. */
  deactivate(node: string): Promise<boolean> {
    return this.withdraw(node, Number.MAX_SAFE_INTEGER);
  }

  /** For how many seconds no node at all has been heard from; 0 if none ever was. */
  async silence(): Promise<number> {
    const latest = this.database.sql
      .selectFrom('nodes')
      .select((eb) => eb.fn.max<number | null>('seen_at').as('seenAt'));
    const { seenAt } = await latest.executeTakeFirstOrThrow();
    return seenAt === null ? 0 : Math.max(0, this.now() - seenAt) / 1000;
  }

  /** Deactivates the nodes that have been silent since `time`, and names them. */
  async expire(time: number): Promise<string[]> {
    const active = this.database.sql.selectFrom('nodes').select('name').where('deactivated_at', 'is', null);
    const expired = [];
    for (const { name } of await active.where('seen_at', '<', time).orderBy('name').execute()) {
      if (await this.withdraw(name, time)) expired.push(name);
    }
    return expired;
  }

  private withdraw(node: string, unlessSeenSince: number): Promise<boolean> {
    return this.database.durably(async (transaction) => {
      const { numUpdatedRows } = await transaction
        .updateTable('nodes')
        .set({ deactivated_at: this.now(), exports_digest: null, collected_digest: null })
        .where('name', '=', node)
        .where('seen_at', '<', unlessSeenSince)
        .executeTakeFirstOrThrow();
      if (numUpdatedRows === 0n) return false;
      await replaceExports(transaction, node, []);
      await replaceCollected(transaction, node, []);
      return true;
    });
  }
}
