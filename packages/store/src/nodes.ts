import { heldCatalog, readCatalog, type Circumstances } from './catalogs/catalog-rows.ts';
import type { PackedCatalog } from './catalogs/pack.ts';
import type { Database } from './database/database.ts';
import { listOrigin, originOf, touchNode } from './database/node-row.ts';
import { bit, storable } from './database/schema.ts';
import { restoreExports } from './catalogs/history.ts';
import { digestOfExports } from './exports/export-table.ts';
import { readFacts, replaceFacts, type StoredFacts } from './facts/fact-rows.ts';
import { parseFacts } from './facts/fact-set.ts';
import { putIntoEffect, withdrawExports } from './publishing.ts';
import { noteForRollouts } from './rollouts/exposure.ts';

const NO_EXPORTS = digestOfExports([]);

interface Sender {
  readonly node: string;
  /** The JSON of `$trusted`, which queries show among the facts. */
  readonly trusted?: string | undefined;
  /** The server's name. */
  readonly producer?: string | undefined;
}

export interface SentFacts extends Sender {
  readonly environment: string;
  /** JSON: `{ name, values }`. */
  readonly document: string;
}

/** What a good compile leaves in the store. */
export interface Publication extends Sender, Circumstances {
  readonly catalog: PackedCatalog;
  /** The facts document that it was compiled from, unless that is the stored one. */
  readonly facts?: string | undefined;
  /** Buffers that the caller has no more use for. A store on another thread takes them over. */
  readonly transfer?: readonly ArrayBuffer[];
}

/** What is kept of each node: its facts, its last catalog, and whether its exports count. */
export class Nodes {
  constructor(
    private readonly database: Database,
    private readonly now: () => number,
  ) {}

  /** Unlike `publish`, this does not reactivate a node. Throws `bad-facts` for a document that is not the node's facts. */
  async saveFacts({ node, environment, document, trusted, producer }: SentFacts): Promise<void> {
    const set = parseFacts(node, document, trusted);
    const origin = originOf(environment, producer, this.now());
    await this.database.sharing(async (sql) => {
      await touchNode(sql, node, origin);
      await listOrigin(sql, origin);
      await replaceFacts({ sql, lists: this.database.lists }, node, origin, set);
    });
  }

  facts(node: string): Promise<StoredFacts | undefined> {
    return readFacts(this.database.sql, node);
  }

  /** Active nodes only, by name. */
  async namesWithFacts(): Promise<string[]> {
    const nodes = this.database.sql.selectFrom('nodes').innerJoin('factsets', 'factsets.node', 'nodes.name');
    const rows = await nodes.select('name').where('deactivated_at', 'is', null).orderBy('name').execute();
    return rows.map((row) => row.name);
  }

  /** For each of those, the environment of its facts, and of its catalog if it has one. */
  environments(): Promise<{ name: string; ofFacts: string; ofCatalog: string | null }[]> {
    return this.database.sql
      .selectFrom('nodes')
      .innerJoin('factsets', 'factsets.node', 'nodes.name')
      .leftJoin('catalogs', 'catalogs.node', 'nodes.name')
      .select(['name', 'factsets.environment as ofFacts', 'catalogs.environment as ofCatalog'])
      .where('deactivated_at', 'is', null)
      .execute();
  }

  /**
   * Replaces the node's facts, exports and catalog in one transaction. Nothing else reactivates a node.
   * False for a trial that left all but the facts alone, since a real run has published or the node is inactive.
   */
  async publish(publication: Publication): Promise<boolean> {
    const { node, catalog, facts, trusted, producer, trial } = publication;
    const set = facts === undefined ? undefined : parseFacts(node, facts, trusted);
    const origin = originOf(catalog.environment, producer, this.now());
    return this.database.sharing(async (sql) => {
      const session = { sql, lists: this.database.lists, known: await this.database.knownRows?.(sql) };
      const row = await touchNode(sql, node, origin);
      await listOrigin(sql, origin);
      if (set) await replaceFacts(session, node, origin, set);
      const held = await heldCatalog(sql, node);
      // Exports are without their catalog if the upgrade could not read it.
      const isReal = held ? held.trial === 0 : (row.exports_digest ?? NO_EXPORTS) !== NO_EXPORTS;
      if (trial && (isReal || row.deactivated_at !== null)) return false;
      if (!trial) await noteForRollouts(session, node, row, catalog, publication.transactionUuid);
      await putIntoEffect(session, { node, origin, row, held }, catalog, publication);
      return true;
    });
  }

  /**
   * Puts back the exports and the catalog that the node had before the run with this transaction UUID.
   * False, with nothing changed, if that run left the exports as they were or a later one has changed them.
   */
  restoreExports(node: string, transactionUuid: string): Promise<boolean> {
    return this.database.durably(async (sql) => {
      await sql.updateTable('nodes').set('seen_at', this.now()).where('name', '=', node).execute();
      return restoreExports(sql, node, transactionUuid);
    });
  }

  /** The last catalog, in rich JSON. It holds Sensitive values in the clear, as it did on the wire. */
  catalog(node: string): Promise<string | undefined> {
    return readCatalog(this.database.sql, node);
  }

  /** The classifier's document that the last catalog was compiled from. */
  async lastClassification(node: string): Promise<string | undefined> {
    const catalogs = this.database.sql.selectFrom('catalogs').select('classification');
    return (await catalogs.where('node', '=', storable(node)).executeTakeFirst())?.classification ?? undefined;
  }

  /** Keeps what the classifier said for a compile that failed. */
  async noteFailure(node: string, classification: string | undefined): Promise<void> {
    const failure = { failed_at: this.now(), failed_classification: classification ?? null };
    await this.database.sharing((sql) => sql.updateTable('nodes').set(failure).where('name', '=', node).execute());
  }

  /** Good compiles may have followed it. */
  async lastFailure(node: string): Promise<{ at: number; classification: string | undefined } | undefined> {
    const nodes = this.database.sql.selectFrom('nodes').select(['failed_at', 'failed_classification']);
    const row = await nodes.where('name', '=', storable(node)).executeTakeFirst();
    return row?.failed_at ? { at: row.failed_at, classification: row.failed_classification ?? undefined } : undefined;
  }

  /** Withdraws the node's exports until its next good compile. False if the node is unknown. */
  deactivate(node: string): Promise<boolean> {
    return this.withdraw(node, undefined);
  }

  /** Forgets all but its certificates. What it shared with others goes with the next sweep. False if nothing was known. */
  purge(node: string): Promise<boolean> {
    return this.database.durably(async (sql) => {
      const known = await sql.deleteFrom('nodes').where('name', '=', node).executeTakeFirstOrThrow();
      const classified = await sql.deleteFrom('classifications').where('node', '=', node).executeTakeFirstOrThrow();
      await withdrawExports(sql, node);
      const factset = sql.selectFrom('factsets').select('id').where('node', '=', node);
      await sql.deleteFrom('facts').where('factset_id', 'in', factset).execute();
      for (const table of ['factsets', 'catalogs', 'reports', 'agents', 'orders', 'unreadable_documents'] as const)
        await sql.deleteFrom(table).where('node', '=', node).execute();
      return known.numDeletedRows + classified.numDeletedRows > 0n;
    });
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

  private withdraw(node: string, ifSilentSince: number | undefined): Promise<boolean> {
    return this.database.durably(async (sql) => {
      const { numUpdatedRows } = await sql
        .updateTable('nodes')
        .set({ deactivated_at: this.now(), expired: bit(ifSilentSince !== undefined) })
        .where('name', '=', node)
        .where('seen_at', '<', ifSilentSince ?? Number.MAX_SAFE_INTEGER)
        .executeTakeFirstOrThrow();
      if (numUpdatedRows > 0n) await withdrawExports(sql, node);
      return numUpdatedRows > 0n;
    });
  }
}
