import { Hash, toJson } from '@bunraku/values';
import { heldCatalog, replaceCatalog } from '../catalogs/catalog-rows.ts';
import type { Database, Session } from '../database/database.ts';
import { listOrigin, originOf, recallNode, type NodeRow } from '../database/node-row.ts';
import { bit, storableOrNull, type Origin } from '../database/schema.ts';
import { publicHash } from '../database/shared-rows.ts';
import { replaceFacts } from '../facts/fact-rows.ts';
import { factSetOf, TRUSTED } from '../facts/fact-set.ts';
import { putIntoEffect, withdrawExports } from '../publishing.ts';
import { packBody } from '../reports/body.ts';
import { parseReport } from '../reports/parse.ts';
import { insertReport, makeLatest, reportRows } from '../reports/report-rows.ts';
import type { EntryKind } from './shapes.ts';
import { catalogOf, reportOf, textAt } from './wire.ts';

export interface Inactivity {
  readonly since: number;
  readonly expired: boolean;
}

export interface Imported {
  readonly nodes: number;
  /** Of what was new to the store. */
  readonly added: Record<EntryKind | 'exports', number>;
  /** Entries of which the store had the same, or something newer. */
  readonly known: number;
  /** The nodes whose exports do not count. */
  readonly inactive: readonly string[];
}

interface Entry {
  readonly session: Session;
  readonly node: string;
  readonly origin: Origin;
  readonly row: NodeRow;
  readonly document: Hash;
}

const timeAt = (document: Hash, key: string): number => Date.parse(textAt(document, key)!);

/** Writes PuppetDB's documents, in any order, each in a transaction. Nothing replaces what is as new or newer. */
export class Importer {
  private readonly added = { facts: 0, catalogs: 0, reports: 0, exports: 0 };
  private readonly nodes = new Set<string>();
  private readonly inactiveNodes = new Set<string>();
  private known = 0;

  constructor(
    private readonly database: Database,
    private readonly inactive: ReadonlyMap<string, Inactivity>,
  ) {}

  get outcome(): Imported {
    const { added, known } = this;
    return { nodes: this.nodes.size, added, known, inactive: [...this.inactiveNodes].sort() };
  }

  async take(kind: EntryKind, document: Hash): Promise<void> {
    const node = textAt(document, 'certname')!;
    const time = timeAt(document, 'producer_timestamp');
    const origin = originOf(textAt(document, 'environment') ?? '', textAt(document, 'producer'), time);
    this.nodes.add(node);
    const isNew = await this.database.sharing(async (sql) => {
      const session = { sql, lists: this.database.lists };
      const row = await this.keepInactive(session, node, await recallNode(sql, node, origin));
      const entry = { session, node, origin, row, document };
      if (kind === 'facts') return this.takeFacts(entry);
      return kind === 'catalogs' ? this.takeCatalog(entry) : this.takeReport(entry);
    });
    if (isNew) this.added[kind]++;
    else this.known++;
  }

  /** A node that has since been heard from here stays as it is. */
  private async keepInactive({ sql }: Session, node: string, row: NodeRow): Promise<NodeRow> {
    const inactivity = this.inactive.get(node);
    if (!inactivity || row.seen_at > inactivity.since) return row;
    this.inactiveNodes.add(node);
    if (row.deactivated_at !== null) return row;
    const changes = { deactivated_at: inactivity.since, expired: bit(inactivity.expired) };
    await sql.updateTable('nodes').set(changes).where('name', '=', node).execute();
    await withdrawExports(sql, node);
    return { ...row, ...changes };
  }

  private async takeFacts({ session, node, origin, document }: Entry): Promise<boolean> {
    const stored = session.sql.selectFrom('factsets').select('id').where('node', '=', node);
    if (await stored.where('produced_at', '>=', origin.produced_at).executeTakeFirst()) return false;
    const values = document.get('values') as Hash;
    const trusted = values.get(TRUSTED);
    const sent = Hash.of({ name: node, values, timestamp: document.get('producer_timestamp') });
    await listOrigin(session.sql, origin);
    await replaceFacts(session, node, origin, factSetOf(sent, trusted === undefined ? undefined : toJson(trusted)));
    return true;
  }

  private async takeCatalog({ session, node, origin, row, document }: Entry): Promise<boolean> {
    const held = await heldCatalog(session.sql, node);
    // What a real run published counts for more than a later trial, unless the node had been retired since.
    const outranksHeld = held?.trial === 1 && !this.inactive.has(node) && row.deactivated_at === null;
    if (held && held.produced_at >= origin.produced_at && !outranksHeld) return false;
    const catalog = catalogOf(document);
    const circumstances = { transactionUuid: textAt(document, 'transaction_uuid'), jobId: textAt(document, 'job_id') };
    await listOrigin(session.sql, origin);
    if (this.inactiveNodes.has(node) || (row.deactivated_at ?? 0) >= origin.produced_at) {
      await replaceCatalog(session, { node, origin, held }, catalog, circumstances);
    } else {
      await putIntoEffect(session, { node, origin, row, held }, catalog, circumstances);
      this.added.exports += catalog.exports.length;
    }
    return true;
  }

  private async takeReport({ session, node, origin, row, document }: Entry): Promise<boolean> {
    const [startedAt, endedAt] = [timeAt(document, 'start_time'), timeAt(document, 'end_time')];
    const hash = publicHash(
      toJson([node, document.get('transaction_uuid') ?? null, startedAt, endedAt, origin.produced_at]),
    );
    const report = parseReport(node, reportOf(document));
    const rows = reportRows({ node, hash, ...origin }, report, packBody(report.json));
    const columns = { ...rows.columns, ended_at: endedAt, type: storableOrNull(document.get('type')) ?? 'agent' };
    await listOrigin(session.sql, origin);
    const id = await insertReport(session, { ...rows, columns });
    if (id === undefined) return false;
    const latest = session.sql
      .selectFrom('reports')
      .select('id')
      .where('id', '=', row.latest_report_id ?? 0);
    const isSuperseded = await latest.where('produced_at', '>', origin.produced_at).executeTakeFirst();
    if (!isSuperseded && columns.type === 'agent') await makeLatest(session, node, id);
    return true;
  }
}
