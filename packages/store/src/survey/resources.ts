import { sql as raw, type RawBuilder } from 'kysely';
import type { Database } from '../database/database.ts';
import { storable } from '../database/schema.ts';
import type { Page, Window } from '../database/search.ts';

export interface Reference {
  /** Capitalized, as in a catalog. */
  readonly type: string;
  readonly title: string;
}

export interface ResourceSearch {
  readonly type?: string | undefined;
  /** Part of the type or the title; of the title alone if the type is given. */
  readonly search?: string | undefined;
}

const ACTIVE_CATALOGS = raw`catalogs c
  where c.node not in (select name from nodes where deactivated_at is not null)`;

const numbersIn = (list: string | null): number[] => JSON.parse(`[${list ?? ''}]`) as number[];
const listOf = (column: string): RawBuilder<string> => raw`string_agg(cast(${raw.ref(column)} as text), ',')`;

/** Resources and classes across the last catalogs of the active nodes. */
export class ResourceSurvey {
  constructor(private readonly database: Database) {}

  /** By type and title. One that no node has any more is listed until the next sweep. */
  async list({ type, search }: ResourceSearch, window: Window): Promise<Page<Reference & { nodes: number }>> {
    const { sql, searching } = this.database;
    let matching = sql.selectFrom('declarations').select(['type', 'title']).groupBy(['type', 'title']);
    if (type) matching = matching.where('type', '=', storable(type));
    if (search) {
      const columns = type ? ['title'] : ['type', 'title'];
      matching = matching.where((eb) => eb.or(columns.map((column) => searching.contains(column, search))));
    }
    const counting = sql.selectFrom(matching.as('matching')).select((eb) => eb.fn.countAll<number>().as('total'));
    const ordered = matching.select(listOf('id').as('ids')).orderBy('type').orderBy('title');
    const found = await ordered.limit(window.limit).offset(window.offset).execute();
    const countNodes = await this.nodeCounter(found.flatMap(({ ids }) => numbersIn(ids)));
    return {
      rows: found.map(({ ids, ...reference }) => ({ ...reference, nodes: countNodes(numbersIn(ids)) })),
      total: (await counting.executeTakeFirstOrThrow()).total,
    };
  }

  async types(): Promise<string[]> {
    const types = this.database.sql.selectFrom('declarations').select('type').distinct().orderBy('type');
    return (await types.execute()).map(({ type }) => type);
  }

  /** The title may be in any case. */
  async nodesWith({ type, title }: Reference): Promise<string[]> {
    const { sql, searching } = this.database;
    const { rows } = await raw<{ nodes: string | null }>`select string_agg(c.node, ${'\n'}) as nodes
      from ${ACTIVE_CATALOGS} and c.content_id in (
        select content_id from content_parts where part_id in (
          select part_id from part_declarations where declaration_id in (
            select id from declarations where type = ${storable(type)} and ${searching.equals('title', title)})))`.execute(
      sql,
    );
    return rows[0]!.nodes?.split('\n') ?? [];
  }

  /** Counts by parts, which many declarations share, and adds up here: a join would take a look-up for every pair. */
  private async nodeCounter(declarations: readonly number[]): Promise<(ids: readonly number[]) => number> {
    const { sql, lists } = this.database;
    const gathered = async <Row>(columns: string[], from: RawBuilder<unknown>): Promise<Row[]> => {
      const { rows } = await raw<{ json: string | null }>`select ${lists.gather(columns)} as json from ${from}`.execute(
        sql,
      );
      return JSON.parse(rows[0]!.json ?? '[]') as Row[];
    };
    const holders = new Map<number, number>();
    for (const [content] of await gathered<[number]>(['content_id'], ACTIVE_CATALOGS)) {
      holders.set(content, (holders.get(content) ?? 0) + 1);
    }
    const links = raw`part_declarations where ${lists.isAmong('declaration_id', declarations)}`;
    const parts = await gathered<[number, string]>(
      ['part_id', 'contents'],
      raw`(select part_id, ${listOf('content_id')} as contents from content_parts
        where part_id in (select part_id from ${links}) group by part_id) p`,
    );
    const nodesOfPart = new Map(
      parts.map(([part, contents]) => [part, numbersIn(contents).reduce((sum, id) => sum + (holders.get(id) ?? 0), 0)]),
    );
    const nodes = new Map<number, number>();
    for (const [declaration, part] of await gathered<[number, number]>(['declaration_id', 'part_id'], links)) {
      nodes.set(declaration, (nodes.get(declaration) ?? 0) + (nodesOfPart.get(part) ?? 0));
    }
    return (ids) => ids.reduce((sum, id) => sum + (nodes.get(id) ?? 0), 0);
  }
}
