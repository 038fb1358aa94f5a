import { randomBytes } from 'node:crypto';
import type { Sql } from './database.ts';

/** About what a new node takes. A full disk may still have room for less. */
const PROBE_BYTES = 256 * 1024;
/** No file has this checksum. */
const PROBE = 'probe';

/** After a write has failed, finds out whether writes work again. A server that is thought dead is sent none. */
export async function probeWriting(sql: Sql): Promise<void> {
  const content = randomBytes(PROBE_BYTES);
  const insert = sql.insertInto('bucket').values({ checksum: PROBE, content });
  await insert.onConflict((conflict) => conflict.column('checksum').doUpdateSet({ content })).execute();
  await sql.deleteFrom('bucket').where('checksum', '=', PROBE).execute();
}
