import vm from 'node:vm';
import { refusal, toRegExp } from '@bunraku/query';
import { messageOf, problem } from '@bunraku/values';
import { createQueryId, sql, SqliteQueryCompiler } from 'kysely';
import Libsql from 'libsql';
import { StoreFailure } from '../../database/failure.ts';
import { sqliteKey } from '../../database/search.ts';
import type { Connection, Dialect, Fragment, Row, Scope } from './dialect.ts';
import { contains, fromJson, normalText, sortKey, textOf } from './jsonb.ts';
import { formatTime } from './time-format.ts';

const BATCH = { values: 1000, characters: 2 ** 20 };
/** For one batch, which a pattern that does not run away gets through in milliseconds. */
const PATTERN_SECONDS = 3;

type Computed = Pick<
  Dialect,
  'matches' | 'jsonMatches' | 'elementMatches' | 'formatTime' | 'contains' | 'normalText' | 'sortKey'
>;

const pathOf = (step: string | number): string => (typeof step === 'number' ? `$[${step}]` : `$${sqliteKey(step)}`);

/** The same for a row of `json_each`, whose own `fullkey` cannot always be read back. */
const PATH_OF_MEMBER = sql`case typeof(m.key) when 'integer' then m.fullkey
  else '$."' || replace(replace(m.key, '\\', '\\u005c'), '"', '\\u0022') || '"' end`;

const NATIVE: Omit<Dialect, keyof Computed> = {
  join: sql`cross join`,
  fence: sql`limit -1 offset 0`,
  noLimit: sql`-1`,
  bytewise: (text) => text,
  oneOf: (scalar, values) => sql`${scalar} in (select value from json_each(${JSON.stringify(values)}))`,
  timeText: (milliseconds) =>
    sql`(replace(datetime(${milliseconds} / 1000.0, 'unixepoch', 'subsec'), ' ', 'T') || 'Z')`,
  numberIn: (text) =>
    sql`(select cast(text as numeric) from (select ${text} as text) where text glob '[-0-9]*' and json_valid(text))`,
  quote: (text) => sql`json_quote(${text})`,
  unquote: (json) => sql`case when ${json} like '"%' then ${json} ->> '$' else nullif(${json}, 'null') end`,
  member: (json, step) => sql`(${json} -> ${pathOf(step)})`,
  length: (array) => sql`json_array_length(${array})`,
  hasElement: (array, text) => sql`exists (select 1 from json_each(${array}) where value = ${text})`,
  members: (json) => ({
    table: sql`json_each(${json}) m`,
    step: sql`json_quote(m.key)`,
    key: sql`m.key`,
    // The table gives a float in SQLite's spelling, and truth as a number.
    value: sql`case when m.type = 'text' then json_quote(m.value) when m.type in ('array', 'object') then m.value
      when typeof(m.value) = 'real' then ${json} -> ${PATH_OF_MEMBER}
      when m.type = 'integer' then cast(m.value as text) else m.type end`,
  }),
};

function* batchesOf(rows: Iterable<{ input: string }>): Generator<string[]> {
  let [batch, characters]: [string[], number] = [[], 0];
  for (const { input } of rows) {
    characters += String(input).length;
    if (batch.push(input) < BATCH.values && characters < BATCH.characters) continue;
    yield batch;
    [batch, characters] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}

const running = { script: new vm.Script('work()'), context: vm.createContext() };

/** JavaScript's patterns backtrack, and only a script's time limit can stop one. */
function withinPatternLimit<Result>(pattern: string, work: () => Result): Result {
  try {
    return running.script.runInContext(Object.assign(running.context, { work }), { timeout: PATTERN_SECONDS * 1000 });
  } catch (error) {
    const timedOut = (error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT';
    const reason = timedOut ? `too slow: it ran past the limit of ${PATTERN_SECONDS} seconds` : 'too complex';
    throw problem('query-too-slow', `The pattern '${pattern}' is ${reason}`, {
      hint: 'Avoid a repetition inside a repetition, such as (a+)+.',
    });
  }
}

function explained(error: unknown): Error {
  const reason = messageOf(error);
  const tooLarge = /stack overflow|too many|too large|too big|integer overflow/.test(reason);
  return tooLarge ? refusal(`The query is too large for the database: ${reason}`) : new StoreFailure(error);
}

/**
 * libsql takes no functions written in JavaScript. So each is run ahead of the statement, over the distinct values
 * that it could be given, and the statement looks its results up in a temporary table.
 */
function computedWith(run: <Result>(statement: Fragment) => Iterable<Result>): Computed {
  let calls = 0;

  /** `apply` gives pairs of a value and its result. */
  function compute(input: Fragment, scope: Scope, apply: (values: string[]) => unknown[][]): number {
    const call = ++calls;
    const inputs = sql`select distinct input from (${scope(sql`${input} as input`)}) where input is not null`;
    for (const batch of batchesOf(run<{ input: string }>(inputs))) {
      const pairs = JSON.stringify(apply(batch));
      Array.from(run(sql`insert into temp.computed select ${call}, value ->> 0, value ->> 1 from json_each(${pairs})`));
    }
    return call;
  }

  function mapped(input: Fragment, scope: Scope, map: (value: string) => string): Fragment {
    const call = compute(input, scope, (values) => values.map((value) => [value, map(value)]));
    return sql`(select output from temp.computed where call = ${call} and input = ${input})`;
  }

  function sifted(input: Fragment, scope: Scope, sift: (values: string[]) => string[]): Fragment {
    const call = compute(input, scope, (values) => sift(values).map((value) => [value]));
    return sql`case when ${input} is not null
      then exists (select 1 from temp.computed where call = ${call} and input = ${input}) end`;
  }

  function matching(input: Fragment, pattern: string, scope: Scope, texts: (value: string) => string[]): Fragment {
    const expression = toRegExp(pattern);
    const holds = (value: string): boolean => texts(value).some((text) => expression.test(text));
    return sifted(input, scope, (values) => withinPatternLimit(pattern, () => values.filter(holds)));
  }

  return {
    matches: (text, pattern, scope) => matching(text, pattern, scope, (value) => [value]),
    jsonMatches: (json, pattern, scope) =>
      matching(sql`nullif(${json}, 'null')`, pattern, scope, (value) => [textOf(value)]),
    elementMatches: (array, pattern, scope) => matching(array, pattern, scope, JSON.parse),
    formatTime: (time, format, scope) => mapped(time, scope, (value) => formatTime(Number(value), format)),
    contains(collection, part, scope) {
      const wanted = fromJson(part);
      return sifted(collection, scope, (values) => values.filter((value) => contains(fromJson(value), wanted)));
    },
    normalText: (collection, scope) => mapped(collection, scope, (value) => normalText(fromJson(value))),
    sortKey: (collection, scope) => mapped(collection, scope, (value) => sortKey(fromJson(value))),
  };
}

export function connectSqlite(file: string): Connection {
  const database = new Libsql(file);
  database.exec(`pragma busy_timeout = 15000; pragma temp_store = file; pragma cache_size = -8000;
    create temp table computed (call, input, output, primary key (call, input)) without rowid`);

  function* run<Result>(statement: Fragment): Generator<Result> {
    const compiled = new SqliteQueryCompiler().compileQuery(statement.toOperationNode(), createQueryId());
    try {
      yield* database.prepare(compiled.sql).iterate(compiled.parameters) as Iterable<Result>;
    } catch (error) {
      throw explained(error);
    }
  }

  return {
    snapshot() {
      database.exec('begin');
      return {
        dialect: { ...NATIVE, ...computedWith(run) },
        rows: (statement) => [run<Row>(statement)],
        end() {
          if (database.inTransaction) database.exec('rollback');
        },
      };
    },
    close: () => void database.close(),
  };
}
