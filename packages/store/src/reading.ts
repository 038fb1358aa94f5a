/** The store for those who must leave it as it is, since a server of the release before may be running on it. */
import { gunzipSync } from 'node:zlib';
import { problem } from '@bunraku/values';
import { sql as raw } from 'kysely';
import type { Database, Sql } from './database/database.ts';
import { readVersion } from './database/migrations.ts';
import { storable } from './database/schema.ts';
import type { StoredFacts } from './facts/fact-rows.ts';
import { parseLocation, storeExists } from './location.ts';
import { openWith } from './open.ts';
import { Store } from './store.ts';

/** What compiles and previews need of the store. */
export interface ReadableStore {
  readonly nodes: Pick<Store['nodes'], 'facts' | 'namesWithFacts' | 'catalog' | 'environments'>;
  readonly exports: Pick<Store['exports'], 'collect'>;
  readonly reports: Pick<Store['reports'], 'get'>;
  readonly classifications: Pick<Store['classifications'], 'get'>;
  readonly authority: Pick<Store['authority'], 'crlVersion'>;
  readonly certificates: Pick<Store['certificates'], 'ofName'>;
  readonly queries: Pick<Store['queries'], 'forCatalog'>;
  close(): Promise<void>;
}

const version1Nodes = (sql: Sql): ReadableStore['nodes'] => ({
  async facts(node): Promise<StoredFacts | undefined> {
    const { rows } = await raw<{ document: string; environment: string; time: number }>`
      select document, coalesce(environment, '') as environment, received_at as time
      from facts join nodes on name = node where node = ${storable(node)}`.execute(sql);
    if (!rows[0]) return undefined;
    const { document, environment, time } = rows[0];
    return { document, environment, receivedAt: time, trusted: undefined, producer: undefined };
  },
  async namesWithFacts() {
    const { rows } = await raw<{ name: string }>`
      select name from nodes join facts on name = node where deactivated_at is null order by name`.execute(sql);
    return rows.map((row) => row.name);
  },
  async catalog(node) {
    const { rows } = await raw<{ gzipped: Uint8Array }>`
      select gzipped from catalogs where node = ${storable(node)}`.execute(sql);
    return rows[0] && gunzipSync(rows[0].gzipped).toString();
  },
  /** Version 1 has one environment for each node. */
  async environments() {
    const { rows } = await raw<{ name: string; ofFacts: string; ofCatalog: string | null }>`
      select name, coalesce(environment, '') as "ofFacts", (select environment from catalogs where node = name) as "ofCatalog"
      from nodes join facts on name = facts.node where deactivated_at is null`.execute(sql);
    return rows;
  },
});

async function refuseQuery(): Promise<never> {
  throw problem('store-too-old', 'A store of version 1 cannot be queried, and a preview does not upgrade it', {
    hint: 'Start the server of this release, which does.',
  });
}

/** Of the tables that a compile reads, only those of facts and catalogs were different in version 1. */
function asVersion1(store: Store, sql: Sql): ReadableStore {
  const { exports, classifications, authority, certificates } = store;
  const same = { exports, classifications, authority, certificates, close: () => store.close() };
  return { ...same, nodes: version1Nodes(sql), reports: { get: refuseQuery }, queries: { forCatalog: refuseQuery } };
}

async function versionOf({ sql }: Database): ReturnType<typeof readVersion> {
  try {
    return await readVersion(sql);
  } catch (error) {
    if ((await sql.introspection.getTables()).some(({ name }) => name === 'schema_version')) throw error;
    return { version: 0, converting: false };
  }
}

/** Neither makes nor upgrades it. Undefined if there is none yet. */
export async function openStoreToRead(setting: string): Promise<ReadableStore | undefined> {
  if (!storeExists(setting)) return undefined;
  const location = parseLocation(setting);
  return openWith(location, async (database) => {
    const { version, converting } = await versionOf(database);
    if (converting) {
      throw problem('store-unavailable', 'The store is in the middle of an upgrade', {
        hint: 'Try again when that has finished. If it was cut off, start the server, which goes on with it.',
      });
    }
    const store = new Store(database, location, Date.now);
    if (version > 0) return version === 1 ? asVersion1(store, database.sql) : store;
    await store.close();
    return undefined;
  });
}
