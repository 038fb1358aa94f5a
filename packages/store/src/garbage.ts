/**
 * Deletes the shared rows that nothing uses, while any number of servers write and sweep.
 *
 * An unused row first loses its digest, at a moment when no writer is between finding a row and using it. From then
 * on it can gain no user, so if a second look finds none it can go. One that gained a user just before stays.
 */
import { setImmediate } from 'node:timers/promises';
import { sql as raw, type RawBuilder } from 'kysely';
import { batches, type Database } from './database/database.ts';
import type { SharedTable } from './database/shared-rows.ts';

/** A column with the ID of a shared row, or several with commas between, in a table whose primary key begins with `owner`. */
type Use = readonly [table: string, owner: string, column: string];

interface Kind {
  readonly table: SharedTable;
  /** Read in one statement, since a reference may move between them. */
  readonly heads?: RawBuilder<{ id: number | null }>;
  readonly uses: readonly Use[];
  /** The tables whose rows go with a row of this one. */
  readonly owned: readonly (readonly [table: string, owner: string])[];
}

/** Users come before what they use. */
const KINDS: readonly Kind[] = [
  { table: 'fact_values', uses: [['facts', 'factset_id', 'value_id']], owned: [] },
  {
    table: 'contents',
    heads: raw`select content_id as id from catalogs union select content_id from earlier_exports`,
    uses: [],
    owned: [['content_parts', 'content_id']],
  },
  {
    table: 'parts',
    uses: [['content_parts', 'content_id', 'part_id']],
    owned: [
      ['part_declarations', 'part_id'],
      ['edges', 'part_id'],
    ],
  },
  { table: 'resources', uses: [['content_parts', 'content_id', 'resources']], owned: [] },
  { table: 'declarations', uses: [['resources', 'id', 'declaration_id']], owned: [] },
];

/** No statement reads or deletes much more than this, so that agents are served between them. */
const ROWS_PER_STEP = 5000;
const OWNERS_PER_DELETION = 20;

/** Gives conditions on `key` that together cover the table. */
async function* ranges({ sql }: Database, table: string, key: string): AsyncGenerator<RawBuilder<boolean>> {
  const column = raw.ref(key);
  for (let after: number | undefined = 0; after !== undefined; await setImmediate()) {
    const next: RawBuilder<{ last: number }> = raw`select ${column} as last from ${raw.table(table)}
      where ${column} > ${after} order by ${column} limit 1 offset ${ROWS_PER_STEP}`;
    const last: number | undefined = (await next.execute(sql)).rows[0]?.last;
    yield raw`${column} > ${after} and ${column} <= ${last ?? Number.MAX_SAFE_INTEGER}`;
    after = last;
  }
}

/** A set of IDs, at a bit each. */
class Marks {
  private readonly blocks = new Map<number, Uint8Array>();

  add(id: number): void {
    const key = Math.floor(id / 4096);
    let block = this.blocks.get(key);
    if (!block) this.blocks.set(key, (block = new Uint8Array(512)));
    block[(id % 4096) >> 3]! |= 1 << (id % 8);
  }

  has(id: number): boolean {
    return ((this.blocks.get(Math.floor(id / 4096))?.[(id % 4096) >> 3] ?? 0) & (1 << (id % 8))) !== 0;
  }
}

async function idsIn(
  database: Database,
  [table, key, column]: Use,
  visit: (id: number) => void,
  also = '',
): Promise<void> {
  for await (const range of ranges(database, table, key)) {
    // As one text, which costs a tenth of a row for each.
    const query = raw<{ ids: string | null }>`select string_agg(cast(${raw.ref(column)} as text), ',') as ids
      from ${raw.table(table)} where ${range} ${raw.raw(also)}`;
    const { ids } = (await query.execute(database.sql)).rows[0]!;
    for (const id of ids?.split(',') ?? []) visit(Number(id));
  }
}

async function usedRows(database: Database, { heads, uses }: Kind): Promise<Marks> {
  const used = new Marks();
  for (const { id } of (await heads?.execute(database.sql))?.rows ?? []) if (id !== null) used.add(id);
  for (const use of uses) await idsIn(database, use, (id) => used.add(id));
  return used;
}

/** False if no row is unused. */
async function retireUnused(database: Database, kind: Kind): Promise<boolean> {
  const { table } = kind;
  const newest = database.sql.selectFrom(table).select(raw<number | null>`max(id)`.as('id'));
  // What is added while we look would seem unused.
  const lastId = (await newest.executeTakeFirstOrThrow()).id ?? 0;
  const used = await usedRows(database, kind);
  const unused: number[] = [];
  await idsIn(database, [table, 'id', 'id'], (id) => id > lastId || used.has(id) || unused.push(id));
  for (const ids of batches(unused)) {
    const among = database.lists.isAmong('id', ids);
    await database.exclusively((sql) => sql.updateTable(table).set('digest', null).where(among).execute());
    await setImmediate();
  }
  return unused.length > 0;
}

async function deleteRetired(database: Database, kind: Kind): Promise<number> {
  const { table, owned } = kind;
  const retired: number[] = [];
  await idsIn(database, [table, 'id', 'id'], (id) => retired.push(id), 'and digest is null');
  const used = await usedRows(database, kind);
  const dead = retired.filter((id) => !used.has(id));
  for (const ids of batches(dead, owned.length > 0 ? OWNERS_PER_DELETION : undefined)) {
    await database.exclusively(async (sql) => {
      for (const [from, key] of [...owned, [table, 'id']]) {
        await raw`delete from ${raw.table(from)} where ${database.lists.isAmong(key, ids)}`.execute(sql);
      }
    });
    await setImmediate();
  }
  return dead.length;
}

/** Environments and producers that nothing names any more. */
async function forgetOrigins(database: Database): Promise<void> {
  for (const [table, column] of [
    ['environments', 'environment'],
    ['producers', 'producer'],
  ] as const) {
    const absentFrom = (user: string): string => `not exists (select 1 from ${user} where ${column} = ${table}.name)`;
    const isUnused = raw.raw<boolean>(['factsets', 'catalogs', 'reports'].map(absentFrom).join(' and '));
    // Only a read while there is none, as nearly always.
    if (!(await database.sql.selectFrom(table).select('name').where(isUnused).limit(1).executeTakeFirst())) continue;
    await database.exclusively((sql) => sql.deleteFrom(table).where(isUnused).execute());
  }
}

/** Counts the shared rows that it deleted. */
export async function collectGarbage(database: Database): Promise<number> {
  let deleted = 0;
  for (const kind of KINDS) if (await retireUnused(database, kind)) deleted += await deleteRetired(database, kind);
  await forgetOrigins(database);
  return deleted;
}
