import fs from 'node:fs';
import path from 'node:path';
import { sql as raw } from 'kysely';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { stateFlags } from '../../../test/support/cli.ts';
import { describeNeeding } from '../../../test/support/needs.ts';
import { startPostgres, type Postgres } from '../../../test/support/postgres.ts';
import { scratch } from '../../../test/support/scratch.ts';
import { background, eventually } from '../../../test/support/server.ts';
import type { Database, Sql } from '../src/database/database.ts';
import { openSqlite } from '../src/database/sqlite.ts';
import { checkProcessor } from '../src/database/processor.ts';
import { parseLocation } from '../src/location.ts';
import { connect } from '../src/open.ts';
import { open } from './support/databases.ts';

async function connection(location: string) {
  await open(location);
  const database = await connect(parseLocation(location));
  onTestFinished(() => database.sql.destroy());
  return database;
}

const insert = (sql: Sql, checksum: string, bytes = 1) =>
  sql
    .insertInto('bucket')
    .values({ checksum, content: Buffer.alloc(bytes) })
    .execute();

const stored = async ({ sql }: Database) =>
  (await sql.selectFrom('bucket').select('checksum').orderBy('checksum').execute()).map((row) => row.checksum);

describe('SQLite', () => {
  const both = async (patienceMs?: number) => {
    const file = path.join(scratch(), 'store.sqlite3');
    const other = await connection(file);
    const writer = openSqlite(file, patienceMs);
    onTestFinished(() => writer.sql.destroy());
    return [writer, other];
  };

  test('a full disk fails the whole transaction, and the next one works', async () => {
    const [writer, reader] = await both();
    await raw`pragma max_page_count = 1`.execute(writer.sql);
    const overflow = writer.durably(async (sql) => [await insert(sql, 'first'), await insert(sql, 'big', 1e6)]);
    await expect(overflow).rejects.toThrow('disk is full');
    await expect(writer.check()).rejects.toThrow('disk is full');
    await writer.durably((sql) => insert(sql, 'later'));
    expect(await stored(reader)).toEqual(['later']);
  });

  test('a write that gives up on a lock does not keep later ones from committing', async () => {
    const [writer, holder] = await both(1);
    await holder.durably(async () => {
      await expect(writer.durably((sql) => insert(sql, 'a'))).rejects.toThrow('locked');
      await expect(insert(writer.sql, 'b')).rejects.toThrow('locked');
    });
    await writer.sql.insertInto('classifications').values({ node: 'web', document: '{}' }).execute();
    expect(await holder.sql.selectFrom('classifications').select('node').execute()).toEqual([{ node: 'web' }]);
    await writer.durably((sql) => insert(sql, 'later'));
    expect(await stored(holder)).toEqual(['later']);
  });

  test('reads go on while writes wait for a lock, and the writes follow in order', async () => {
    const [writer, holder] = await both();
    const done: string[] = [];
    const writes = await holder.durably(async (sql) => {
      await insert(sql, 'held');
      const waiting = ['b', 'a'].map((name) => insert(writer.sql, name).then(() => done.push(name)));
      await new Promise((resolve) => setTimeout(resolve, 20));
      expect([await stored(writer), await writer.check(), done]).toEqual([[], undefined, []]);
      return waiting;
    });
    await Promise.all(writes);
    expect(done).toEqual(['b', 'a']);
  });

  test('a store is unhealthy while it cannot write, and when its file is gone', async () => {
    const file = path.join(scratch(), 'store.sqlite3');
    const [holder, writer] = [await connection(file), openSqlite(file, 1)];
    onTestFinished(() => writer.sql.destroy());
    await holder.durably(async () => {
      await expect(insert(writer.sql, 'a')).rejects.toThrow('locked');
      await expect(writer.check()).rejects.toThrow('locked');
    });
    await writer.check();
    fs.rmSync(file);
    await expect(writer.check()).rejects.toThrow('has been removed');
  });

  test('a processor that its library would die on is refused', () => {
    expect(() => checkProcessor('model name\t: QEMU\nflags\t\t: fpu sse sse2 pni\n')).toThrow('lacks SSE4.1');
    expect(checkProcessor('flags\t\t: fpu sse4_1 sse4_2\n')).toBeUndefined();
  });
});

describeNeeding(['postgresql'], 'PostgreSQL', () => {
  let postgres: Postgres;
  beforeAll(async () => void (postgres = await startPostgres()));
  afterAll(() => postgres.stop());

  test('a connection that is cut in a transaction leaves nothing, and is replaced', async () => {
    const database = await connection(postgres.createDatabase());
    const cut = database.durably(async (sql) => {
      await insert(sql, 'first');
      await raw`select pg_terminate_backend(pg_backend_pid())`.execute(sql);
    });
    await expect(cut).rejects.toThrow(/terminat|connection/i);
    await database.durably((sql) => insert(sql, 'later'));
    expect(await stored(database)).toEqual(['later']);
  });

  test('a statement that fails is named without its row, and spoils nothing after it', async () => {
    const database = await connection(postgres.createDatabase());
    await insert(database.sql, 'hunter2');
    const failure = await database.durably((sql) => insert(sql, 'hunter2')).catch((error) => error);
    expect(failure.diagnostic).toMatchObject({
      code: 'store-unavailable',
      message: expect.stringContaining('duplicate key'),
    });
    expect(JSON.stringify(failure)).not.toContain('hunter2');
    await insert(database.sql, 'later');
    expect(await stored(database)).toEqual(['hunter2', 'later']);
  });

  test('a query ends when whoever asked it is gone', async () => {
    const location = postgres.createDatabase();
    const database = await connection(location);
    const waiting = async () => (await raw`select 1 from pg_locks where not granted`.execute(database.sql)).rows;
    await database.durably(async (sql) => {
      await raw`set local idle_in_transaction_session_timeout = 0; lock table nodes`.execute(sql);
      const asker = background([
        'query',
        'nodes {}',
        '--timeout',
        '600',
        ...stateFlags(scratch()),
        '--database',
        location,
      ]);
      await eventually(async () => expect(await waiting()).toHaveLength(1));
      await asker.stop();
      await eventually(async () => expect(await waiting()).toEqual([]));
    });
  });

  test('a database that only reads is unhealthy', async () => {
    const location = postgres.createDatabase();
    await (await connection(location)).check();
    const standby = await connection(`${location}?options=-c%20default_transaction_read_only%3Don`);
    await expect(standby.check()).rejects.toThrow('read-only');
  });

  test('a database whose disk is full is unhealthy until it has room', async () => {
    const database = await connection(postgres.createDatabase());
    await raw`create function no_room() returns trigger language plpgsql as 'begin raise disk_full; end';
      create trigger no_room before insert on bucket execute function no_room()`.execute(database.sql);
    await expect(insert(database.sql, 'a')).rejects.toThrow('disk_full');
    await expect(database.check()).rejects.toThrow('disk_full');
    await raw`drop trigger no_room on bucket`.execute(database.sql);
    await database.check();
    expect(await stored(database)).toEqual([]);
  });

  test('a burst waits for its turn, longer than a new connection may take', async () => {
    const database = await connection(postgres.createDatabase());
    const everyConnection = Array.from({ length: 10 }, () => raw`select pg_sleep(11)`.execute(database.sql));
    await Promise.all([...everyConnection, insert(database.sql, 'patient')]);
    expect(await stored(database)).toEqual(['patient']);
  });

  test.each([
    ['off', 'on'],
    ['remote_apply', 'remote_apply'],
  ])('with synchronous_commit %s, a durable transaction has it %s', async (site, used) => {
    const database = await connection(`${postgres.createDatabase()}?options=-c%20synchronous_commit%3D${site}`);
    const shown = async (sql: Sql) => (await raw`show synchronous_commit`.execute(sql)).rows;
    expect(await database.durably(shown)).toEqual([{ synchronous_commit: used }]);
    expect(await shown(database.sql)).toEqual([{ synchronous_commit: site }]);
  });
});
