import type { CollectedExport } from '@bunraku/catalog';
import { batches, type Database, type Sql } from '../database/database.ts';
import { storable } from '../database/schema.ts';
import type { Page, Window } from '../database/search.ts';
import { collectStatement } from './collect.ts';
import { digestOf, type ExportRecord, type FoundRecord, type TermQuery } from './records.ts';

export interface ExportListing {
  readonly id: string;
  readonly exporter: string;
  readonly type: string;
  readonly title: string;
  /** The first few, by name, of the nodes whose last compile collected it. */
  readonly collectors: readonly string[];
  readonly collectorCount: number;
}

export interface ExportSearch {
  /** Part of the type, the title or the exporter's name. */
  readonly search?: string | undefined;
  readonly type?: string | undefined;
  /** Part of it. */
  readonly title?: string | undefined;
  readonly id?: string | undefined;
  readonly exporter?: string | undefined;
  readonly collector?: string | undefined;
}

const MAX_LISTED_COLLECTORS = 20;

/** The same for as long as the node exports the resource, so that who collects it outlives a change of its values. */
const exportId = ({ exporter, type, title }: CollectedExport): string => digestOf(exporter, type, title);

export const digestOfExports = (records: readonly ExportRecord[]): string =>
  digestOf(records.map((record) => record.resource));

export async function replaceExports(transaction: Sql, node: string, records: readonly ExportRecord[]): Promise<void> {
  await transaction.deleteFrom('exports').where('node', '=', node).execute();
  const ids = records.map(({ type, title }) => exportId({ exporter: node, type, title }));
  const rows = records.map(({ type, title, resource }, position) => {
    return { id: ids[position]!, node, position, type, title: storable(title), resource };
  });
  const terms = records.flatMap((record, position) =>
    record.terms.map((term) => ({ term, export_id: ids[position]! })),
  );
  for (const batch of batches(rows)) await transaction.insertInto('exports').values(batch).execute();
  for (const batch of batches(terms)) await transaction.insertInto('export_terms').values(batch).execute();
}

export async function replaceCollected(
  transaction: Sql,
  collector: string,
  collected: readonly CollectedExport[],
): Promise<void> {
  await transaction.deleteFrom('collections').where('collector', '=', collector).execute();
  const rows = [...new Set(collected.map(exportId))].map((id) => ({ collector, export_id: id }));
  for (const batch of batches(rows)) await transaction.insertInto('collections').values(batch).execute();
}

/** The exports of active nodes. They are written by `Nodes.publish` and withdrawn by `Nodes.deactivate`. */
export class Exports {
  private readonly sql: Sql;

  constructor(private readonly database: Database) {
    this.sql = database.sql;
  }

  /** Other nodes' matching exports, by exporter and then in the order declared. The environment plays no part. */
  async collect(query: TermQuery): Promise<FoundRecord[]> {
    return (await collectStatement(this.sql, query)).statement.execute();
  }

  async list(wanted: ExportSearch, { offset, limit }: Window): Promise<Page<ExportListing>> {
    const { search, type, title, id, exporter, collector } = wanted;
    const { contains } = this.database.searching;
    let matching = this.sql.selectFrom('exports');
    if (search) matching = matching.where((eb) => eb.or(['type', 'title', 'node'].map((c) => contains(c, search))));
    if (type) matching = matching.where('type', '=', storable(type));
    if (title) matching = matching.where(contains('title', title));
    if (id) matching = matching.where('id', '=', storable(id));
    if (exporter) matching = matching.where('node', '=', storable(exporter));
    if (collector) {
      const collected = this.sql.selectFrom('collections').select('export_id');
      matching = matching.where('id', 'in', collected.where('collector', '=', storable(collector)));
    }
    const { total } = await matching.select((eb) => eb.fn.countAll<number>().as('total')).executeTakeFirstOrThrow();
    const found = await matching
      .select(['id', 'node as exporter', 'type', 'title'])
      .orderBy('node')
      .orderBy('position')
      .limit(limit)
      .offset(offset)
      .execute();
    const rows = [];
    for (const listed of found) {
      const first = await this.collectors(listed.id, { offset: 0, limit: MAX_LISTED_COLLECTORS });
      rows.push({ ...listed, collectors: first.rows, collectorCount: first.total });
    }
    return { rows, total };
  }

  /** The nodes whose last compile collected an export, by name. */
  async collectors(id: string, { offset, limit }: Window): Promise<Page<string>> {
    const own = this.sql.selectFrom('collections').where('export_id', '=', storable(id));
    const { total } = await own.select((eb) => eb.fn.countAll<number>().as('total')).executeTakeFirstOrThrow();
    const rows = await own.select('collector').orderBy('collector').limit(limit).offset(offset).execute();
    return { rows: rows.map((row) => row.collector), total };
  }

  /** The node from which a collector has this resource, if it collected it. */
  async exporterOf(
    collector: string,
    { type, title }: Pick<CollectedExport, 'type' | 'title'>,
  ): Promise<string | undefined> {
    const collected = this.sql.selectFrom('collections').innerJoin('exports', 'exports.id', 'export_id').select('node');
    const own = collected.where('collector', '=', storable(collector)).where('type', '=', storable(type));
    return (await own.where('title', '=', storable(title)).executeTakeFirst())?.node;
  }
}
