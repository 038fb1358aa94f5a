import { sql as raw, type RawBuilder } from 'kysely';
import type { Database } from '../database/database.ts';
import { storable } from '../database/schema.ts';
import type { Page, Window } from '../database/search.ts';

/** A fact's name, and then keys within its value. */
export type FactPath = readonly [name: string, ...keys: string[]];

export interface FactValue {
  /** Without Sensitive parts. */
  readonly json: string;
  readonly nodes: readonly string[];
}

const SAMPLES = 20;

const INACTIVE_SETS = raw`select s.id from nodes n join factsets s on s.node = n.name where n.deactivated_at is not null`;

/** Steps through the index from one name to the next, instead of reading every node's facts. */
const NAMES = raw`with recursive names (name) as (
  select min(name) from facts
  union all select (select min(f.name) from facts f where f.name > names.name) from names where name is not null)`;

/** Facts across the active nodes. */
export class FactSurvey {
  constructor(private readonly database: Database) {}

  /** Those whose names hold `search`, each with the number of nodes that have it. */
  async names(search: string, { offset, limit }: Window): Promise<Page<{ name: string; nodes: number }>> {
    const all = await this.namesWhere(this.database.searching.contains('name', search));
    const names = all.slice(offset, offset + limit);
    const { rows } = await raw<{ name: string; nodes: number }>`select name, count(*) as nodes from facts
      where ${this.database.lists.isAmong('name', names)} and factset_id not in (${INACTIVE_SETS})
      group by name`.execute(this.database.sql);
    const counts = new Map(rows.map(({ name, nodes }) => [name, nodes]));
    return { rows: names.map((name) => ({ name, nodes: counts.get(name) ?? 0 })), total: all.length };
  }

  /** The fact of this name, or else of this name in another case, with the JSON of a few of its values. */
  async sample(wanted: string): Promise<{ name: string; values: string[] } | undefined> {
    const valuesOf = async (name: string): Promise<string[]> => {
      const ids = this.database.sql.selectFrom('facts').select('value_id').distinct().where('name', '=', name);
      const values = this.database.sql.selectFrom('fact_values').select('value');
      return (await values.where('id', 'in', ids.limit(SAMPLES)).execute()).map(({ value }) => value);
    };
    const values = await valuesOf(storable(wanted));
    if (values.length > 0) return { name: wanted, values };
    const [name] = await this.namesWhere(this.database.searching.equals('name', wanted));
    return name === undefined ? undefined : { name, values: await valuesOf(name) };
  }

  /** Each value with the nodes that have it, the most common first. `among` leaves out all other nodes. */
  async values([name, ...keys]: FactPath, among?: readonly string[]): Promise<FactValue[]> {
    const { sql, lists, searching } = this.database;
    const json = keys.length === 0 ? raw.ref('v.value') : searching.member('v.value', keys);
    const chosen = among
      ? raw`f.factset_id in (select id from factsets where ${lists.isAmong('node', among)})`
      : raw`f.factset_id not in (${INACTIVE_SETS})`;
    // A shared value is looked into once. Joining it to nothing keeps SQLite from gathering it as other than text.
    const { rows } = await raw<{ pairs: string | null }>`select ${lists.gather(['found', 'nodes'])} as pairs from (
      select '' || ${json} as found, held.nodes from (
        select f.value_id, string_agg(s.node, ${'\n'}) as nodes from facts f join factsets s on s.id = f.factset_id
        where f.name = ${storable(name)} and ${chosen} group by f.value_id) held
      join fact_values v on v.id = held.value_id) x`.execute(sql);
    const byValue = new Map<string, string[]>();
    for (const [value, nodes] of JSON.parse(rows[0]!.pairs ?? '[]') as [string | null, string][]) {
      if (value === null) continue;
      if (!byValue.has(value)) byValue.set(value, []);
      byValue.get(value)!.push(nodes);
    }
    return Array.from(byValue, ([value, nodes]) => ({ json: value, nodes: nodes.join('\n').split('\n') })).sort(
      (a, b) => b.nodes.length - a.nodes.length || (a.json < b.json ? -1 : 1),
    );
  }

  private async namesWhere(test: RawBuilder<boolean>): Promise<string[]> {
    const statement = raw<{ name: string }>`${NAMES} select name from names where ${test} order by name`;
    return (await statement.execute(this.database.sql)).rows.map(({ name }) => name);
  }
}
