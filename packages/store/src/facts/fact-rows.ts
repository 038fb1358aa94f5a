/**
 * A value is shared between nodes, until it changes. Then it gets a row of its own, which later changes overwrite, so
 * that uptime and free memory leave nothing behind. Once it has held for two runs it is shared again.
 */
import { sql as raw, type Insertable } from 'kysely';
import { insertAll, type Session, type Sql } from '../database/database.ts';
import { queryable } from '../database/queryable.ts';
import { storable, type Origin, type Tables } from '../database/schema.ts';
import { publicHash, shareRows } from '../database/shared-rows.ts';
import { TRUSTED, valueColumns, type Fact, type FactSet } from './fact-set.ts';

export interface StoredFacts {
  /** JSON with the fields and values that were saved, the facts in their order. */
  readonly document: string;
  /** The JSON of `$trusted`, if it came with them. */
  readonly trusted: string | undefined;
  readonly environment: string;
  /** The server that they were sent to. */
  readonly producer: string | undefined;
  readonly receivedAt: number;
}

interface HeldFact {
  readonly name: string;
  readonly position: number | null;
  readonly value_id: number;
  readonly digest: string | null;
  /** Its JSON, if it is volatile. */
  readonly own: string | null;
}

type FactRow = Insertable<Tables['facts']>;

const REPLACING = `on conflict (factset_id, name) do update
  set value_id = excluded.value_id, position = excluded.position, volatile = excluded.volatile`;

const OVERWRITING = 'on conflict (id) do update set value = excluded.value, exact = excluded.exact';

async function heldFacts(sql: Sql, factset: number): Promise<Map<string, HeldFact>> {
  const { rows } = await raw<HeldFact>`select name, position, value_id, digest,
    case when volatile = 1 then coalesce(exact, value) end as own
    from facts join fact_values on id = value_id where factset_id = ${factset}`.execute(sql);
  return new Map(rows.map((row) => [row.name, row]));
}

function replaceFactset(sql: Sql, node: string, origin: Origin, { envelope, facts }: FactSet): Promise<{ id: number }> {
  const hash = publicHash(facts.map(({ name, json }) => `${name}\0${queryable(json)}`).join('\0'));
  const columns = { ...origin, hash, envelope };
  return sql
    .insertInto('factsets')
    .values({ node, ...columns })
    .onConflict((conflict) => conflict.column('node').doUpdateSet(columns))
    .returning('id')
    .executeTakeFirstOrThrow();
}

/** Writes only what differs from the node's stored facts. If the set has no `trusted`, the stored one stays. */
export async function replaceFacts(session: Session, node: string, origin: Origin, set: FactSet): Promise<void> {
  const { sql, lists } = session;
  const { id: factset } = await replaceFactset(sql, node, origin, set);
  const held = await heldFacts(sql, factset);
  const rowOf = ({ name, position, exactName }: Fact, value_id: number, volatile: 0 | 1): FactRow => {
    return { factset_id: factset, name, value_id, position, volatile, exact_name: exactName };
  };
  const rows: FactRow[] = [];
  const toShare: Fact[] = [];
  const overwritten: Insertable<Tables['fact_values']>[] = [];
  const freed: number[] = [];

  for (const fact of set.facts) {
    const before = held.get(fact.name);
    held.delete(fact.name);
    if (!before || before.own === fact.json) {
      toShare.push(fact);
      if (before) freed.push(before.value_id);
    } else if (before.own === null && before.digest !== fact.digest) {
      const insert = sql.insertInto('fact_values').values({ digest: null, ...valueColumns(fact) });
      rows.push(rowOf(fact, (await insert.returning('id').executeTakeFirstOrThrow()).id, 1));
    } else {
      if (before.own !== null) overwritten.push({ id: before.value_id, ...valueColumns(fact) });
      if (before.position !== fact.position) rows.push(rowOf(fact, before.value_id, before.own === null ? 0 : 1));
    }
  }

  const digests = toShare.map((fact) => fact.digest);
  const shared = await shareRows(session, 'fact_values', digests, (at) => at.map((i) => valueColumns(toShare[i]!)));
  toShare.forEach((fact, index) => rows.push(rowOf(fact, shared[index]!.id, 0)));
  await insertAll(session, 'fact_values', overwritten, OVERWRITING);
  await insertAll(session, 'facts', rows, REPLACING);

  held.delete(TRUSTED);
  if (held.size > 0) {
    const gone = lists.isAmong('name', [...held.keys()]);
    await sql.deleteFrom('facts').where('factset_id', '=', factset).where(gone).execute();
    for (const { own, value_id } of held.values()) if (own !== null) freed.push(value_id);
  }
  if (freed.length > 0) await sql.deleteFrom('fact_values').where(lists.isAmong('id', freed)).execute();
}

export async function readFacts(sql: Sql, node: string): Promise<StoredFacts | undefined> {
  // One statement, so that the facts are those of one run.
  const rows = await sql
    .selectFrom('factsets')
    .leftJoin('facts', 'facts.factset_id', 'factsets.id')
    .leftJoin('fact_values', 'fact_values.id', 'facts.value_id')
    .select(['environment', 'producer', 'received_at'])
    .select(['name', 'exact_name', 'position', raw<string>`coalesce(exact, value)`.as('json')])
    .select(raw<string | null>`case when coalesce(position, 0) = 0 then envelope end`.as('envelope'))
    .where('node', '=', storable(node))
    .orderBy('position')
    .execute();
  const head = rows.find((row) => row.envelope !== null);
  if (!head) return undefined;
  const values = rows
    .filter((row) => row.position !== null)
    .map(({ name, exact_name, json }) => `${exact_name ?? JSON.stringify(name)}:${json}`);
  return {
    document: `${head.envelope!.slice(0, -1)},"values":{${values.join(',')}}}`,
    trusted: rows.find((row) => row.name === TRUSTED)?.json,
    environment: head.environment,
    producer: head.producer ?? undefined,
    receivedAt: head.received_at,
  };
}
