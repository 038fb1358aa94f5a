import { refusal } from '@bunraku/query';
import { messageOf } from '@bunraku/values';
import { createQueryId, PostgresQueryCompiler, sql } from 'kysely';
import pg from 'pg';
import { StoreFailure } from '../../database/failure.ts';
import { tooSlow } from './too-slow.ts';
import type { Connection, Dialect, Fragment, Row } from './dialect.ts';

const CONNECT_TIMEOUT_MS = 10_000;
const FIRST_FETCH = 50;
const FETCH = { rows: 5000, characters: 2 ** 22 };

const asJson = (text: Fragment): Fragment => sql`cast(${text} as json)`;
const asJsonb = (text: Fragment): Fragment => sql`cast(${text} as jsonb)`;
const asTime = (milliseconds: Fragment): Fragment => sql`to_timestamp(${milliseconds} / 1000.0)`;
const elements = (array: Fragment): Fragment => sql`json_array_elements_text(${asJson(array)}) element`;

const COMMON: Omit<Dialect, 'matches' | 'jsonMatches' | 'elementMatches'> = {
  join: sql`join`,
  fence: sql`offset 0`,
  noLimit: sql`all`,
  bytewise: (text) => sql`(${text}) collate "C"`,
  oneOf: (scalar, values) => sql`${scalar} = any(${values})`,
  timeText: (milliseconds) => sql`to_char(${asTime(milliseconds)}, 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')`,
  numberIn: (text) =>
    sql`cast(substring(${text} from '^-?(?:0|[1-9][0-9]*)(?:[.][0-9]+)?(?:[eE][-+]?[0-9]{1,3})?$') as numeric)`,
  quote: (text) => sql`coalesce(cast(to_json(cast(${text} as text)) as text), 'null')`,
  unquote: (json) => sql`(${asJson(json)} #>> '{}')`,
  member: (json, step) =>
    sql`cast(${asJson(json)} -> cast(${step} as ${typeof step === 'number' ? sql`integer` : sql`text`}) as text)`,
  length: (array) => sql`json_array_length(${asJson(array)})`,
  hasElement: (array, text) => sql`exists (select 1 from ${elements(array)} where element = ${text})`,
  members: (json) => ({
    table: sql`lateral (
      select cast(to_json(key) as text) as step, key, value
        from json_each(case when ${json} like '{%' then ${asJson(json)} end)
      union all select cast(place - 1 as text), cast(place - 1 as text), value
        from json_array_elements(case when ${json} like '[%' then ${asJson(json)} end) with ordinality a (value, place)) m`,
    step: sql`m.step`,
    key: sql`m.key`,
    value: sql`cast(m.value as text)`,
  }),
  formatTime: (milliseconds, format) => sql`to_char(${asTime(milliseconds)}, ${format})`,
  contains: (collection, part) => sql`(${asJsonb(collection)} @> ${asJsonb(sql`${part}`)})`,
  normalText: (collection) => sql`cast(${asJsonb(collection)} as text)`,
  sortKey: asJsonb,
};

/** Under the columns' own collation, and perhaps the database's, nothing beyond ASCII would be a letter. */
const UNICODE_COLLATION = `select collname as json from pg_collation
  where collname in ('C.utf8', 'C.UTF-8', 'und-x-icu') and collencoding in (-1, pg_char_to_encoding('UTF8')) order by 1`;

/** Has the database end a statement whose client is gone. It cannot before version 14, nor on some systems. */
const WATCH_CLIENT = `select set_config('client_connection_check_interval', '250', true)`;

function dialectWith(collation = 'default'): Dialect {
  const matches = (text: Fragment, pattern: string): Fragment =>
    sql`((${text}) collate ${sql.id(collation)} ~ ${pattern})`;
  const elementMatches = (array: Fragment, pattern: string): Fragment =>
    sql`exists (select 1 from ${elements(array)} where ${matches(sql`element`, pattern)})`;
  const jsonMatches = (json: Fragment, pattern: string): Fragment => matches(sql`${asJsonb(json)} #>> '{}'`, pattern);
  return { ...COMMON, matches, jsonMatches, elementMatches };
}

function explained(error: unknown, seconds: number): Error {
  const { code = '' } = error as { code?: string };
  if (code === '57014') return tooSlow(seconds);
  // Errors in data, a pattern among them, and the limits of the program.
  return /^(?:22|54)/.test(code)
    ? refusal(`The database refused the query: ${messageOf(error)}`)
    : new StoreFailure(error);
}

export function connectPostgres(url: string): Connection {
  const pool = new pg.Pool({
    connectionString: url,
    application_name: 'bunraku query',
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    keepAlive: true,
    max: 1,
  });
  // A lost connection fails the query that meets it, and the pool replaces it.
  pool.on('error', () => {});
  pool.on('connect', (client) => client.on('error', () => {}));

  const unavailable = (error: unknown): Promise<never> => Promise.reject(new StoreFailure(error));
  let dialect: Dialect | undefined;
  let watching: string | undefined;

  return {
    async snapshot(seconds) {
      dialect ??= dialectWith((await pool.query<Row>(UNICODE_COLLATION).catch(unavailable)).rows[0]?.json);
      watching ??= await pool.query(WATCH_CLIENT).then(
        () => WATCH_CLIENT,
        () => '',
      );
      const client = await pool.connect().catch(unavailable);
      const run = async (text: string, parameters: readonly unknown[] = []): Promise<Row[]> =>
        (await client.query(text, [...parameters]).catch((error) => Promise.reject(explained(error, seconds)))).rows;
      let begun = false;

      async function* rows(statement: Fragment): AsyncGenerator<Row[]> {
        if (!begun) {
          begun = true;
          await run(`begin isolation level repeatable read read only; set local time zone 'UTC'; set local jit = off;
            set local cursor_tuple_fraction = 1; set local statement_timeout = ${Math.ceil(seconds * 1000)};
            ${watching}`);
        }
        const compiled = new PostgresQueryCompiler().compileQuery(statement.toOperationNode(), createQueryId());
        await run(`declare answer no scroll cursor for ${compiled.sql}`, compiled.parameters);
        for (let count = FIRST_FETCH; ;) {
          const batch = await run(`fetch ${count} from answer`);
          yield batch;
          if (batch.length < count) break;
          const average = batch.reduce((sum, { json }) => sum + json.length, 0) / count;
          count = Math.min(FETCH.rows, Math.ceil(FETCH.characters / average));
        }
        await run('close answer');
      }

      const end = (): Promise<void> =>
        run('rollback').then(
          () => client.release(),
          () => client.release(true),
        );
      return { dialect, rows, end };
    },
    close: () => pool.end(),
  };
}
