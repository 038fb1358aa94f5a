import { sql as raw } from '../../packages/store/node_modules/kysely';
import { parseLocation } from '../../packages/store/src/location.ts';
import { connect } from '../../packages/store/src/open.ts';

/** SQLite's pages that are in use, or PostgreSQL's files after a plain vacuum. Neither counts the write-ahead log. */
export async function storeBytes(setting: string): Promise<number> {
  const location = parseLocation(setting);
  const { sql } = await connect(location);
  if (location.kind === 'postgres') await raw`vacuum analyze`.execute(sql);
  const query =
    location.kind === 'postgres'
      ? raw`select pg_database_size(current_database()) as bytes`
      : raw`select (page_count - freelist_count) * page_size as bytes
          from pragma_page_count, pragma_freelist_count, pragma_page_size`;
  const { rows } = await query.execute(sql).finally(() => sql.destroy());
  return (rows[0] as { bytes: number }).bytes;
}
