import { hash } from 'node:crypto';
import { sql as raw, type Insertable, type Selectable } from 'kysely';
import { insertAll, type Session } from './database.ts';
import type { Tables } from './schema.ts';

export type SharedTable = 'fact_values' | 'contents' | 'declarations' | 'resources' | 'parts';

type Fresh<Table extends SharedTable> = Omit<Insertable<Tables[Table]>, 'id' | 'digest'>;
type Found<Table extends SharedTable, Column extends keyof Selectable<Tables[Table]>> = Pick<
  Selectable<Tables[Table]>,
  Column
> & { id: number; digest: string; isNew?: boolean };

/** 132 bits of SHA-256. */
export const contentDigest = (content: string | Uint8Array): string =>
  hash('sha256', content, 'base64url').slice(0, 22);

/** As PuppetDB's hashes look. Queries show it, so it is never taken of anything secret. */
export const publicHash = (content: string | Uint8Array): string => hash('sha1', content);

/**
 * The row for each digest, with its ID and `columns`. `make` is given the places in `digests` of those that the table
 * lacks, and gives their rows. Call it only in a transaction that is `sharing` or exclusive.
 */
export async function shareRows<Table extends SharedTable, Column extends keyof Selectable<Tables[Table]> = never>(
  session: Session,
  table: Table,
  digests: readonly string[],
  make: (places: number[]) => Fresh<Table>[] | Promise<Fresh<Table>[]>,
  columns: readonly Column[] = [],
): Promise<Found<Table, Column>[]> {
  type Row = Found<Table, Column>;
  // Few nodes have the same contents.
  const known = table === 'contents' ? undefined : session.known?.of<Row>(table);
  const found = known ?? new Map<string, Row>();
  async function find(wanted: readonly string[]): Promise<void> {
    if (wanted.length === 0) return;
    const { sql, lists } = session;
    const names = ['id', 'digest', ...(columns as readonly string[])];
    const query = raw<{ json: string | null }>`select ${lists.gather(names)} as json
      from ${raw.table(table)} where ${lists.isAmong('digest', wanted)}`;
    for (const cells of JSON.parse((await query.execute(sql)).rows[0]!.json ?? '[]') as unknown[][]) {
      const row: Record<string, unknown> = {};
      names.forEach((name, index) => (row[name] = cells[index]));
      found.set(row.digest as string, row as Row);
    }
  }

  await find(digests.filter((digest) => !found.has(digest)));
  const missing = new Map<string, number>();
  digests.forEach((digest, place) => found.has(digest) || missing.set(digest, place));
  const added = new Map<string, Row>();
  if (missing.size > 0) {
    const fresh = await make([...missing.values()]);
    const rows = new Map([...missing.keys()].map((digest, index) => [digest, { digest, ...fresh[index] }]));
    // In one order for all writers, or two that add the same rows could each wait for the other.
    const ordered = [...rows.keys()].sort().map((digest) => rows.get(digest)) as never[];
    const ending = 'on conflict (digest) do nothing returning id, digest';
    for (const { id, digest } of await insertAll<Table, Row>(session, table, ordered, ending)) {
      added.set(digest, Object.assign(rows.get(digest)!, { id, isNew: true }) as unknown as Row);
    }
    await find([...missing.keys()].filter((digest) => !added.has(digest)));
  }
  return digests.map((digest) => found.get(digest) ?? added.get(digest)!);
}
